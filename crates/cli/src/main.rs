//! The hlslc command, an HLSL to SPIR-V compiler.

fn main() {}
