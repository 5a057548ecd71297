//! Structured SSA form for shaders, with a verifier, a text form and an optimiser.
//!
//! This crate never knows HLSL, nor SPIR-V's labels and words. Operations mirror SPIR-V's, with the same operands in
//! the same order, but control flow is a tree of [`Region`]s; [`Op`] documents its rules.
//!
//! ```
//! use hlslc_ir::{Builder, Module, Type, spirv::Op::IAdd};
//!
//! let mut b = Builder::new(Module::default());
//! let function = b.add_function("twice", Type::I32);
//! b.enter_function(function);
//! let x = b.param(Type::I32);
//! let sum = b.emit(IAdd, Type::I32, &[x, x]);
//! b.ret(Some(sum));
//! let module = b.finish();
//! assert_eq!(module.users(x).collect::<Vec<_>>(), [sum, sum]);
//! ```

#![debugger_visualizer(natvis_file = "../debugger/hlslc.natvis")]

mod builder;
mod code;
mod constants;
pub mod debug;
pub mod exits;
mod module;
mod op;
mod passes;
mod switch;
mod text;
mod types;
mod value;
mod verify;

pub use builder::{Builder, Cursor};
pub use code::Region;
pub use module::{Decoration, EntryPoint, ExecutionMode, Func, Function, Module};
pub use op::{Effect, Flags, GlslOp, Op};
pub use passes::{Error, Level, MAX_GROWTH, MAX_NESTING, MAX_UNROLLED_ITERATIONS, Options, PASSES, optimize};
pub use spirv;
pub use switch::SwitchBuilder;
pub use text::ParseError;
pub use types::{ImageType, Member, StructType, Type, TypeKind};
pub use value::{Location, Value, ValueMap};
