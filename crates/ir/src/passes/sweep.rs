//! Removes what cannot affect the shader's results: instructions, phis, constructs, vector lanes, and local variables
//! that are never read, with their stores.
//!
//! Everything starts dead. Demand spreads from the instructions with effects to their operands, and from each live
//! instruction to the constructs around it and the jumps to those.

use std::iter::successors;

use rustc_hash::FxHashMap;
use spirv::{Op as S, StorageClass};

use super::writer::Values;
use super::{Level, Options};
use crate::types::Contents;
use crate::{Effect, Flags, Module, Op, Region, Value};

/// A set of lanes. Any live value that is not a vector has some bit set.
type Demand = u8;
const ALL: Demand = Demand::MAX;

pub(super) fn sweep(module: &mut Module, options: &Options) {
    let demand = vec![0; module.code.insts.len()];
    let mut liveness = Liveness { module, demand, phis: FxHashMap::default(), work: Vec::new() };
    for inst in module.code.all().filter(|&inst| module.parent(inst).is_some()) {
        if is_root(module, inst, options) {
            liveness.want(inst, ALL);
            while let Some(inst) = liveness.work.pop() {
                liveness.spread(inst);
            }
        }
    }
    let mut demand = liveness.demand;
    if !module.debug.is_empty() {
        settle_descriptions(module, &mut demand);
    }
    let mut regions: Vec<Region> = module.functions().map(|function| module.function(function).body).collect();
    while let Some(region) = regions.pop() {
        prune(module, region, &demand, &mut regions);
    }
}

#[inline]
fn is_root(module: &Module, inst: Value, options: &Options) -> bool {
    match module.op(inst) {
        Op::Spv(S::Store) => !is_local(module, module.root(module.operands(inst)[0])),
        // A debugger has nothing to show of a ray query, and an unused one would need its capability.
        Op::Spv(S::Variable) if options.level == Level::Legalize && options.keep_unused_locals => {
            let ty = module.pointee(inst);
            module.is_storable(ty) && !module.contents(ty).contains(Contents::PINNED)
        }
        Op::Spv(S::Load | S::ImageRead) => reads_shared_state(module, inst) && is_in_loop(module, inst),
        Op::Spv(S::Unreachable) | Op::Exit | Op::Continue | Op::Repeat => false,
        Op::Param => module.parent(inst).and_then(|region| module.owner(region)).is_none(),
        // Without exits, what follows is unreachable only as long as the loop stays.
        Op::Loop => module.users(inst).all(|jump| module.op(jump) != Op::Exit),
        // DXC keeps unused wave operations, and so the descriptors behind them, which a host may look for.
        op => matches!(op.effect(), Effect::Write | Effect::Terminator | Effect::Convergent),
    }
}

/// Whether `read` sees what other invocations write meanwhile. A loop that only waits for that has to stay.
fn reads_shared_state(module: &Module, read: Value) -> bool {
    let source = module.operands(read)[0];
    let root = module.root(module.defined_by(source, S::Load).map_or(source, |handle| handle[0]));
    let is_memory = || {
        !module.holds_resource(module.ty(read))
            && !matches!(module.as_pointer(module.ty(root)), Some((StorageClass::Input, _)))
    };
    module.flags(root).contains(Flags::VOLATILE) && is_memory()
}

fn is_in_loop(module: &Module, inst: Value) -> bool {
    successors(Some(inst), |&inst| module.owner(module.parent(inst)?)).any(|inst| module.op(inst) == Op::Loop)
}

struct Liveness<'m> {
    module: &'m Module,
    demand: Vec<Demand>,
    /// For a param or a result: its construct, the kind of jump that feeds it, and which one it is.
    phis: FxHashMap<Value, (Value, Op, usize)>,
    work: Vec<Value>,
}

