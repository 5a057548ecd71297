//! Compiles a manifest's targets on several threads and writes their outputs.

use std::hash::BuildHasher;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use hlslc::output::write_if_changed;
use hlslc::{Diagnostic, Disk, Location, Session};
use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::{Manifest, Shard, Target};

/// How many jobs share a session in a build that is not watched. A session keeps every distinct function that it has
/// checked, so starting afresh bounds the memory, at the price of one cold compile.
const JOBS_PER_SESSION: usize = 256;

/// How to run a build.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// How many jobs run at once.
    pub threads: NonZeroUsize,
    /// Which targets to build.
    pub shard: Shard,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { threads: thread::available_parallelism().unwrap_or(NonZeroUsize::MIN), shard: Shard::ALL }
    }
}

/// Hears how a build goes, on the calling thread.
pub trait Observer {
    /// `target` has a diagnostic that no earlier target had. These come in the manifest's order.
    fn diagnostic(&mut self, target: &Target, diagnostic: &Diagnostic);
    /// `target` is the last of `done` that are finished.
    fn progress(&mut self, target: &Target, done: usize, total: usize);
    /// All targets are finished.
    fn finished(&mut self, summary: &Summary);
    /// A watched manifest cannot be used until it is edited again.
    fn manifest_error(&mut self, error: &crate::ManifestError);
}

/// What a build did.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// How many targets had a file written.
    pub written: usize,
    /// How many had the right files already.
    pub unchanged: usize,
    /// The outputs of the others, which were left as they were.
    pub failed: Vec<PathBuf>,
    /// How long it took.
    pub time: Duration,
}

impl Summary {
    fn count(&mut self, target: &Target, outcome: &Outcome) {
        match (outcome.diagnostics.iter().any(Diagnostic::is_error), outcome.wrote) {
            (true, _) => self.failed.push(target.output.clone()),
            (false, true) => self.written += 1,
            (false, false) => self.unchanged += 1,
        }
    }
}

/// Builds every target once.
pub fn build(manifest: &Manifest, settings: Settings, observer: &mut dyn Observer) -> Summary {
    let new_session = || Arc::new(Session::with_file_system(Disk::at(&manifest.folder)));
    let current = Mutex::new((new_session(), 0));
    let session_for_job = || {
        let (session, jobs) = &mut *current.lock();
        if *jobs == JOBS_PER_SESSION {
            (*session, *jobs) = (new_session(), 0);
        }
        *jobs += 1;
        session.clone()
    };
    build_with(&session_for_job, manifest, settings, observer)
}

pub(crate) fn build_with(
    session_for_job: &(dyn Fn() -> Arc<Session> + Sync),
    manifest: &Manifest,
    settings: Settings,
    observer: &mut dyn Observer,
) -> Summary {
    let start = Instant::now();
    let targets: Vec<_> = manifest.targets.iter().filter(|target| settings.shard.contains(target)).collect();
    let mut summary = Summary::default();
    let mut reported: FxHashSet<(Option<Location>, String)> = FxHashSet::default();
    let work = |index: usize| {
        let outcome =
            catch_unwind(AssertUnwindSafe(|| build_target(&session_for_job(), &manifest.folder, targets[index])));
        outcome.unwrap_or_else(|_| Outcome {
            diagnostics: vec![Diagnostic::error("internal compiler error")],
            wrote: false,
        })
    };
    // Outcomes wait until those of all earlier targets are reported.
    let (mut waiting, mut next) = (FxHashMap::default(), 0);
    on_threads(schedule(targets.len()), settings.threads, work, |index, outcome| {
        waiting.insert(index, outcome);
        while let Some(outcome) = waiting.remove(&next) {
            let is_new = |found: &&Diagnostic| reported.insert((found.location.clone(), found.message.clone()));
            outcome.diagnostics.iter().filter(is_new).for_each(|found| observer.diagnostic(targets[next], found));
            summary.count(targets[next], &outcome);
            next += 1;
        }
        observer.progress(targets[index], next + waiting.len(), targets.len());
    });
    summary.time = start.elapsed();
    observer.finished(&summary);
    summary
}

struct Outcome {
    diagnostics: Vec<Diagnostic>,
    wrote: bool,
}

fn build_target(session: &Session, folder: &Path, target: &Target) -> Outcome {
    let compilation = session.compile(&target.task.job).expect("nothing cancels a build's session");
    let mut outcome = Outcome { diagnostics: compilation.diagnostics().to_vec(), wrote: false };
    let outputs = target.task.outputs_after(&compilation);
    let contents = outputs.filter_map(|output| Some((output.path.as_ref()?, output.product.render(&compilation)?)));
    let messages = target.task.diagnostics_file.as_ref().map(|path| (path, Ok(compilation.messages().into_bytes())));
    for (path, bytes) in contents.chain(messages) {
        match bytes.and_then(|bytes| write_if_changed(&folder.join(path), &bytes)) {
            Ok(wrote) => outcome.wrote |= wrote,
            Err(error) => {
                outcome.diagnostics.push(Diagnostic::error(format!("cannot write '{}': {error}", path.display())))
            }
        }
    }
    outcome
}

/// The order in which to start `count` jobs.
///
/// Neighbouring permutations often share their module, which a thread can only reuse once another has finished it. So
/// the jobs of each session are shuffled.
fn schedule(count: usize) -> Vec<usize> {
    let mut order: Vec<_> = (0..count).collect();
    order.sort_by_key(|&index| (index / JOBS_PER_SESSION, FxBuildHasher.hash_one(index)));
    order
}

/// Runs `work` for each index, and hands each result to `deliver` on this thread as it becomes ready.
fn on_threads<T: Send>(
    indices: Vec<usize>,
    threads: NonZeroUsize,
    work: impl Fn(usize) -> T + Sync,
    mut deliver: impl FnMut(usize, T),
) {
    let (sender, receiver) = mpsc::channel();
    let senders = std::iter::repeat_n(sender, threads.get().min(indices.len()));
    let queue = Mutex::new(indices.into_iter());
    thread::scope(|scope| {
        for sender in senders {
            let (indices, work) = (std::iter::from_fn(|| queue.lock().next()), &work);
            scope.spawn(move || indices.map(|index| (index, work(index))).try_for_each(|result| sender.send(result)));
        }
        receiver.into_iter().for_each(|(index, result)| deliver(index, result));
    });
}
