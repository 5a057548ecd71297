//! Compiles a manifest's targets on several threads and writes their outputs.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use hlslc::{Diagnostic, Disk, Location, Session, files};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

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

/// Hears how a build goes, on the calling thread and in the manifest's order, whatever the number of threads.
pub trait Observer {
    /// `target` has a diagnostic that no earlier target had.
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
    in_order_on_threads(targets.len(), settings.threads, work, |index, Outcome { diagnostics, wrote }| {
        let target = targets[index];
        for diagnostic in &diagnostics {
            if reported.insert((diagnostic.location.clone(), diagnostic.message.clone())) {
                observer.diagnostic(target, diagnostic);
            }
        }
        match (diagnostics.iter().any(Diagnostic::is_error), wrote) {
            (true, _) => summary.failed.push(target.output.clone()),
            (false, true) => summary.written += 1,
            (false, false) => summary.unchanged += 1,
        }
        observer.progress(target, index + 1, targets.len());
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
    let messages = target.task.diagnostics_file.as_ref().map(|path| (path, compilation.messages().into_bytes()));
    for (path, bytes) in contents.chain(messages) {
        match files::write_if_changed(&folder.join(path), &bytes) {
            Ok(wrote) => outcome.wrote |= wrote,
            Err(error) => {
                outcome.diagnostics.push(Diagnostic::error(format!("cannot write '{}': {error}", path.display())))
            }
        }
    }
    outcome
}

/// Runs `work` for each index below `count`, and hands the results to `deliver` in order as they become ready.
fn in_order_on_threads<T: Send>(
    count: usize,
    threads: NonZeroUsize,
    work: impl Fn(usize) -> T + Sync,
    mut deliver: impl FnMut(usize, T),
) {
    let next = AtomicUsize::new(0);
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, threads.get().min(count)) {
            let (next, work) = (&next, &work);
            let indices =
                std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&index| index < count);
            scope.spawn(move || indices.map(|index| (index, work(index))).try_for_each(|result| sender.send(result)));
        }
        let mut early = FxHashMap::default();
        let mut delivered = 0;
        for (index, result) in receiver {
            early.insert(index, result);
            while let Some(result) = early.remove(&delivered) {
                deliver(delivered, result);
                delivered += 1;
            }
        }
    });
}
