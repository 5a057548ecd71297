//! Compiling many jobs, again and again, redoing only what changed.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::IndexMap;
use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashSet};
use salsa::{Database as _, Setter};

use crate::compilation::{Analysis, Compilation};
use crate::database::{self, Database, Db, JobSlot};
use crate::files::{Disk, FileSystem, portable_path};
use crate::includes::ReadError;
use crate::options::Job;

/// A compiler that remembers: jobs share lexed headers and checked functions, and an edit redoes only what it touches.
///
/// Every result equals that of a fresh [`compile`](crate::compile). All methods take `&self`, so threads can share one
/// session; a compile that is overtaken by an edit starts again on the new text.
///
/// ```
/// use hlslc::{Job, Session};
///
/// let session = Session::new();
/// session.set_file("tint.h", "#define TINT 0.5");
/// session.set_file("sky.hlsl", "#include \"tint.h\"\nfloat4 main() : SV_Target { return TINT; }");
/// let job = Job::new("sky.hlsl", &["-T", "ps_6_0"])?;
/// assert!(session.compile(&job)?.succeeded());
///
/// session.set_file("tint.h", "#define TINT 0.5 // as before");
/// assert!(session.recompile()?.is_empty());
/// session.set_file("tint.h", "#define TINT 0.25");
/// assert_eq!(*session.recompile()?[0].job, job);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Session {
    /// Never locked by a thread that holds a handle to the database, since edits wait for those handles under the lock.
    state: Mutex<State>,
    cancellations: AtomicU64,
}

struct State {
    db: Database,
    /// The files that [`Session::reload`] leaves alone.
    in_memory: FxHashSet<PathBuf>,
    jobs: IndexMap<Arc<Job>, JobState, FxBuildHasher>,
    free_slots: Vec<JobSlot>,
}

struct JobState {
    slot: JobSlot,
    /// What the caller was last given.
    last: Option<Arc<Compilation>>,
}

/// A job whose result is no longer what it was.
#[derive(Clone, Debug)]
pub struct Change {
    /// The job.
    pub job: Arc<Job>,
    /// Its new result.
    pub compilation: Arc<Compilation>,
    /// Whether there is a module and it differs from the previous result's. If not, only the diagnostics changed.
    pub has_new_module: bool,
}

/// The work was stopped by [`Session::cancel`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

impl fmt::Display for Cancelled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the compile was cancelled")
    }
}

impl std::error::Error for Cancelled {}

impl Default for Session {
    fn default() -> Session {
        Session::new()
    }
}

impl Session {
    /// A session that reads from the disk whatever is not set in memory.
    pub fn new() -> Session {
        Session::with_file_system(Disk::default())
    }

    /// A session that asks `file_system`, once for each path, for whatever is not set in memory.
    pub fn with_file_system(file_system: impl FileSystem + 'static) -> Session {
        let db = Database::new(Box::new(file_system));
        let state = State { db, in_memory: FxHashSet::default(), jobs: IndexMap::default(), free_slots: Vec::new() };
        Session { state: Mutex::new(state), cancellations: AtomicU64::new(0) }
    }

    /// Gives `path` this text, whatever the file system holds.
    pub fn set_file(&self, path: impl AsRef<Path>, text: impl Into<String>) {
        self.state.lock().set_in_memory(path.as_ref(), Ok(text.into()));
    }

    /// Makes `path` missing, whatever the file system holds.
    pub fn remove_file(&self, path: impl AsRef<Path>) {
        self.state.lock().set_in_memory(path.as_ref(), Err(ReadError::Missing));
    }

    /// Reads `path` from the file system again, undoing [`set_file`](Self::set_file) and
    /// [`remove_file`](Self::remove_file). Returns whether it changed.
    pub fn reload_file(&self, path: impl AsRef<Path>) -> bool {
        let mut state = self.state.lock();
        let identity = state.identity(path.as_ref());
        state.in_memory.remove(&identity);
        state.reload(&identity) | state.db.reload_near_misses()
    }

    /// Reads all of [`paths`](Self::paths) again, except those set in memory. Returns whether any changed.
    pub fn reload(&self) -> bool {
        let mut state = self.state.lock();
        let mut paths = state.db.paths();
        paths.retain(|path| !state.in_memory.contains(path));
        (paths.iter().filter(|path| state.reload(path)).count() > 0) | state.db.reload_near_misses()
    }

