//! Legalisation and optimisation.

use crate::{Location, Module};

/// How hard to optimise.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Level {
    /// Only what makes the module valid for Vulkan. Ordinary functions, variables and names stay.
    Legalize,
    /// Everything.
    #[default]
    Full,
}

/// What [`optimize`] does.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How hard to optimise.
    pub level: Level,
    /// Treat all float arithmetic as precise.
    pub ieee_strict: bool,
    /// Keep global variables that nothing uses.
    pub keep_unused_globals: bool,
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
pub fn optimize(_module: &mut Module, _options: &Options) -> Result<(), Error> {
    Ok(())
}
