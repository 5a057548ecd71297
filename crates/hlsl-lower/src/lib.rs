//! Lowers checked HLSL to the hlslc IR.

pub mod options;

pub use options::Options;
