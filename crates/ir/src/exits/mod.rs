//! Turns jumps to any enclosing construct into those that SPIR-V allows.
//!
//! SPIR-V can leave an `If` only from the end of one of its own regions, a `Switch` only from outside any inner loop
//! or switch, and a `Loop` only from outside any inner loop. A `Block` is written as a switch with one case.
//!
//! Most early exits need none of that machinery, because the code that they skip can move into the other branch:
//!
//! ```text
//! r = block { if c { exit x }; rest; exit y }   =>   r = if c { exit x } else { rest; exit y }
//! ```
//!
//! Any other jump leaves the construct that is in its way with a flag set, and is repeated after it:
//!
//! ```text
//! block b { loop { exit b x }; rest }   =>   block b { f, v = loop l { exit l true x }; if f { exit b v }; rest }
//! ```

use std::iter::successors;

use smallvec::SmallVec;

use crate::{Module, Op, Region, Type, Value};

/// A construct with more exits keeps them as jumps: moving code nests it one level deeper for each.
const MAX_TIGHTENED_EXITS: usize = 12;

/// Nor is code moved into a branch that is already nested this deep.
const MAX_SINKING_DEPTH: usize = 48;

type Values = SmallVec<[Value; 8]>;

/// Leaves only jumps that SPIR-V allows. This is the last pass.
pub fn lower_exits(module: &mut Module) {
    for function in module.functions() {
        let body = module.function(function).body;
        let mut constructs = constructs(module, body);
        for position in 0..constructs.len() {
            if has_fatal_step(module, constructs[position]) {
                constructs.push(move_step_into_body(module, constructs[position]));
            }
        }
        constructs.retain(|&construct| is_distant_target(module, construct));
        if constructs.is_empty() {
            continue;
        }
        tighten_all(module, constructs);
        for branch in distant_targets(module, body) {
            if module.op(branch) == Op::If {
                wrap_in_block(module, branch);
            }
        }
        for target in distant_targets(module, body) {
            relay_all(module, target, Op::Exit);
            relay_all(module, target, Op::Continue);
        }
    }
}

/// Makes early exits the natural ends of branches where it can, and removes the blocks that this makes needless.
pub fn tighten(module: &mut Module, body: Region) {
    tighten_all(module, distant_targets(module, body));
}

/// The constructs of a function, outer ones first.
fn constructs(module: &Module, body: Region) -> Vec<Value> {
    module.walk(body).filter(|&inst| module.op(inst).is_construct()).collect()
}

/// Whether `construct` is a block, or is reached by a jump from a construct inside it.
fn is_distant_target(module: &Module, construct: Value) -> bool {
    module.op(construct) == Op::Block || module.users(construct).any(|jump| !is_direct(module, jump))
}

fn distant_targets(module: &Module, body: Region) -> Vec<Value> {
    let mut targets = constructs(module, body);
    targets.retain(|&construct| is_distant_target(module, construct));
    targets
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

fn rest_from(module: &Module, first: Value) -> Vec<Value> {
    successors(Some(first), |&inst| module.next(inst)).collect()
}

fn move_before(module: &mut Module, anchor: Value, insts: Vec<Value>) {
    for inst in insts {
        module.detach(inst);
        module.insert_before(anchor, inst);
    }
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

fn tighten_all(module: &mut Module, mut pending: Vec<Value>) {
    pending.reverse();
    while let Some(construct) = pending.pop() {
        if module.parent(construct).is_none() || !matches!(module.op(construct), Op::If | Op::Block) {
            continue;
        }
        if module.users(construct).nth(MAX_TIGHTENED_EXITS).is_none() {
            tighten_exits(module, construct, &mut pending);
        }
        if module.op(construct) == Op::Block {
            dissolve(module, construct);
        }
    }
}

/// Hands the nested exits of `target` to the constructs in its regions, which join `pending`.
fn tighten_exits(module: &mut Module, target: Value, pending: &mut Vec<Value>) {
    let mut tried = Values::new();
    loop {
        let holders = module.users(target).filter_map(|exit| crossed(module, exit).last());
        let Some(holder) = holders.filter(|holder| !tried.contains(holder)).last() else { return };
        tried.push(holder);
        if !ends_with(module, holder, Op::Exit, target) && !sink_rest(module, holder, target) {
            continue;
        }
        let mut exits = jumps(module, target, Op::Exit);
        exits.retain(|exit| crossed(module, *exit).last() == Some(holder));
        absorb(module, holder, &exits);
        pending.push(holder);
    }
}

/// Whether this jump is all that follows `construct`.
fn ends_with(module: &Module, construct: Value, op: Op, to: Value) -> bool {
    let next = after(module, construct);
    module.op(next) == op && target(module, next) == to
}

/// Leaves only an exit of `target` after `construct`, if at most one branch reaches the code that is there now.
fn sink_rest(module: &mut Module, construct: Value, target: Value) -> bool {
    let is_shallow_branch =
        module.op(construct) == Op::If && enclosing(module, construct).nth(MAX_SINKING_DEPTH).is_none();
    let exit = match jumps(module, construct, Op::Exit)[..] {
        [] => None,
        [exit] if is_shallow_branch && is_direct(module, exit) => Some(exit),
        _ => return false,
    };
    let region = module.parent(construct).expect("the construct is in a region");
    let rest = rest_from(module, after(module, construct));
    bypass_results(module, construct, exit);
    match exit {
        Some(exit) => {
            move_before(module, exit, rest);
            module.remove(exit);
        }
        None => rest.into_iter().for_each(|dead| module.remove(dead)),
    }
    let results: Values = module.results(target).collect();
    let undefined = undefined_like(module, &results);
    let exit = create_jump(module, Op::Exit, target, &undefined);
    module.append(region, exit);
    true
}

fn undefined_like(module: &mut Module, values: &[Value]) -> Values {
    values.iter().map(|&value| module.undef(module.ty(value))).collect()
}

/// Makes exits of `construct` out of `inner`, which are jumps inside it to where the jump after it goes.
fn absorb(module: &mut Module, construct: Value, inner: &[Value]) {
    let tail = after(module, construct);
    let carried = Values::from_slice(&module.operands(tail)[1..]);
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

/// Replaces a block by its code, unless something leaves it early for more than a plain return.
fn dissolve(module: &mut Module, block: Value) {
    let next = after(module, block);
    let is_last = module.op(next) == Op::Return && module.operands(next).is_empty();
    let exit = match jumps(module, block, Op::Exit)[..] {
        [exit] if is_direct(module, exit) => Some(exit),
        ref exits if exits.is_empty() || is_last => {
            for &exit in exits {
                module.set_op(exit, Op::Return);
                module.set_operands(exit, &[]);
            }
            None
        }
        _ => return,
    };
    bypass_results(module, block, exit);
    match exit {
        Some(exit) => module.remove(exit),
        None => rest_from(module, next).into_iter().for_each(|dead| module.remove(dead)),
    }
    let code = module.insts(module.region(block, 0)).collect();
    move_before(module, block, code);
    module.remove(block);
}

/// Puts an `If` into a block, which takes over the exits that the `If` cannot have.
fn wrap_in_block(module: &mut Module, branch: Value) {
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
    let carried = Values::from_slice(&module.operands(inner[0])[1..]);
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
