//! An HLSL to SPIR-V compiler.
//!
//! [`compile`] does one [`Job`]. A [`Session`] does many and shares their work, across edits too.
//!
//! ```
//! use std::path::Path;
//!
//! let source = "float4 main(float2 uv : TEXCOORD) : SV_Target { return float4(uv, 0, 1); }";
//! let files = |path: &Path| (path == "sky.hlsl").then(|| source.into());
//! let job = hlslc::Job::new("sky.hlsl", &["-T", "ps_6_0"])?;
//! let words = hlslc::compile(&job, &files).to_spirv()?;
//! assert_eq!(words[0], 0x0723_0203);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate knows options and files, and links the stages. It never knows how a stage works.

#![warn(missing_docs)]

mod back_end;
pub mod build_script;
pub mod command_line;
mod compilation;
mod database;
mod diagnostic;
pub mod files;
mod headers;
mod includes;
mod macros;
mod module_cache;
pub mod options;
pub mod output;
mod pipeline;
mod product;
pub mod reflect;
mod report;
mod session;

use std::mem::ManuallyDrop;
use std::path::Path;

pub use crate::compilation::{Analysis, Compilation, Error};
pub use crate::diagnostic::{Diagnostic, Location, Note, Severity};
pub use crate::files::{Disk, FileSystem};
pub use crate::options::{Dump, Job, Options, Phase};
pub use crate::product::{ArrayStyle, Product};
pub use crate::report::MAX_ERRORS;
pub use crate::session::{Cancelled, Change, Session};

use crate::database::Database;
use crate::includes::Resolver;
use crate::pipeline::Mode;

/// Compiles one job with nothing cached.
pub fn compile(job: &Job, files: &dyn FileSystem) -> Compilation {
    compile_once(&Database::without_files(), job, files, Mode::Alone)
}

/// Like [`compile`], but faster: it frees nothing, and checks a large unit on several threads. For a process that is
/// about to exit.
pub fn compile_before_exit(job: &Job, files: &dyn FileSystem) -> Compilation {
    let db = ManuallyDrop::new(Database::without_files());
    compile_once(&db, job, files, Mode::BeforeExit(&db))
}

fn compile_once(db: &Database, job: &Job, files: &dyn FileSystem, mode: Mode<'_>) -> Compilation {
    let lex = |identity: &Path| database::lex(database::read_text(files, identity));
    let near_miss = |path: &Path| files.find_ignoring_case(path);
    pipeline::compile(db, job, Resolver::new(files, &lex, &near_miss, &job.options), mode)
}
