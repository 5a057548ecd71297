//! Loops: unrolled by peeling one iteration after another while the exit test is decided, or else kept, with a param
//! for each part of each variable that they may write.
//!
//! Peeling is always correct, so the guess whether to peel need not be.

use la_arena::ArenaMap;
use smallvec::SmallVec;
use spirv::Op as S;

use super::control::Kind;
use super::merge::{Join, Table};
use super::shadow::{MAX_SPLIT_PARTS, Shape};
use super::slots::{Slot, UNKNOWN};
use super::{Cloner, Next, UNMAPPED};
use crate::module::index;
use crate::passes::MAX_UNROLLED_ITERATIONS;
use crate::passes::writer::{Sight, Values, fold};
use crate::{Effect, Flags, Func, Op, Region, Type, Value};

/// How many instructions a look at an exit test may evaluate.
const MAX_PEEKED: usize = 32;

pub(super) struct Unrolling {
    /// The condition of the source loop's first exit test, and its value that leaves the loop.
    test: Option<(Value, bool)>,
    iterations: u32,
    /// What the test read last time. If that does not change, peeling would never end.
    last_inputs: Values,
}

pub(super) struct RealLoop {
    pub construct: Value,
    /// The slots that are carried by params, after the source loop's own params.
    slots: SmallVec<Slot, 8>,
    /// The params' values in the next iteration, once a `Repeat` has been reached.
    next: Option<Values>,
}

