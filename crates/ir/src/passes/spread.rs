//! Spreads `PRECISE` back to the arithmetic behind a value, and `NON_UNIFORM` on to the accesses that an index selects.
//!
//! Both follow values through phis, variables and calls, without regard to order or call site: marking too much is safe.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::{Op as S, StorageClass};

use crate::{Effect, Flags, Func, Module, Op, Value, ValueMap};

/// The data flow that operands and use-lists do not show, as pairs of where a value comes from and where it goes.
/// A variable stands for everything that is stored in it.
fn hidden_flow(module: &Module) -> Vec<(Value, Value)> {
    let mut flow = Vec::new();
    let mut returns = FxHashMap::<Func, SmallVec<Value, 2>>::default();
    let mut calls = Vec::new();
    for function in module.functions() {
        for inst in module.walk(module.function(function).body) {
            let operands = module.operands(inst);
            let params = |construct, position| module.params(module.region(construct, position));
            match module.op(inst) {
                Op::Spv(S::Store) => flow.push((inst, module.root(operands[0]))),
                Op::Spv(S::Load | S::AccessChain) if operands[0].is_item() && is_local(module, operands[0]) => {
                    flow.push((operands[0], inst))
                }
                Op::Exit => flow.extend(operands[1..].iter().copied().zip(module.results(operands[0]))),
                Op::Continue => flow.extend(operands[1..].iter().copied().zip(params(operands[0], 1))),
                Op::Repeat => flow.extend(operands[1..].iter().copied().zip(params(operands[0], 0))),
                Op::Loop => flow.extend(operands.iter().copied().zip(params(inst, 0))),
                Op::Return => returns.entry(function).or_default().push(inst),
                Op::Call => calls.push(inst),
                _ => {}
            }
        }
    }
    for call in calls {
        let callee = module.callee(call);
        flow.extend(returns.get(&callee).into_iter().flatten().map(|&exit| (exit, call)));
        for (&argument, param) in module.operands(call)[1..].iter().zip(module.params(module.function(callee).body)) {
            flow.push((argument, param));
            if module.as_pointer(module.ty(param)).is_some() {
                flow.push((param, module.root(argument)));
            }
        }
    }
    flow
}

fn flagged(module: &Module, flag: Flags) -> Vec<Value> {
    let insts = (0..).zip(module.code.insts.values()).filter(|(_, inst)| inst.flags.contains(flag));
    let globals = module.globals.iter().copied().filter(|&global| module.flags(global).contains(flag));
    insts.map(|(index, _)| Value::inst(index)).chain(globals).collect()
}

/// Everything that `edges` and `neighbours` lead to from `seeds`, seeds included.
fn reach(
    module: &Module,
    seeds: Vec<Value>,
    mut edges: Vec<(Value, Value)>,
    neighbours: impl Fn(Value, &mut Vec<Value>),
) -> Vec<Value> {
    edges.sort_unstable();
    let (mut work, mut reached, mut seen) = (seeds, Vec::new(), ValueMap::new(module, false));
    while let Some(value) = work.pop() {
        let is_variable = value.is_item() && module.op(value) == Op::Spv(S::Variable);
        if (value.is_inst() || is_variable) && !std::mem::replace(&mut seen[value], true) {
            reached.push(value);
            let from_value = &edges[edges.partition_point(|edge| edge.0 < value)..];
            work.extend(from_value.iter().take_while(|edge| edge.0 == value).map(|edge| edge.1));
            if value.is_inst() {
                neighbours(value, &mut work);
            }
        }
    }
    reached
}

/// The operands that flow into `inst` itself.
fn inputs(module: &Module, inst: Value) -> &[Value] {
    match (module.op(inst), module.operands(inst)) {
        (Op::Spv(S::Store), operands) => &operands[1..],
        (op, operands) if op.effect() <= Effect::Read || op == Op::Return => operands,
        _ => &[],
    }
}

fn is_local(module: &Module, pointer: Value) -> bool {
    matches!(module.as_pointer(module.ty(pointer)), Some((StorageClass::Function | StorageClass::Private, _)))
}

pub(super) fn spread_precise(module: &mut Module) {
    let seeds = flagged(module, Flags::PRECISE);
    if seeds.is_empty() {
        return;
    }
    let backwards = hidden_flow(module).into_iter().map(|(from, to)| (to, from)).collect();
    for value in reach(module, seeds, backwards, |inst, work| work.extend(inputs(module, inst))) {
        let op = module.op(value);
        if matches!(op, Op::Glsl(_)) || matches!(op, Op::Spv(op) if (S::SNegate..=S::Dot).contains(&op)) {
            module.add_flags(value, Flags::PRECISE);
        } else if value.is_inst() {
            module.code[value].flags.remove(Flags::PRECISE);
        }
    }
}

pub(super) fn spread_non_uniform(module: &mut Module) {
    let seeds = flagged(module, Flags::NON_UNIFORM);
    if seeds.is_empty() {
        return;
    }
    let is_resource = |value: Value| module.holds_resource(module.ty(value)) && !is_local(module, value);
    // What is read from a resource is a new value, which the user marks again if it is to be an index.
    let passes_on =
        |user: Value| is_resource(user) || !module.operands(user).iter().any(|&operand| is_resource(operand));
    let users = |inst: Value, work: &mut Vec<Value>| {
        work.extend(module.users(inst).filter(|&user| inputs(module, user).contains(&inst) && passes_on(user)));
    };
    let mut accesses = reach(module, seeds, hidden_flow(module), users);
    accesses.retain(|&value| value.is_inst() && is_resource(value));
    accesses.into_iter().for_each(|access| module.add_flags(access, Flags::NON_UNIFORM));
}
