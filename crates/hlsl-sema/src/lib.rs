//! Incremental name resolution and type checking for HLSL.
//!
//! This crate never knows the IR, SPIR-V or the disk. [`check`] takes a preprocessed unit and gives a [`Program`].
//! Each declaration and body is checked in a salsa query keyed on its tokens and on what its names resolve to, so one
//! database shares the work between edits, permutations and entry points.

pub mod attribute;
pub mod builtin_types;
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
mod overload;
mod program;
mod recursion;
mod resolve_type;
pub mod scope;
mod stmt;
mod suggest;
mod templates;
pub mod types;
mod unit;

pub use crate::{
    checker::MAX_NESTING,
    db::Db,
    diagnostic::{Diagnostic, Severity},
    options::{Dialect, Options},
    program::{GlobalItem, Program},
    resolve_type::{MAX_TYPE_DEPTH, MAX_TYPE_SCALARS},
    templates::{MAX_INSTANCES, MAX_TEMPLATE_DEPTH, Template},
    unit::check,
};
