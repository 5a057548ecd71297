//! Tests, benchmarks and generated files of hlslc.

fn main() {}
