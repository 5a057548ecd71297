//! Lowers checked HLSL to the hlslc IR: bodies, entry point wrappers, stage inputs and outputs, bindings and layouts.
//!
//! This crate never knows source text or SPIR-V's words. It lowers only what an entry point can reach, and leaves
//! resources in variables and calls for the IR's legalisation to resolve.
//!
//! ```
//! use hlsl_lower::{Options, options::Stage};
//! use hlsl_syntax::{IncludeRequest, SourceFile, Unit, preprocess};
//!
//! let file = SourceFile::new("tint.hlsl", "float4 main(float4 color : COLOR) : SV_Target { return color * 0.5; }");
//! let mut no_includes = |_: IncludeRequest<'_>| Err("no such file".to_owned());
//! let unit = Unit::new(preprocess(file, &Default::default(), &mut no_includes));
//! let program = hlsl_sema::check(&salsa::DatabaseImpl::new(), &unit, &Default::default());
//!
//! let output = hlsl_lower::lower(&program, &Options { stage: Some(Stage::Pixel), ..Options::default() });
//! let module = output.module.expect("no errors");
//! assert_eq!(module.entry_points[0].name, "main");
//! assert!(module.to_string().contains("VectorTimesScalar"));
//! ```

mod access;
mod assign;
mod bit_fields;
mod calls;
mod composite;
mod context;
mod convert;
mod debug;
mod expr;
mod function;
mod inline_spirv;
mod interface;
mod intrinsics;
pub mod layout;
pub mod limits;
mod locals;
mod operators;
pub mod options;
mod place;
mod ray_queries;
mod relayout;
mod resources;
mod statics;
mod stmt;
#[cfg(test)]
mod tests;
pub mod tree;
mod types;
mod usage;

use hlsl_sema::{Diagnostic, Program};
use hlsl_syntax::Loc;
pub use interface::{description, system_values::system_value_names};
pub use options::Options;

use crate::{context::Context, interface::retention};

/// Lowers the entry points that `options` select. The program must have no errors.
pub fn lower(program: &Program, options: &Options) -> Output {
    if retention::has_opaque_options(options)
        && let Some(options) = retention::keeping_all(options)
    {
        return lower(program, &options);
    }
    let mut cx = Context::new(program, options);
    if interface::lower_entry_points(&mut cx).is_ok() {
        cx.lower_pending();
        if cx.inline_spirv.needs_whole_interface
            && let Some(options) = retention::keeping_all(options)
        {
            return lower(program, &options);
        }
        if cx.has_buffer_status {
            intrinsics::decode_statuses(&mut cx.b);
        }
        cx.b.location = 0;
        // Any error is among the diagnostics.
        let _ = interface::finish(&mut cx);
    }
    cx.into_output()
}

/// The bindings and layouts of a program's resources, which need no entry point. The program must have no errors.
pub fn describe_resources(program: &Program, options: &Options) -> Vec<description::Resource> {
    let options = Options { describe_interface: true, ..options.clone() };
    // glslang gives automatic bindings only to what the entry point uses.
    if options.is_glslang() && options.stage.is_some() {
        return lower(program, &options).interface.resources;
    }
    let mut cx = Context::new(program, &options);
    // After an error the list stays empty.
    let _ = interface::collect_descriptors(&mut cx).and_then(|()| interface::finish(&mut cx));
    cx.interface.description.resources
}

/// What [`lower`] gives.
pub struct Output {
    /// Absent if any diagnostic is an error.
    pub module: Option<hlslc_ir::Module>,
    /// The interface, if [`Options::describe_interface`] asks for it.
    pub interface: description::Description,
    /// The position that each [`hlslc_ir::Location`] stands for. The first entry stands for none.
    pub locations: Vec<Loc>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl Output {
    /// The position that a bare location stands for, if any.
    pub fn loc(&self, location: hlslc_ir::Location) -> Option<Loc> {
        self.locations.get(location as usize).copied().filter(|_| location != 0)
    }
}