impl Cloner<'_> {
    pub(super) fn begin_loop(&mut self, source_loop: Value) -> Next {
        let test = if self.out.optimizing() { self.exit_test(source_loop) } else { None };
        self.push_frame(Kind::Unrolling(Unrolling { test, iterations: 0, last_inputs: Values::new() }), source_loop);
        self.repeat(&self.lookup_all(self.source.operands(source_loop)))
    }

    fn body(&self, source_loop: Value) -> Region {
        self.source.children(source_loop).next().expect("a body")
    }

    fn exit_test(&self, source_loop: Value) -> Option<(Value, bool)> {
        let source = self.source;
        let exits = |arm: Region| {
            source.regions[arm]
                .last
                .is_some_and(|last| source[last].op == Op::Exit && source.operands(last)[0] == source_loop)
        };
        let mut branches = source.insts(self.body(source_loop)).filter(|&inst| source[inst].op == Op::If);
        branches.find_map(|branch| {
            let condition = Some(source.operands(branch)[0]).filter(|condition| condition.is_inst())?;
            Some((condition, source.children(branch).position(exits)? == 0))
        })
    }

    /// Goes on to the next iteration of the innermost loop, whose params get `values`.
    pub(super) fn repeat(&mut self, values: &[Value]) -> Next {
        let frame = self.frames.last().expect("a loop's frame");
        let source_loop = frame.source;
        if let Kind::Loop(real) = &frame.kind {
            let slots = real.slots.clone();
            let leaves = self.carried_leaves(values, &slots);
            if let Some(Kind::Loop(real)) = self.frames.last_mut().map(|frame| &mut frame.kind) {
                real.next = Some(leaves);
            }
            return Ok(None);
        }
        let body = self.body(source_loop);
        self.locate(source_loop);
        self.out.flags = Flags::empty();
        self.params(body).zip(values).for_each(|(param, &value)| self.bind(param, value));
        if self.should_peel(source_loop)? {
            self.push_frame(Kind::Iteration, source_loop);
        } else {
            self.begin_real_loop(source_loop, values);
        }
        Ok(self.source.regions[body].first)
    }

    fn unrolling(&mut self) -> &mut Unrolling {
        match self.frames.last_mut().map(|frame| &mut frame.kind) {
            Some(Kind::Unrolling(unrolling)) => unrolling,
            _ => unreachable!("between iterations, a loop's own frame is the innermost"),
        }
    }

    fn should_peel(&mut self, source_loop: Value) -> Result<bool, super::Error> {
        let Some((condition, exits_on)) = self.unrolling().test else { return Ok(false) };
        let mut inputs = Values::new();
        let Some(exits) = self.peek_test(condition, exits_on, source_loop, &mut inputs, &mut { MAX_PEEKED }) else {
            return Ok(false);
        };
        let wanted = self.source[source_loop].flags.contains(Flags::UNROLL);
        let state = self.unrolling();
        let is_stuck = state.iterations > 0 && state.last_inputs == inputs;
        if is_stuck || !(wanted || exits && state.iterations == 0) {
            return Ok(false);
        }
        (state.iterations, state.last_inputs) = (state.iterations + 1, inputs);
        if state.iterations > MAX_UNROLLED_ITERATIONS + 1 {
            return Err(self
                .error(format!("this loop is too long to unroll: it runs more than {MAX_UNROLLED_ITERATIONS} times")));
        }

        Ok(true)
    }

    /// Whether the loop is sure to end now; nothing if that cannot be known. In `i < 4 && !found`, one side will do.
    fn peek_test(
        &mut self,
        test: Value,
        exits_on: bool,
        source_loop: Value,
        inputs: &mut Values,
        budget: &mut usize,
    ) -> Option<bool> {
        let either_exits = Op::Spv(if exits_on { S::LogicalOr } else { S::LogicalAnd });
        if self.is_computed_in(test, source_loop) && self.source[test].op == either_exits {
            *budget = budget.checked_sub(1)?;
            let sides = self.source.operands(test).iter();
            return sides.map(|&side| self.peek_test(side, exits_on, source_loop, inputs, budget)).max()?;
        }
        let read = inputs.len();
        let outcome = self.peek(test, source_loop, inputs, budget).and_then(|outcome| self.out.as_constant(outcome));
        inputs.truncate(if outcome.is_some() { inputs.len() } else { read });
        Some(outcome? == exits_on.into())
    }

    /// The constant that a source value in a loop's body would have, if variables kept their present values.
    fn peek(&mut self, value: Value, source_loop: Value, inputs: &mut Values, budget: &mut usize) -> Option<Value> {
        *budget = budget.checked_sub(1)?;
        let source = self.source;
        let known = if !self.is_computed_in(value, source_loop) {
            self.lookup(value)
        } else if source[value].op == Op::Spv(S::Load) {
            self.peek_load(source.operands(value)[0], source_loop)?
        } else {
            let operands =
                source.operands(value).iter().map(|&operand| self.peek(operand, source_loop, inputs, budget));
            return match (source[value].op, &operands.collect::<Option<Values>>()?[..]) {
                (Op::Spv(S::CompositeExtract), &[whole, index]) => Some(self.out.extract(whole, index.payload())),
                (op, operands) => fold(&mut self.out, op, source[value].ty, operands),
            };
        };
        inputs.push(known);
        (self.out.is_constant(known) || known.small_literal().is_some()).then_some(known)
    }

    fn is_computed_in(&self, value: Value, source_loop: Value) -> bool {
        value.is_inst()
            && self.source[value].op != Op::Param
            && index(self.source[value].parent) == self.body(source_loop)
    }

    fn peek_load(&mut self, pointer: Value, source_loop: Value) -> Option<Value> {
        if self.is_computed_in(pointer, source_loop) {
            let (op, operands) = (self.source[pointer].op, self.source.operands(pointer));
            let whole = op.is_access_chain().then(|| self.peek_load(operands[0], source_loop))??;
            return operands[1..].iter().try_fold(whole, |whole, &index| {
                let count = self.out.part_count(self.type_of(whole))?;
                let index = self.out.as_constant(index).filter(|&index| index < count.into())?;
                (!whole.is_inst()).then(|| self.part(whole, index as u32))
            });
        }
        let pointer = self.lookup(pointer);
        self.points_to_slots(pointer).then(|| self.load(pointer, &[]))
    }

    fn begin_real_loop(&mut self, source_loop: Value, values: &[Value]) {
        let mut slots = self.written_slots(source_loop);
        slots.retain(|&slot| {
            let is_mirrored = self.slots.get(slot).home.is_some();
            if is_mirrored {
                self.slots.set(slot, UNKNOWN);
            }
            !is_mirrored
        });
        let initial = self.carried_leaves(values, &slots);
        self.out.flags = self.source[source_loop].flags;
        let construct = self.out.push(Op::Loop, Type::VOID, &initial);
        self.out.flags = Flags::empty();
        let body = self.out.add_region(construct);
        self.push_frame(Kind::Loop(Box::new(RealLoop { construct, slots: slots.clone(), next: None })), source_loop);
        self.out.enter(body);
        self.out.clobber_memory();
        let mut leaves = initial.into_iter();
        for (param, &value) in self.params(self.body(source_loop)).zip(values) {
            let carried = self.params_like(value, &mut leaves);
            self.bind(param, carried);
        }
        let carried: Values =
            slots.iter().map(|&slot| self.params_like(self.slots.get(slot).value, &mut leaves)).collect();
        slots.into_iter().zip(carried).for_each(|(slot, value)| self.assign(slot, value));
        self.push_frame(Kind::Body { construct }, source_loop);
    }

    /// The type of `value`, if loops carry its parts separately.
    fn split_type(&self, value: Value) -> Option<Type> {
        let is_pointer = matches!(self.shadows.shape(value), Some(Shape::Chain | Shape::Slot(_) | Shape::Group));
        Some(self.type_of(value)).filter(|&ty| !is_pointer && self.splits(ty))
    }

    fn splits(&self, ty: Type) -> bool {
        self.out.is_aggregate(ty) && (self.out.weight(ty) <= MAX_SPLIT_PARTS || self.out.holds_resource(ty))
    }

    fn carried_leaves(&mut self, values: &[Value], slots: &[Slot]) -> Values {
        let mut leaves = Values::new();
        values.iter().for_each(|&value| self.flatten(value, &mut leaves));
        slots.iter().for_each(|&slot| self.flatten(self.slots.get(slot).value, &mut leaves));
        leaves
    }

    fn flatten(&mut self, value: Value, leaves: &mut Values) {
        let Some(ty) = self.split_type(value) else { return leaves.push(self.materialize(value)) };
        for index in 0..self.out.part_count(ty).unwrap_or(0) {
            let part = self.part(value, index);
            self.flatten(part, leaves);
        }
    }

    /// A value of the same type as `value`, made of a new param for each of the `leaves` that it was flattened to.
    fn params_like(&mut self, value: Value, leaves: &mut impl Iterator<Item = Value>) -> Value {
        self.params_of(self.split_type(value), leaves)
    }

    fn params_of(&mut self, split: Option<Type>, leaves: &mut impl Iterator<Item = Value>) -> Value {
        let Some(ty) = split else {
            let ty = self.out.ty(leaves.next().expect("a leaf for each param"));
            return self.out.push(Op::Param, ty, &[]);
        };
        let count = self.out.part_count(ty).unwrap_or(0);
        let part =
            |index| self.params_of(Some(self.out.part_type(ty, index)).filter(|&part| self.splits(part)), leaves);
        let parts: Values = (0..count).map(part).collect();
        self.shadows.add(Shape::Aggregate, ty, &parts)
    }

    /// The slots from outside a source loop that it, or anything it calls, may write.
    fn written_slots(&mut self, source_loop: Value) -> SmallVec<Slot, 8> {
        let source = self.source;
        let mut slots = SmallVec::new();
        let mut visited = ArenaMap::<Func, ()>::default();
        // Each region comes with whether it is the loop's own, rather than a callee's, where only globals matter.
        let mut regions: SmallVec<(Region, bool), 16> =
            source.children(source_loop).map(|region| (region, true)).collect();
        while let Some((region, is_own)) = regions.pop() {
            for inst in source.insts(region) {
                let (op, operands) = (source[inst].op, source.operands(inst));
                let pointers = match op {
                    Op::Spv(S::Store) => &operands[..1],
                    Op::Spv(S::Variable) if is_own => {
                        self.bind(inst, UNMAPPED);
                        continue;
                    }
                    _ if op.is_construct() => {
                        regions.extend(source.children(inst).map(|region| (region, is_own)));
                        continue;
                    }
                    _ if op.effect() == Effect::Write => operands,
                    _ => continue,
                };
                if op == Op::Call
                    && !self.localized.is_empty()
                    && visited.insert(index(operands[0].payload()), ()).is_none()
                {
                    regions.push((self.functions[index(operands[0].payload())].body, false));
                }
                for root in pointers.iter().map(|&pointer| source.root(pointer)) {
                    if root.is_item()
                        || is_own && root.is_inst() && matches!(source[root].op, Op::Param | Op::Spv(S::Variable))
                    {
                        self.collect_slots(self.lookup(root), &mut slots);
                    }
                }
            }
        }
        slots.iter().for_each(|&slot| self.slots.data[slot as usize].mark = 0);
        slots
    }

    fn collect_slots(&mut self, pointer: Value, slots: &mut SmallVec<Slot, 8>) {
        match self.shadows.shape(pointer) {
            Some(Shape::Slot(slot)) if self.slots.get(slot).mark == 0 => {
                self.slots.data[slot as usize].mark = 1;
                slots.push(slot);
            }
            Some(Shape::Group) => {
                for position in 0..self.shadows.parts(pointer).len() {
                    self.collect_slots(self.shadows.parts(pointer)[position], slots);
                }
            }
            _ => {}
        }
    }

    /// Gives a real loop its continuing region, which the jumps of `table` go to.
    pub(super) fn enter_continuing(&mut self, construct: Value, table: &mut Table) {
        let continuing = self.out.add_region(construct);
        self.out.set_sight(self.out.region, Sight::Params);
        self.out.enter(continuing);
        self.join(Join::Params(construct, continuing), table, 0..table.jumps.len());
    }

    /// Completes a real loop, but for its exits. One that never repeats becomes a `Block`.
    pub(super) fn end_loop(&mut self, real: &RealLoop) {
        let (construct, body) = (real.construct, self.out.region(real.construct, 0));
        let params: Values = self.out.params(body).collect();
        let (mut initial, mut next) = (Values::new(), Values::from(&[construct]));
        for (position, &param) in params.iter().enumerate() {
            let first = self.out.operands(construct)[position];
            match real.next.as_ref().map(|next| self.current(next[position])) {
                Some(later) if later != param && later != first && !self.out.is_undef(later) => {
                    initial.push(first);
                    next.push(later);
                }
                _ => self.retire_param(param, first),
            }
        }
        next.iter_mut().for_each(|later| *later = self.current(*later));
        self.out.set_operands(construct, &initial);
        match (real.next.is_some(), self.out.region == body) {
            (true, true) => self.repeat_from_body(construct, next),
            (true, false) => drop(self.out.push(Op::Repeat, Type::VOID, &next)),
            (false, true) => self.out.set_op(construct, Op::Block),
            (false, false) => {}
        }
        self.out.set_sight(body, Sight::Nothing);
    }

    /// Ends a body that the source's continuing code was copied into, so that the new continuing only passes values on.
    fn repeat_from_body(&mut self, construct: Value, mut next: Values) {
        let (body, continuing) = (self.out.region, self.out.add_region(construct));
        let mut passed = Values::from(&[construct]);
        self.out.enter(continuing);
        self.out.set_sight(body, Sight::Params);
        for value in &mut next[1..] {
            if !self.out.sees(*value) {
                passed.push(*value);
                *value = self.out.push(Op::Param, self.out.ty(*value), &[]);
            }
        }
        self.out.push(Op::Repeat, Type::VOID, &next);
        let jump = self.out.create(Op::Continue, Type::VOID, &passed);
        self.out.append(body, jump);
    }

    /// Replaces a param that never changes. It stays behind as a detached copy of `value`, for the shadows and the
    /// jump records that still name it.
    fn retire_param(&mut self, param: Value, value: Value) {
        self.out.replace_uses(param, value);
        self.out.detach(param);
        self.out.set_op(param, S::CopyObject);
        self.out.set_operands(param, &[value]);
    }
}
