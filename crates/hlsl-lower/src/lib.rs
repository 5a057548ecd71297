//! Lowers checked HLSL to the hlslc IR.
