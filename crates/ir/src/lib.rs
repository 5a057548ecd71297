//! Structured SSA form for shaders, with a verifier, a text form and an optimiser.
