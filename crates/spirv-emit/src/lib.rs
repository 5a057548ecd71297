//! Writes the hlslc IR as SPIR-V.

mod options;
mod text;

pub use options::{DebugOptions, NoSources, Options, Position, Sources, Target};
pub use text::{ParseError, disassemble, listing};

/// Something that the target cannot do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The IR's location of the instruction that needs it.
    pub loc: u32,
    /// What is needed.
    pub message: String,
}
