//! Checks the bodies of a large unit on other threads, while this one goes on with the declarations.
//!
//! The helpers only fill the database. The unit then takes each result from there in order, so threads change nothing
//! but the time.

use std::{
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
};

use hlsl_syntax::{Item, Unit};

use crate::{Db, MAX_TEMPLATE_STEPS, Options, Program, db::Request, unit::Linker};

/// Below this many tokens in bodies, starting a thread costs more than it saves.
const TOKENS_PER_HELPER: usize = 3_000;
/// The declarations are checked in order on one thread, which more helpers than this would only wait for.
const MAX_HELPERS: usize = 3;
const HELPER_STACK_BYTES: usize = 8 << 20;

/// Like [`crate::check`], but uses idle cores if the unit is large. It must not be called from inside a query.
pub fn check_in_parallel<D: Db + Clone>(db: &D, unit: &Unit, options: &Options) -> Program {
    let helpers = helpers_for(unit);
    if helpers == 0 {
        return crate::check(db, unit, options);
    }
    let mut linker = Linker::new(db, options);
    let (sender, receiver) = crossbeam_channel::unbounded::<Request>();
    let steps = AtomicUsize::new(0);
    let work = |db: &D| {
        let within_limit = receiver.iter().take_while(|_| steps.load(Relaxed) <= MAX_TEMPLATE_STEPS);
        within_limit.for_each(|request| _ = steps.fetch_add(request.run(db).steps_to_make(), Relaxed));
    };
    thread::scope(|scope| {
        for _ in 0..helpers {
            let db = db.clone();
            // If a thread cannot start, the others do its share.
            _ = thread::Builder::new().stack_size(HELPER_STACK_BYTES).spawn_scoped(scope, move || work(&db));
        }
        linker.declarations(unit, move |request| _ = sender.send(request.clone()));
        tracing::debug_span!("bodies").in_scope(|| work(db));
    });
    linker.finish(unit)
}

fn helpers_for(unit: &Unit) -> usize {
    let bodies = unit.items().iter().flat_map(|item| match item {
        Item::Declaration(declaration) => declaration.bodies.as_slice(),
        Item::NamespaceOpen(..) | Item::NamespaceClose => &[],
    });
    match bodies.map(|body| body.tokens().size_hint().0).sum::<usize>() / TOKENS_PER_HELPER {
        0 => 0,
        wanted => wanted.min(MAX_HELPERS).min(thread::available_parallelism().map_or(0, |cores| cores.get() - 1)),
    }
}
