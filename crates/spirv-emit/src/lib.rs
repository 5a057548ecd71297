//! Writes the hlslc IR as SPIR-V, and SPIR-V as text.
//!
//! This crate never knows HLSL. It is the only one that knows labels, merge blocks and words, and it works out the
//! capabilities, extensions and entry-point interfaces that a module needs.
//!
//! ```
//! use hlslc_ir::{Builder, EntryPoint, ExecutionMode, Module, Type, spirv};
//! use spirv_emit::{NoSources, Options, disassemble, emit};
//!
//! let mut b = Builder::new(Module::default());
//! let function = b.add_function("main", Type::VOID);
//! b.enter_function(function);
//! b.ret(None);
//! let (model, size) = (spirv::ExecutionModel::GLCompute, spirv::ExecutionMode::LocalSize);
//! let modes = vec![ExecutionMode::new(size, &[8, 8, 1])];
//! b.entry_points.push(EntryPoint { name: "main".into(), model, function, interface: vec![], modes });
//!
//! let words = emit(&b.finish(), &Options::default(), &NoSources).unwrap();
//! assert!(disassemble(&words).unwrap().contains("OpExecutionMode %main LocalSize 8 8 1"));
//! ```

mod annotations;
mod control_flow;
mod debug;
mod declarations;
mod emitter;
mod functions;
mod heaps;
mod limits;
mod memory_model;
mod options;
mod preamble;
mod requirements;
mod section;
mod text;

pub use options::{DebugOptions, NoSources, Options, Position, Sources, Target};
pub use requirements::is_known_extension;
pub use text::{ParseError, disassemble, listing};

/// Something that the module needs and the target lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The IR's location of what needs it.
    pub loc: hlslc_ir::Location,
    /// What is needed.
    pub message: String,
}

/// Writes a module that [`hlslc_ir::optimize`] has legalised.
pub fn emit(module: &hlslc_ir::Module, options: &Options, sources: &dyn Sources) -> Result<Vec<u32>, Vec<Error>> {
    let _span = tracing::info_span!("emit").entered();
    emitter::Emitter::new(module, options, sources).run()
}
