//! Merges an instruction into its only user. The cloner cannot, because it does not know a value's uses yet.

use spirv::Op as S;

use super::Options;
use super::writer::{Values, ignores_signedness};
use crate::{Flags, Module, Op, TypeKind, Value};

pub(super) fn fuse(module: &mut Module, options: &Options) {
    for inst in module.code.all() {
        match module.op(inst) {
            _ if module.parent(inst).is_none() => None,
            Op::Spv(S::CompositeExtract) => narrow_load(module, inst),
            Op::Spv(S::Bitcast) => retype(module, inst),
            Op::Spv(S::FMul) if !options.ieee_strict => (0..2).find_map(|side| divide(module, inst, side)),
            _ => None,
        };
    }
}

/// Operand number `position` of `user`, if it is an instruction that nothing else uses.
fn sole_operand(module: &Module, user: Value, position: usize) -> Option<Value> {
    Some(module.operands(user)[position]).filter(|&operand| operand.is_inst() && module.users(operand).nth(1).is_none())
}

/// Makes `inner` give what its user `outer` gave.
fn absorb(module: &mut Module, inner: Value, outer: Value) {
    module.code[inner].ty = module.ty(outer);
    module.replace_uses(outer, inner);
    module.remove(outer);
}

/// Loads only the part that is extracted.
fn narrow_load(module: &mut Module, extract: Value) -> Option<()> {
    let load = sole_operand(module, extract, 0).filter(|&load| module.op(load) == Op::Spv(S::Load))?;
    let chain = sole_operand(module, load, 0).filter(|&chain| module.op(chain).is_access_chain())?;
    let (class, _) = module.as_pointer(module.ty(chain)).filter(|_| module.operands(load).len() == 1)?;
    let mut path = Values::from(&module.operands(extract)[1..]);
    path.iter_mut().for_each(|index| *index = module.const_i32(index.payload().cast_signed()));
    module.push_operands(chain, &path);
    module.code[chain].ty = module.pointer_type(class, module.ty(extract));
    absorb(module, load, extract);
    Some(())
}

/// Gives an integer operation the signedness that its result is cast to.
fn retype(module: &mut Module, cast: Value) -> Option<()> {
    let inner = sole_operand(module, cast, 0).filter(|&inner| ignores_signedness(module.op(inner)))?;
    let ((from, from_count), (to, to_count)) = (module.lanes(module.ty(inner)), module.lanes(module.ty(cast)));
    let are_integers = [from, to].iter().all(|&ty| matches!(module.kind(ty), TypeKind::Int { .. }));
    (are_integers && from_count == to_count).then(|| absorb(module, inner, cast))
}

/// `x * (1 / y)` is `x / y`, unless that moves the division into a loop.
fn divide(module: &mut Module, product: Value, side: usize) -> Option<()> {
    let reciprocal = sole_operand(module, product, side).filter(|&inner| module.op(inner) == Op::Spv(S::FDiv))?;
    let &[one, divisor] = module.operands(reciprocal) else { return None };
    let is_precise = (module.flags(product) | module.flags(reciprocal)).contains(Flags::PRECISE);
    if is_precise || module.parent(reciprocal) != module.parent(product) || module.splat_float(one) != Some(1.0) {
        return None;
    }
    module.set_op(product, S::FDiv);
    module.set_operands(product, &[module.operands(product)[1 - side], divisor]);
    module.remove(reciprocal);
    Some(())
}
