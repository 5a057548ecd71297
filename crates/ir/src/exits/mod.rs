//! Turns jumps to any enclosing construct into those that SPIR-V allows.
//!
//! SPIR-V can leave an `If` only from the end of one of its own regions, a `Switch` only from outside any inner loop
//! or switch, and a `Loop` only from outside any inner loop. A `Block` is written as a switch with one case.
//!
//! A jump leaves the construct that is in its way with a flag set, and is repeated after it:
//!
//! ```text
//! block b { loop { exit b x }; rest }   =>   block b { f, v = loop l { exit l true x }; if f { exit b v }; rest }
//! ```
//!
//! No flag is needed if all that follows the construct is the same jump:
//!
//! ```text
//! r = block b { loop l { exit b x; exit l }; exit b y }   =>   r = loop l { exit l x; exit l y }
//! ```

use std::iter::successors;

use smallvec::SmallVec;

use crate::{Module, Op, Region, Type, Value};

type Values = SmallVec<Value, 8>;

/// Leaves only jumps that SPIR-V allows. This is the last pass.
pub fn lower_exits(module: &mut Module) {
    for function in module.functions() {
        let body = module.function(function).body;
        let mut constructs: Vec<Value> = module.walk(body).filter(|&inst| module.op(inst).is_construct()).collect();
        for position in 0..constructs.len() {
            let construct = constructs[position];
            if has_fatal_step(module, construct) {
                constructs.push(move_step_into_body(module, construct));
            } else if module.op(construct) == Op::If && !module.users(construct).all(|exit| is_direct(module, exit)) {
                constructs.push(wrap_in_block(module, construct));
            }
        }
        constructs.retain(|&construct| module.op(construct) != Op::If);
        for &target in &constructs {
            relay_all(module, target, Op::Exit);
            relay_all(module, target, Op::Continue);
        }
        constructs.retain(|&construct| module.op(construct) == Op::Block);
        constructs.into_iter().for_each(|block| dissolve(module, block));
    }
}

fn target(module: &Module, jump: Value) -> Value {
    module.operands(jump)[0]
}

/// The constructs around `inst`, from the inside out.
fn enclosing(module: &Module, inst: Value) -> impl Iterator<Item = Value> {
    successors(Some(inst), |&inner| module.owner(module.parent(inner)?)).skip(1)
}

/// The constructs that `jump` leaves on the way to its target.
fn crossed(module: &Module, jump: Value) -> impl Iterator<Item = Value> {
    let target = target(module, jump);
    enclosing(module, jump).take_while(move |&construct| construct != target)
}

fn is_direct(module: &Module, jump: Value) -> bool {
    crossed(module, jump).next().is_none()
}

fn jumps(module: &Module, target: Value, op: Op) -> Values {
    module.users(target).filter(|&jump| module.op(jump) == op).collect()
}

/// The first instruction after a construct and its results.
fn after(module: &Module, construct: Value) -> Value {
    let last = module.results(construct).last().unwrap_or(construct);
    module.next(last).expect("a region ends in a terminator")
}

fn move_to_end(module: &mut Module, region: Region, insts: Vec<Value>) {
    for inst in insts {
        module.detach(inst);
        module.append(region, inst);
    }
}

fn create_jump(module: &mut Module, op: Op, target: Value, values: &[Value]) -> Value {
    module.create(op, Type::VOID, &Values::from_iter([target].into_iter().chain(values.iter().copied())))
}

/// Replaces a construct's results by the values that `exit` carries, and removes them.
fn bypass_results(module: &mut Module, construct: Value, exit: Option<Value>) {
    for (position, result) in module.results(construct).collect::<Values>().into_iter().enumerate() {
        let value = match exit {
            Some(exit) => module.operands(exit)[position + 1],
            None => module.undef(module.ty(result)),
        };
        module.replace_uses(result, value);
        module.remove(result);
    }
}

/// Whether `construct` is a loop whose continuing region can end the invocation, as an inlined `discard` does.
fn has_fatal_step(module: &Module, construct: Value) -> bool {
    let is_fatal = |inst| module.op(inst).is_terminator() && !module.op(inst).is_jump();
    module.op(construct) == Op::Loop && module.walk(module.region(construct, 1)).any(is_fatal)
}

/// Moves a loop's continuing code to the end of its body, and returns the block that `continue` now leaves.
fn move_step_into_body(module: &mut Module, repeated: Value) -> Value {
    let (body, continuing) = (module.region(repeated, 0), module.region(repeated, 1));
    let block = module.create(Op::Block, Type::VOID, &[]);
    let inner = module.add_region(block);
    let code = module.insts(body).filter(|&inst| module.op(inst) != Op::Param).collect();
    move_to_end(module, inner, code);
    module.append(body, block);
    for jump in jumps(module, repeated, Op::Continue) {
        module.set_op(jump, Op::Exit);
        module.set_operand(jump, 0, block);
    }
    let step: Vec<Value> = module.insts(continuing).collect();
    for &inst in &step {
        match module.op(inst) {
            Op::Param => module.set_op(inst, Op::Result),
            Op::Repeat => module.set_op(inst, Op::Continue),
            _ => {}
        }
    }
    move_to_end(module, body, step);
    let types: Vec<Type> = module.params(body).map(|param| module.ty(param)).collect();
    let params: Values = types.into_iter().map(|ty| module.add_param(continuing, ty)).collect();
    let repeat = create_jump(module, Op::Repeat, repeated, &params);
    module.append(continuing, repeat);
    block
}

