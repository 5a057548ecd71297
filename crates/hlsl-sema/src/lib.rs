//! Incremental name resolution and type checking for HLSL.
//!
//! This crate never knows the IR, SPIR-V or the disk. [`check`] takes a preprocessed unit and gives a [`Program`].
//! Each declaration and body is checked in a salsa query keyed on its tokens and on what its names resolve to, so one
//! database shares the work between edits, permutations and entry points.
//!
//! ```
//! use hlsl_syntax::{IncludeRequest, SourceFile, Unit, preprocess};
//!
//! let file = SourceFile::new("scale.hlsl", "float3 scale(float3 v, int k) { return v * k + offset; }");
//! let mut no_includes = |_: IncludeRequest<'_>| Err("no such file".to_owned());
//! let unit = Unit::new(preprocess(file, &Default::default(), &mut no_includes));
//! let program = hlsl_sema::check(&salsa::DatabaseImpl::new(), &unit, &Default::default());
//! assert_eq!(program.definitions[0].function.result.ty.to_string(), "float3");
//! assert_eq!(program.diagnostics[0].message, "use of undeclared identifier 'offset'");
//! ```

pub mod attribute;
mod branch;
mod builtin_arguments;
pub mod builtin_types;
mod chain;
mod checker;
pub mod const_eval;
mod convert;
mod db;
pub mod decl;
mod declare;
mod diagnostic;
mod env;
mod expr;
mod fingerprint;
mod flow;
pub mod hir;
pub mod intrinsics;
mod leniency;
mod locals;
mod lookup;
pub mod mention;
mod options;
mod oracle;
mod overload;
mod parallel;
mod program;
mod recursion;
mod resolve_type;
mod resolve_value;
pub mod scope;
mod stmt;
mod suggest;
mod switch;
mod templates;
#[cfg(test)]
mod tests;
pub mod types;
mod unit;

pub use crate::{
    checker::MAX_NESTING,
    db::Db,
    diagnostic::{Diagnostic, Severity},
    options::{Dialect, Options},
    parallel::check_in_parallel,
    program::{GlobalItem, Program},
    resolve_type::{MAX_TYPE_DEPTH, MAX_TYPE_SCALARS},
    templates::{MAX_INSTANCES, MAX_TEMPLATE_DEPTH, MAX_TEMPLATE_STEPS, Template},
    unit::check,
};