impl Liveness<'_> {
    #[inline]
    fn want(&mut self, value: Value, lanes: Demand) {
        if value.is_inst() {
            let demand = &mut self.demand[value.payload() as usize];
            if lanes & !*demand != 0 {
                *demand |= lanes;
                self.work.push(value);
            }
        }
    }

    fn spread(&mut self, inst: Value) {
        let module = self.module;
        let (op, operands, lanes) = (module.op(inst), module.operands(inst), self.demand[inst.payload() as usize]);
        let owner = module.parent(inst).and_then(|region| module.owner(region));
        owner.into_iter().for_each(|owner| self.want(owner, ALL));
        match op {
            Op::Param | Op::Result => self.spread_phi(inst, lanes),
            Op::Exit | Op::Continue | Op::Repeat => {}
            Op::If | Op::Switch | Op::Loop | Op::Block => {
                module.users(inst).for_each(|jump| self.want(jump, ALL));
                operands.iter().take(usize::from(op != Op::Loop)).for_each(|&selector| self.want(selector, ALL));
            }
            Op::Spv(S::Variable) => self.want_stores(inst),
            _ => for_each_demand(module, inst, lanes, |position, lanes| self.want(operands[position], lanes)),
        }
    }

    /// Finds the places of `phi` and of those beside it.
    fn locate(&mut self, phi: Value) -> Option<(Value, Op, usize)> {
        let module = self.module;
        let region = module.parent(phi)?;
        let (construct, jump_op, first) = if module.op(phi) == Op::Result {
            let construct =
                successors(Some(phi), |&inst| module.prev(inst)).find(|&inst| module.op(inst) != Op::Result)?;
            (construct, Op::Exit, module.next(construct))
        } else {
            let owner = module.owner(region)?;
            (owner, if module.region(owner, 0) == region { Op::Repeat } else { Op::Continue }, module.first(region))
        };
        let siblings =
            successors(first, |&inst| module.next(inst)).take_while(|&inst| module.op(inst) == module.op(phi));
        self.phis.extend(siblings.enumerate().map(|(position, phi)| (phi, (construct, jump_op, position))));
        self.phis.get(&phi).copied()
    }

    fn spread_phi(&mut self, phi: Value, lanes: Demand) {
        let module = self.module;
        let Some((construct, jump_op, position)) = self.phis.get(&phi).copied().or_else(|| self.locate(phi)) else {
            return;
        };
        if jump_op == Op::Repeat {
            self.want(module.operands(construct)[position], lanes);
        }
        self.want(construct, ALL);
        for jump in module.users(construct).filter(|&jump| module.op(jump) == jump_op) {
            self.want(module.operands(jump)[position + 1], lanes);
        }
    }

    fn want_stores(&mut self, pointer: Value) {
        let module = self.module;
        for user in module.users(pointer) {
            match module.op(user) {
                Op::Spv(S::Store) => self.want(user, ALL),
                op if op.is_access_chain() => self.want_stores(user),
                _ => {}
            }
        }
    }
}

fn is_local(module: &Module, root: Value) -> bool {
    root.is_inst() && module.op(root) == Op::Spv(S::Variable)
}

/// Says which lanes of each operand `inst` needs to give the demanded `lanes` of its result.
#[inline]
fn for_each_demand(module: &Module, inst: Value, lanes: Demand, mut need: impl FnMut(usize, Demand)) {
    let width = |value: Value| module.lanes(module.ty(value)).1;
    let (op, operands, is_vector) = (module.op(inst), module.operands(inst), || width(inst) > 1);
    match (op, operands) {
        (Op::Spv(S::CompositeExtract), &[vector, lane]) if width(vector) > 1 => need(0, 1 << lane.payload()),
        (Op::Spv(S::CompositeInsert), &[_, _, lane]) if is_vector() => {
            let lane = 1 << lane.payload();
            need(0, if lanes & lane == 0 { 0 } else { ALL });
            need(1, lanes & !lane & low_bits(width(inst)));
        }
        (Op::Spv(S::VectorShuffle), [first, _, chosen @ ..]) => {
            let wanted = chosen.iter().enumerate().filter(|(lane, _)| lanes >> lane & 1 != 0);
            let both = wanted.filter_map(|(_, lane)| lane.small_literal()).fold(0, |both, lane| both | 1 << lane);
            need(0, both & low_bits(width(*first)));
            need(1, both >> width(*first));
        }
        (Op::Spv(S::CompositeConstruct), _) if is_vector() => {
            let mut rest = lanes;
            for (position, &part) in operands.iter().enumerate() {
                need(position, rest & low_bits(width(part)));
                rest >>= width(part);
            }
        }
        // Integer division is left out, since an undefined divisor may be zero.
        _ if lanes != ALL && is_vector() && op.is_lanewise() && op.effect() != Effect::Fetch => {
            operands
                .iter()
                .enumerate()
                .for_each(|(position, &operand)| need(position, if width(operand) > 1 { lanes } else { ALL }));
        }
        _ => (0..operands.len()).for_each(|position| need(position, ALL)),
    }
}

fn low_bits(count: u32) -> Demand {
    (1 << count) - 1
}

