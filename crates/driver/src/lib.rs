//! An HLSL to SPIR-V compiler.