/// Whether this jump is all that follows `construct`.
fn ends_with(module: &Module, construct: Value, op: Op, to: Value) -> bool {
    let next = after(module, construct);
    module.op(next) == op && target(module, next) == to
}

fn undefined_like(module: &mut Module, values: &[Value]) -> Values {
    values.iter().map(|&value| module.undef(module.ty(value))).collect()
}

/// Makes exits of `construct` out of `inner`, which are jumps inside it to where the jump after it goes.
fn absorb(module: &mut Module, construct: Value, inner: &[Value]) {
    let tail = after(module, construct);
    let carried = Values::from(&module.operands(tail)[1..]);
    let results: Values = module.results(construct).collect();
    for exit in jumps(module, construct, Op::Exit) {
        let given = module.operands(exit);
        let resolve =
            |value: &Value| results.iter().position(|result| result == value).map_or(*value, |at| given[at + 1]);
        let operands: Values = [construct].into_iter().chain(carried.iter().map(resolve)).collect();
        module.set_operands(exit, &operands);
    }
    bypass_results(module, construct, None);
    for (position, value) in carried.into_iter().enumerate() {
        let result = module.create(Op::Result, module.ty(value), &[]);
        module.insert_before(tail, result);
        module.set_operand(tail, position + 1, result);
    }
    for &jump in inner {
        module.set_op(jump, Op::Exit);
        module.set_operand(jump, 0, construct);
    }
}

/// Replaces a block by its code, if only its end leaves it.
fn dissolve(module: &mut Module, block: Value) {
    let [exit] = jumps(module, block, Op::Exit)[..] else { return };
    if is_direct(module, exit) {
        bypass_results(module, block, Some(exit));
        module.remove(exit);
        for inst in module.insts(module.region(block, 0)).collect::<Vec<_>>() {
            module.detach(inst);
            module.insert_before(block, inst);
        }
        module.remove(block);
    }
}

/// Puts an `If` into a block, which takes over the exits that the `If` cannot have.
fn wrap_in_block(module: &mut Module, branch: Value) -> Value {
    let block = module.create(Op::Block, Type::VOID, &[]);
    module.set_location(block, module.location(branch));
    module.insert_before(branch, block);
    let region = module.add_region(block);
    move_to_end(module, region, vec![branch]);
    for exit in jumps(module, branch, Op::Exit) {
        module.set_operand(exit, 0, block);
    }
    let unreachable = module.create(spirv::Op::Unreachable, Type::VOID, &[]);
    module.append(region, unreachable);
    block
}

/// Relays the jumps to `target` past every construct that is in their way, the most deeply nested first.
fn relay_all(module: &mut Module, target: Value, op: Op) {
    let to_loop = module.op(target) == Op::Loop;
    loop {
        let in_the_way = |&construct: &Value| match module.op(construct) {
            Op::Switch | Op::Block => !to_loop,
            op => op == Op::Loop,
        };
        let obstruct = |jump| {
            let mut obstacles = crossed(module, jump).filter(in_the_way);
            Some((obstacles.next()?, obstacles.count(), jump))
        };
        let mut blocked: Vec<_> = jumps(module, target, op).into_iter().filter_map(obstruct).collect();
        let Some(deepest) = blocked.iter().map(|&(_, depth, _)| depth).max() else { return };
        blocked.retain(|&(_, depth, _)| depth == deepest);
        blocked.sort_unstable();
        for group in blocked.chunk_by(|a, b| a.0 == b.0) {
            let (obstacle, inner) = (group[0].0, group.iter().map(|&(.., jump)| jump).collect::<Values>());
            if ends_with(module, obstacle, op, target) {
                absorb(module, obstacle, &inner);
            } else {
                relay(module, obstacle, &inner);
            }
        }
    }
}

/// Makes exits of `obstacle` out of `inner`, which are jumps to one place, and goes there after it if one was taken.
fn relay(module: &mut Module, obstacle: Value, inner: &[Value]) {
    let (op, to) = (module.op(inner[0]), target(module, inner[0]));
    let carried = Values::from(&module.operands(inner[0])[1..]);
    let results: Values = module.results(obstacle).collect();
    let next = after(module, obstacle);

    let mut not_taken = undefined_like(module, &carried);
    not_taken.push(module.const_bool(false));
    for exit in jumps(module, obstacle, Op::Exit) {
        module.push_operands(exit, &not_taken);
    }
    let (no_results, taken) = (undefined_like(module, &results), module.const_bool(true));
    for &jump in inner {
        let operands = [&[obstacle], &no_results[..], &module.operands(jump)[1..], &[taken]].concat();
        module.set_op(jump, Op::Exit);
        module.set_operands(jump, &operands);
    }

    let relayed: Values = carried.iter().map(|&value| module.add_result(obstacle, module.ty(value))).collect();
    let flag = module.add_result(obstacle, Type::BOOL);
    let test = module.create(Op::If, Type::VOID, &[flag]);
    module.set_location(test, module.location(inner[0]));
    module.insert_before(next, test);
    for jump in [create_jump(module, op, to, &relayed), create_jump(module, Op::Exit, test, &[])] {
        let region = module.add_region(test);
        module.append(region, jump);
    }
}

#[cfg(test)]
mod tests;
