//! Legalisation and optimisation.
//!
//! Nearly all of it is [`rebuild`], which copies the code through the [`writer`], and [`sweep`], which removes what is
//! left dead. Legalising is the same walk with less of it turned on.

mod aliases;
mod dispatch;
mod facts;
mod fuse;
mod globals;
mod interpolants;
mod legal;
mod members;
mod prospects;
mod rebuild;
mod spread;
mod stages;
mod sweep;
mod writer;

use self::prospects::Prospects;
use crate::code::Code;
use crate::{Location, Module};

/// The names that [`Options::print_after`] takes besides `all`. The first stands for the module as it was given.
pub const PASSES: [&str; 11] = [
    "input",
    "precise",
    "aliases",
    "rebuild",
    "sweep",
    "interpolants",
    "dispatch",
    "fuse",
    "non-uniform",
    "members",
    "globals",
];
/// The most instructions that inlining and unrolling may add in one rebuild.
pub const MAX_GROWTH: usize = 2_000_000;
/// The most iterations that one loop is unrolled to.
pub const MAX_UNROLLED_ITERATIONS: u32 = 65_536;
/// The deepest nesting of constructs after inlining. SPIR-V allows 1,023, and emitting adds some.
pub const MAX_NESTING: u32 = 500;
/// The most rebuilds. Each one can only use the constants, and so the trip counts and resources, that the last exposed.
const MAX_ROUNDS: u32 = 6;

/// How hard to optimise.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum Level {
    /// Only what makes the module valid for Vulkan. Ordinary functions, variables and names stay.
    Legalize,
    /// Everything.
    #[default]
    Full,
}

/// What [`optimize`] does.
#[derive(Clone, Debug, Default, Hash)]
pub struct Options {
    /// How hard to optimise.
    pub level: Level,
    /// Treat all float arithmetic as precise.
    pub ieee_strict: bool,
    /// Whether `Select` takes a scalar condition for any type, as it does from SPIR-V 1.4.
    pub select_takes_scalar: bool,
    /// Keep global variables that nothing uses.
    pub keep_unused_globals: bool,
    /// At [`Level::Legalize`], keep local variables that nothing reads, for a debugger or a listing to show.
    pub keep_unused_locals: bool,
    /// Drop the members of uniform blocks that nothing reads.
    pub drop_unread_members: bool,
    /// Check the module's invariants after each pass.
    pub verify_each: bool,
    /// The name of a pass, or `all`, after which to print the module to standard error.
    pub print_after: Option<String>,
}

/// Why a module cannot be made valid.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Error {
    /// The instruction at fault.
    pub location: Location,
    /// What is wrong.
    pub message: String,
}

/// Legalises and optimises `module`. Afterwards it holds only the functions and globals that are needed.
pub fn optimize(module: &mut Module, options: &Options) -> Result<(), Error> {
    run_all(module, options).map_err(|error| Error { location: module.debug.source(error.location), ..error })
}

fn run_all(module: &mut Module, options: &Options) -> Result<(), Error> {
    run(module, options, "input", |_| {})?;
    run(module, options, "precise", spread::spread_precise)?;
    run(module, options, "aliases", aliases::distrust_aliases)?;
    let mut spare = Code::default();
    let mut outcome = simplify(module, options, &mut spare)?;
    if outcome.is_err() && options.level == Level::Legalize {
        // A resource or an offset depends on ordinary variables, calls or loops.
        outcome = simplify(module, &Options { level: Level::Full, ..options.clone() }, &mut spare)?;
    }
    outcome?;
    if options.level == Level::Full {
        run(module, options, "fuse", |module| fuse::fuse(module, options))?;
    }
    run(module, options, "non-uniform", spread::spread_non_uniform)?;
    if options.drop_unread_members {
        run(module, options, "members", members::drop_unread)?;
    }
    run(module, options, "globals", |module| globals::drop_unused(module, options))
}

/// Rebuilds and sweeps until little more is to be had. The inner error is what remains illegal.
fn simplify(module: &mut Module, options: &Options, spare: &mut Code) -> Result<Result<(), Error>, Error> {
    let (mut round, mut prospects) = (0, Prospects::default());
    loop {
        round += 1;
        try_run(module, options, "rebuild", |module| rebuild::rebuild(module, options, spare))?;
        run(module, options, "sweep", |module| sweep::sweep(module, options))?;
        let earlier = std::mem::replace(&mut prospects, Prospects::of(module, options));
        let wants_more = prospects.are_good() && prospects.differ_from(earlier);
        if !wants_more || round == MAX_ROUNDS {
            let outcome = legal::check(module);
            if outcome.is_ok() || round == MAX_ROUNDS {
                return Ok(outcome);
            }
            run(module, options, "interpolants", interpolants::resolve)?;
            // Ordinary code is left alone without the optimiser, so an index may yet turn out to be constant.
            if options.level == Level::Full {
                run(module, options, "dispatch", dispatch::dispatch)?;
            }
        }
    }
}

/// Runs one pass, with the debugging aids that `options` ask for.
fn try_run<T>(
    module: &mut Module,
    options: &Options,
    name: &str,
    pass: impl FnOnce(&mut Module) -> Result<T, Error>,
) -> Result<T, Error> {
    debug_assert!(PASSES.contains(&name));
    let result = tracing::debug_span!("pass", name).in_scope(|| pass(module))?;
    if options.print_after.as_deref().is_some_and(|wanted| wanted == name || wanted == "all") {
        eprintln!("; after {name}\n{module}");
    }
    if options.verify_each {
        let broken =
            |fault| Error { location: 0, message: format!("internal error: invalid IR after {name}: {fault}") };
        module.verify().map_err(broken)?;
    }
    Ok(result)
}

fn run(module: &mut Module, options: &Options, name: &str, pass: impl FnOnce(&mut Module)) -> Result<(), Error> {
    try_run(module, options, name, |module| {
        pass(module);
        Ok(())
    })
}