    /// Every path that results depend on, including the missing files that the include search tried.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.state.lock().db.paths()
    }

    /// Compiles a job, and remembers it for [`recompile`](Self::recompile).
    pub fn compile(&self, job: &Job) -> Result<Arc<Compilation>, Cancelled> {
        let compilation = self.query(job, |db, slot| database::compile(db, slot))?;
        self.state.lock().record(job, &compilation);
        Ok(compilation)
    }

    /// Preprocesses and checks a job without generating code.
    pub fn analyze(&self, job: &Job) -> Result<Arc<Analysis>, Cancelled> {
        self.query(job, |db, slot| database::analyze(db, slot))
    }

    /// Brings every job that was compiled up to date, and returns those whose module or diagnostics changed.
    pub fn recompile(&self) -> Result<Vec<Change>, Cancelled> {
        let jobs: Vec<_> = {
            let state = self.state.lock();
            state.jobs.iter().filter_map(|(job, known)| Some((job.clone(), known.last.clone()?))).collect()
        };
        let cancellations = self.cancellations.load(Ordering::SeqCst);
        let mut changes = Vec::new();
        for (job, last) in jobs {
            let compilation = self.query_since(cancellations, &job, |db, slot| database::compile(db, slot))?;
            if compilation.spirv() != last.spirv() || compilation.diagnostics() != last.diagnostics() {
                let has_new_module = compilation.spirv().is_some() && compilation.spirv() != last.spirv();
                changes.push(Change { job, compilation, has_new_module });
            }
        }
        // Only now, so that the changes found before a cancellation are found again.
        let mut state = self.state.lock();
        changes.iter().for_each(|change| state.record(&change.job, &change.compilation));
        Ok(changes)
    }

    /// The jobs that are remembered, in the order in which they first came.
    pub fn jobs(&self) -> Vec<Arc<Job>> {
        self.state.lock().jobs.keys().cloned().collect()
    }

    /// Drops what is remembered about a job.
    pub fn forget(&self, job: &Job) {
        let mut state = self.state.lock();
        if let Some(JobState { slot, .. }) = state.jobs.shift_remove(job) {
            slot.set_job(&mut state.db).to(None);
            // Running the queries on the empty slot replaces their results.
            database::compile(&state.db, slot);
            database::analyze(&state.db, slot);
            state.free_slots.push(slot);
        }
    }

    /// Stops the compiles that are running on other threads, which return [`Cancelled`], and waits for them.
    pub fn cancel(&self) {
        self.cancellations.fetch_add(1, Ordering::SeqCst);
        self.state.lock().db.trigger_cancellation();
    }

    fn query<T>(&self, job: &Job, query: fn(&Database, JobSlot) -> Option<T>) -> Result<T, Cancelled> {
        self.query_since(self.cancellations.load(Ordering::SeqCst), job, query)
    }

    /// Runs a query until no edit interrupts it, or until the count of cancellations has moved on.
    fn query_since<T>(
        &self,
        cancellations: u64,
        job: &Job,
        query: fn(&Database, JobSlot) -> Option<T>,
    ) -> Result<T, Cancelled> {
        loop {
            let (slot, db) = {
                let mut state = self.state.lock();
                (state.slot(job), state.db.clone())
            };
            if self.cancellations.load(Ordering::SeqCst) != cancellations {
                return Err(Cancelled);
            }
            if let Ok(Some(result)) = salsa::Cancelled::catch(AssertUnwindSafe(|| query(&db, slot))) {
                return Ok(result);
            }
        }
    }
}

impl State {
    fn identity(&self, path: &Path) -> PathBuf {
        self.db.sources().file_system.identity(&portable_path(path))
    }

    fn set_in_memory(&mut self, path: &Path, text: Result<String, ReadError>) {
        let identity = self.identity(path);
        self.db.set_text(&identity, text);
        self.in_memory.insert(identity);
    }

    fn reload(&mut self, identity: &Path) -> bool {
        let text = database::read_text(&*self.db.sources().file_system, identity);
        self.db.set_text(identity, text)
    }

    fn slot(&mut self, job: &Job) -> JobSlot {
        if let Some(known) = self.jobs.get(job) {
            return known.slot;
        }
        let job = Arc::new(job.clone());
        let reused = self.free_slots.pop().inspect(|slot| _ = slot.set_job(&mut self.db).to(Some(job.clone())));
        let slot = reused.unwrap_or_else(|| JobSlot::new(&self.db, Some(job.clone())));
        self.jobs.insert(job, JobState { slot, last: None });
        slot
    }

    fn record(&mut self, job: &Job, compilation: &Arc<Compilation>) {
        if let Some(known) = self.jobs.get_mut(job) {
            known.last = Some(compilation.clone());
        }
    }
}
