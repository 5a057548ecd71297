//! Incremental name resolution and type checking for HLSL.
