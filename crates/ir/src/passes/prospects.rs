//! Estimates what another rebuild would save, since it costs nearly as much as the first and usually finds next to nothing.
//!
//! A rebuild misses what shows only at the end of a loop, or once dead code is gone.

use spirv::Op as S;

use super::{Level, Options};
use crate::{Flags, Module, Op, Value};

/// A rebuild is worth its time if it saves one instruction in this many.
const WORTHWHILE_SHARE: usize = 100;
/// The instructions that a construct costs in SPIR-V, roughly.
const CONSTRUCT_COST: usize = 4;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Prospects {
    savings: usize,
    size: usize,
    /// Loops that ask to be unrolled, whose tests may have become constant.
    hinted_loops: usize,
    /// Whether a handle was carried by a loop, and has to be brought back beside its use.
    has_stray_handle: bool,
}

impl Prospects {
    pub fn of(module: &Module, options: &Options) -> Prospects {
        let mut prospects = Prospects::default();
        for inst in module.code.all() {
            match (module.op(inst), module.parent(inst).is_some()) {
                (Op::Spv(S::CopyObject), false) => prospects.add_retired_param(module, inst),
                (_, false) | (Op::Describe, _) => {}
                (op, true) => {
                    prospects.size += 1;
                    prospects.savings += savings(module, inst, op);
                    prospects.hinted_loops += usize::from(op == Op::Loop && module.flags(inst).contains(Flags::UNROLL));
                }
            }
        }
        match options.level {
            Level::Legalize => Prospects { has_stray_handle: prospects.has_stray_handle, ..Prospects::default() },
            Level::Full => prospects,
        }
    }

    fn add_retired_param(&mut self, module: &Module, param: Value) {
        if let Some(&value) = module.operands(param).first() {
            self.savings += 2 * usize::from(module.is_constant(value));
            self.has_stray_handle |= module.holds_resource(module.ty(value));
        }
    }

    pub fn are_good(self) -> bool {
        self.savings * WORTHWHILE_SHARE > self.size || self.hinted_loops > 0 || self.has_stray_handle
    }

    /// Whether the rebuild between `earlier` and these did any good that the next could build on.
    pub fn differ_from(self, earlier: Prospects) -> bool {
        Prospects { size: earlier.size, ..self } != earlier
    }
}

#[inline]
fn savings(module: &Module, inst: Value, op: Op) -> usize {
    let ends_itself =
        |arm| module.last(arm).is_some_and(|last| module.op(last) == Op::Exit && module.operands(last)[0] == inst);
    match op {
        Op::If if module.regions(inst).all(ends_itself) && module.has_trivial_arms(inst) => CONSTRUCT_COST,
        Op::Block if module.users(inst).count() == 1 && module.regions(inst).all(ends_itself) => CONSTRUCT_COST,
        Op::Spv(S::Variable) if module.has_constant_indices(&module.code, inst) => {
            CONSTRUCT_COST * module.users(inst).count()
        }
        _ => 0,
    }
}