/// Keeps the [`Op::Describe`]s that are of use. One whose value is about to go says that the value is unknown.
fn settle_descriptions(module: &mut Module, demand: &mut [Demand]) {
    let regions: Vec<Region> = module.code.regions.iter().map(|(region, _)| region).collect();
    for region in regions {
        // A variable is described again where a jump arrives, and SPIR-V is shorter if nothing precedes the jump.
        let mut precedes_jump = false;
        let mut previous = module.last(region);
        while let Some(inst) = previous {
            previous = module.prev(inst);
            if module.op(inst) != Op::Describe {
                precedes_jump = module.op(inst).is_jump() || precedes_jump && demand[inst.payload() as usize] == 0;
            } else if let &[_, subject, ..] = module.operands(inst)
                && !precedes_jump
            {
                let is_lost = subject.is_inst() && !stays_whole(module, subject, demand[subject.payload() as usize]);
                if is_lost && is_local(module, subject) {
                    continue;
                } else if is_lost {
                    let unknown = module.undef(module.ty(subject));
                    module.set_operand(inst, 1, unknown);
                }
                demand[inst.payload() as usize] = ALL;
            }
        }
    }
}

/// Whether every lane of `inst` is still computed when only `lanes` are demanded.
fn stays_whole(module: &Module, inst: Value, lanes: Demand) -> bool {
    let (op, all) = (module.op(inst), low_bits(module.lanes(module.ty(inst)).1));
    let may_lose_lanes = op.is_lanewise()
        || matches!(
            op,
            Op::Param | Op::Result | Op::Spv(S::CompositeInsert | S::CompositeConstruct | S::VectorShuffle)
        );
    lanes != 0 && (all == 1 || lanes & all == all || !may_lose_lanes)
}

fn prune(module: &mut Module, region: Region, demand: &[Demand], regions: &mut Vec<Region>) {
    let is_live = |value: Value| !value.is_inst() || demand[value.payload() as usize] != 0;
    let mut next = module.first(region);
    while let Some(inst) = next {
        next = module.next(inst);
        let (op, lanes) = (module.op(inst), demand[inst.payload() as usize]);
        if lanes == 0 && next.is_some() {
            module.remove(inst);
        } else if op.is_construct() {
            prune_phis(module, inst, is_live);
            regions.extend(module.regions(inst));
        } else if let Op::Spv(S::CompositeInsert | S::CompositeConstruct | S::VectorShuffle) = op
            && (op == Op::Spv(S::CompositeInsert) || !module.operands(inst).iter().all(|&operand| is_live(operand)))
        {
            prune_lanes(module, inst, lanes);
        }
    }
}

/// Drops the operands that feed a construct's dead params and results.
fn prune_phis(module: &mut Module, construct: Value, is_live: impl Fn(Value) -> bool) {
    let is_loop = module.op(construct) == Op::Loop;
    if !is_loop && module.results(construct).all(&is_live) {
        return;
    }
    let params =
        |position| if is_loop { module.params(module.region(construct, position)).collect() } else { Values::new() };
    let (results, body, continuing): (Values, Values, Values) =
        (module.results(construct).collect(), params(0), params(1));
    if [&results, &body, &continuing].into_iter().flatten().all(|&phi| is_live(phi)) {
        return;
    }
    let feeders: Values = module.users(construct).chain(is_loop.then_some(construct)).collect();
    for feeder in feeders {
        let (phis, skipped) = match module.op(feeder) {
            Op::Exit => (&results, 1),
            Op::Continue => (&continuing, 1),
            Op::Repeat => (&body, 1),
            _ => (&body, 0),
        };
        let (target, inputs) = module.operands(feeder).split_at(skipped);
        let live_inputs = inputs.iter().zip(phis).filter(|&(_, &phi)| is_live(phi)).map(|(input, _)| input);
        let operands: Values = target.iter().chain(live_inputs).copied().collect();
        module.set_operands(feeder, &operands);
    }
}

/// Cuts a live instruction off from the operands that only feed its dead lanes.
fn prune_lanes(module: &mut Module, inst: Value, lanes: Demand) {
    let mut unneeded = 0u32;
    for_each_demand(module, inst, lanes, |position, lanes| unneeded |= if lanes == 0 { 1 << position } else { 0 });
    if module.op(inst) == Op::Spv(S::CompositeInsert) && unneeded & 1 != 0 {
        module.replace_uses(inst, module.operands(inst)[1]);
        return module.remove(inst);
    }
    for position in (0..4).filter(|position| unneeded >> position & 1 != 0) {
        let undefined = module.undef(module.ty(module.operands(inst)[position]));
        module.set_operand(inst, position, undefined);
    }
}
