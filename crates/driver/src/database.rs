//! The salsa database: source files and jobs are its inputs, and compiling is a query.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hlsl_syntax::LexedFile;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use salsa::Setter;

use crate::compilation::{Analysis, Compilation};
use crate::files::{self, FileSystem};
use crate::includes::{ReadError, Resolver};
use crate::module_cache::ModuleCache;
use crate::options::Job;
use crate::pipeline::{self, Mode};

/// A file's tokens. A missing file is an input too, so that creating it repairs the include that failed.
pub(crate) type Contents = Result<Arc<LexedFile>, ReadError>;

#[salsa::db]
#[derive(Clone)]
pub(crate) struct Database {
    storage: salsa::Storage<Self>,
    sources: Arc<Sources>,
    modules: Arc<ModuleCache>,
}

pub(crate) struct Sources {
    pub(crate) file_system: Box<dyn FileSystem>,
    /// Every path that was asked for, by identity.
    inputs: Mutex<FxHashMap<PathBuf, File>>,
    /// Every path that an error message said was missing, as it was spelled.
    near_misses: Mutex<FxHashMap<PathBuf, NearMiss>>,
}

#[salsa::input]
pub(crate) struct File {
    contents: Contents,
}

/// The file whose path differs from a missing one's only in letter case.
#[salsa::input]
struct NearMiss {
    path: Option<PathBuf>,
}

/// Holds a job. Salsa never frees an input, so a session empties the slot of a job that it forgets and uses it again.
#[salsa::input]
pub(crate) struct JobSlot {
    pub(crate) job: Option<Arc<Job>>,
}

#[salsa::db]
pub(crate) trait Db: hlsl_sema::Db {
    fn sources(&self) -> &Sources;
    fn modules(&self) -> &ModuleCache;
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn sources(&self) -> &Sources {
        &self.sources
    }

    fn modules(&self) -> &ModuleCache {
        &self.modules
    }
}

impl Database {
    /// For a compile in which no file will change, so that none becomes an input and salsa records no dependencies.
    pub(crate) fn without_files() -> Database {
        Database::new(Box::new(|_: &Path| None))
    }

    pub(crate) fn new(file_system: Box<dyn FileSystem>) -> Database {
        let sources = Sources { file_system, inputs: Mutex::default(), near_misses: Mutex::default() };
        Database { storage: salsa::Storage::default(), sources: Arc::new(sources), modules: Arc::default() }
    }

    /// The identity of every path that was asked for, in order.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        let mut paths: Vec<_> = self.sources.inputs.lock().keys().cloned().collect();
        paths.sort();
        paths
    }

    /// Gives a file new text, and says whether that changed anything that was already known.
    pub(crate) fn set_text(&mut self, identity: &Path, text: Result<String, ReadError>) -> bool {
        let mut inputs = self.sources.inputs.lock();
        let Some(&file) = inputs.get(identity) else {
            inputs.insert(identity.to_owned(), File::new(self, lex(text)));
            return false;
        };
        drop(inputs);
        let is_same = file.contents(self).as_ref().map(|lexed| lexed.text()) == text.as_deref();
        if !is_same {
            _ = file.set_contents(self).to(lex(text));
        }
        !is_same
    }

    /// Looks for near misses again, and says whether any came or went.
    pub(crate) fn reload_near_misses(&mut self) -> bool {
        let known = self.sources.near_misses.lock().clone();
        let mut any_changed = false;
        for (missing, input) in known {
            let found = self.sources.file_system.find_ignoring_case(&missing);
            if *input.path(self) != found {
                input.set_path(self).to(found);
                any_changed = true;
            }
        }
        any_changed
    }
}

pub(crate) fn read_text(file_system: &dyn FileSystem, identity: &Path) -> Result<String, ReadError> {
    let text = files::decode(file_system.read(identity)?);
    if text.bytes().take(2).any(|byte| byte == 0) {
        return Err(ReadError::Other("it is neither UTF-8 nor UTF-16 with a byte-order mark".into()));
    }
    Ok(text)
}

pub(crate) fn lex(text: Result<String, ReadError>) -> Contents {
    let _span = tracing::info_span!("lex").entered();
    text.map(|text| Arc::new(LexedFile::new(text)))
}

/// A file's tokens, as a dependency of the running query.
fn contents(db: &dyn Db, identity: &Path) -> Contents {
    let Sources { file_system, inputs, .. } = db.sources();
    let known = inputs.lock().get(identity).copied();
    let file = known.unwrap_or_else(|| {
        // Read outside the lock: two threads may lex one file twice, but never wait for each other.
        let contents = lex(read_text(&**file_system, identity));
        *inputs.lock().entry(identity.to_owned()).or_insert_with(|| File::new(db, contents))
    });
    file.contents(db).clone()
}

/// The near miss of a missing path, as a dependency of the running query.
fn near_miss(db: &dyn Db, missing: &Path) -> Option<PathBuf> {
    let Sources { file_system, near_misses, .. } = db.sources();
    let find = || NearMiss::new(db, file_system.find_ignoring_case(missing));
    let input = *near_misses.lock().entry(missing.to_owned()).or_insert_with(find);
    input.path(db).clone()
}

fn with_resolver<T>(db: &dyn Db, slot: JobSlot, run: impl FnOnce(&Job, Resolver<'_>) -> T) -> Option<T> {
    let job = slot.job(db).as_ref()?;
    let lex = |identity: &Path| contents(db, identity);
    let near_miss = |missing: &Path| near_miss(db, missing);
    Some(run(job, Resolver::new(&*db.sources().file_system, &lex, &near_miss, &job.options)))
}

/// Compiles the job in a slot. Only the result is kept: a unit's tokens are too large to hold for every permutation.
#[salsa::tracked(returns(clone))]
pub(crate) fn compile(db: &dyn Db, slot: JobSlot) -> Option<Arc<Compilation>> {
    with_resolver(db, slot, |job, resolver| {
        Arc::new(pipeline::compile(db, job, resolver, Mode::InSession(db.modules())))
    })
}

/// Runs the front end on the job in a slot.
#[salsa::tracked(returns(clone), no_eq)]
pub(crate) fn analyze(db: &dyn Db, slot: JobSlot) -> Option<Arc<Analysis>> {
    with_resolver(db, slot, |job, resolver| Arc::new(pipeline::analyze(db, job, resolver)))
}
