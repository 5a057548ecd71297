//! From a checked program to SPIR-V: lowering, optimising and emitting.

use crate::{compilation::Compilation, options::Options, pipeline::Teardown, report::Report};

pub(crate) fn generate(
    _: &hlsl_syntax::Unit,
    _: &hlsl_sema::Program,
    _: &Options,
    _: &mut Compilation,
    _: &mut Report<'_>,
    _: Teardown,
) {
}
