//! Turns a run-time index into a local array of resources into a switch, in whose cases the index is constant.
//!
//! ```text
//! %p = AccessChain %array %i          Switch %i { %p = AccessChain %array 0; .. Exit %x }
//! %t = Load %p                   =>             { %p = AccessChain %array 1; .. Exit %x }
//! %x = ImageFetch %t ..               %x = Result
//! ```
//!
//! The next rebuild can then promote the array. An access that depends on several such indices takes a round for each.
//! Past the end of the array, reads give zero and writes do nothing.

use spirv::Op as S;

use super::writer::Values;
use crate::{Builder, Flags, Module, Op, Type, Value};

/// The longest array that is dispatched on; each element costs a copy of each access.
const MAX_CASES: u32 = 256;

/// A run-time index in an access chain.
#[derive(Clone, Copy)]
struct Pick {
    chain: Value,
    position: usize,
    length: u32,
}

pub(super) fn dispatch(module: &mut Module) {
    let is_access =
        |&inst: &Value| !is_step(module, inst) && !module.op(inst).is_terminator() && module.op(inst) != Op::Loop;
    let accesses = module.all_insts().filter(is_access);
    let picks: Vec<(Value, Pick)> =
        accesses.filter_map(|access| Some((access, pick_behind(module, access)?))).collect();
    let mut b = Builder::new(std::mem::take(module));
    for (access, pick) in picks {
        let selector = b.operands(pick.chain)[pick.position];
        let (ty, region, after) = (b.ty(access), b.parent(access).expect("it is placed"), b.next(access));
        let waiting = b.code.add_region(None);
        b.move_tail(Some(access), waiting);
        b.enter(region);
        b.location = b.location(access);
        let mut switch = b.begin_switch(selector, Flags::empty());
        let construct = switch.construct;
        for element in (0..pick.length).map(Some).chain([None]) {
            b.begin_case(&mut switch, element.map(u64::from));
            let result = element.map(|element| specialize(&mut b, access, pick, element));
            let result = (ty != Type::VOID).then(|| result.unwrap_or_else(|| b.zero(ty)));
            b.exit(construct, result.as_slice());
        }
        b.end_switch(switch);
        if ty != Type::VOID {
            let result = b.result(construct, ty);
            b.replace_uses(access, result);
        }
        b.move_tail(after, region);
        b.remove(access);
    }
    *module = b.finish();
}

/// Whether `value` is an instruction on the way from a variable to an access.
fn is_step(module: &Module, value: Value) -> bool {
    let is_origin = matches!(module.op(value), Op::Param | Op::Result | Op::Spv(S::Variable));
    value.is_inst() && module.holds_resource(module.ty(value)) && !is_origin
}

fn pick_behind(module: &Module, inst: Value) -> Option<Pick> {
    let steps = module.operands(inst).iter().filter(|&&operand| is_step(module, operand));
    steps.copied().find_map(|step| pick_in(module, step).or_else(|| pick_behind(module, step)))
}

fn pick_in(module: &Module, chain: Value) -> Option<Pick> {
    let (&base, indices) = module.operands(chain).split_first().filter(|_| module.op(chain).is_access_chain())?;
    let is_local = base.is_inst() && module.op(base) == Op::Spv(S::Variable);
    let mut ty = Some(module.pointee(base)).filter(|&ty| is_local && module.holds_resource(ty))?;
    for (position, &index) in (1..).zip(indices) {
        match module.as_constant(index) {
            Some(index) => ty = module.part_type(ty, index as u32),
            None => {
                return Some(Pick {
                    chain,
                    position,
                    length: module.part_count(ty).filter(|&length| length <= MAX_CASES)?,
                });
            }
        }
    }
    None
}

/// Copies `inst` and the steps behind it, with `element` for the picked index.
fn specialize(b: &mut Builder, inst: Value, pick: Pick, element: u32) -> Value {
    let mut operands = Values::from(b.operands(inst));
    for operand in &mut operands {
        if is_step(b, *operand) {
            *operand = specialize(b, *operand, pick, element);
        }
    }
    if inst == pick.chain {
        operands[pick.position] = b.const_u32(element);
    }
    let (op, ty) = (b.op(inst), b.ty(inst));
    b.flags = b.flags(inst);
    b.emit(op, ty, &operands)
}
