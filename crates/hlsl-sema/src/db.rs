//! The salsa queries. Each is keyed on a chunk and on what its names resolve to, never on a unit.

use std::{
    hash::{Hash, Hasher},
    sync::{Arc, Weak},
};

use hlsl_syntax::{Chunk, ChunkKey};

use crate::{
    Options,
    checker::{Checked, Checker},
    decl::Function,
    env::Env,
    fingerprint::fingerprint,
    scope::Scope,
    templates::Records,
};

/// A database that can hold the checker's results. Every salsa database is one.
#[salsa::db]
pub trait Db: salsa::Database {}

#[salsa::db]
impl<T: salsa::Database> Db for T {}

/// All that the check of one chunk may read.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    fingerprint: u64,
    options: Options,
    pub(crate) key: ChunkKey,
    chunk: Chunk,
    env: Arc<Env>,
    subject: Subject,
    /// They only save time, so they are no part of the fingerprint, and do not outlive their unit.
    records: Weak<Records>,
}

#[derive(Clone, Debug)]
pub(crate) enum Subject {
    Declaration(Scope),
    /// With the fingerprint of the check that declared the function.
    Body(Arc<Function>, u64),
}

impl Request {
    pub(crate) fn new(options: Options, key: ChunkKey, chunk: &Chunk, env: Arc<Env>, subject: Subject) -> Request {
        let context = match &subject {
            Subject::Declaration(scope) => [scope.id().0, 0],
            Subject::Body(function, declared_by) => [function.id.0, *declared_by],
        };
        let fingerprint = fingerprint((options, [key.0, chunk.content_hash(), env.fingerprint], context));
        Request { fingerprint, options, key, chunk: chunk.clone(), env, subject, records: Weak::new() }
    }

    pub(crate) fn with_records(self, records: &Arc<Records>) -> Request {
        Request { records: Arc::downgrade(records), ..self }
    }

    /// Checks the chunk, unless the database has the result of an equal request.
    pub(crate) fn run(self, db: &dyn Db) -> &Checked {
        match self.subject {
            Subject::Declaration(_) => check_declaration(db, Task::new(db, self)),
            Subject::Body(..) => check_body(db, Task::new(db, self)),
        }
    }

    fn check(&self) -> Checked {
        let checker = Checker::new(self.options, &self.env, self.fingerprint, self.records.upgrade());
        match &self.subject {
            Subject::Declaration(scope) => checker.check_declaration(self.key, &self.chunk, scope),
            Subject::Body(function, _) => checker.check_body(self.key, &self.chunk, function),
        }
    }
}

impl PartialEq for Request {
    fn eq(&self, other: &Request) -> bool {
        self.fingerprint == other.fingerprint
    }
}

impl Eq for Request {}

impl Hash for Request {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.fingerprint);
    }
}

#[salsa::interned]
struct Task<'db> {
    #[returns(ref)]
    request: Request,
}

#[salsa::tracked(returns(ref), no_eq)]
fn check_declaration<'db>(db: &'db dyn Db, task: Task<'db>) -> Checked {
    task.request(db).check()
}

#[salsa::tracked(returns(ref), no_eq)]
fn check_body<'db>(db: &'db dyn Db, task: Task<'db>) -> Checked {
    task.request(db).check()
}
