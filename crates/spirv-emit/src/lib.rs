//! Writes the hlslc IR as SPIR-V.
