//! Frames: the constructs and inlined calls that the cloner is inside, and the jumps to them.
//!
//! Calls, blocks, decided branches and unrolled loops are copied straight into the current region. Only if something
//! jumps out of one early does it need a construct, and then nested `If`s are tried before a `Block`:
//!
//! ```text
//! A; if c { B; return }; C; return   =>   A; if c { B } else { C }
//! ```

use std::iter::successors;
use std::ops::Range;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use spirv::Op as S;

use super::loops::{RealLoop, Unrolling};
use super::merge::{Join, Table, VALUES_PER_INST};
use super::{Cloner, Next};
use crate::passes::writer::{Sight, Values};
use crate::{Flags, Func, Location, Op, Region, Type, TypeKind, Value};

/// The most early exits that become nested `If`s; each one adds a level of nesting and a round of phis.
const MAX_NESTED_EXITS: usize = 8;

pub(super) struct Frame {
    pub kind: Kind,
    /// The source construct or call.
    pub source: Value,
    /// The new region in which the frame began.
    pub region: Region,
    /// Shadows up to this number were made before the frame.
    pub older_shadows: u32,
    pub edges: SmallVec<Edge, 2>,
}

pub(super) enum Kind {
    /// A real `If` or `Switch`, with the source region being copied.
    Branch {
        construct: Value,
        arm: Region,
    },
    /// A block or a decided branch.
    Inline,
    Call {
        callee: Func,
        outer_return: Option<usize>,
        outer_call: Location,
    },
    /// Around all of a source loop, however many of its iterations are peeled off.
    Unrolling(Unrolling),
    /// The body of a peeled iteration.
    Iteration,
    Loop(Box<RealLoop>),
    /// The body of a real loop.
    Body {
        construct: Value,
    },
}

/// A jump to a frame. Its instruction is a placeholder until the frame ends.
pub(super) struct Edge {
    pub jump: Value,
    /// In `records`: the jump's operands, and then the slots changed since the frame began.
    pub records: Range<usize>,
    pub operand_count: usize,
}

impl Cloner<'_> {
    pub(super) fn push_frame(&mut self, kind: Kind, source: Value) {
        if !matches!(kind, Kind::Iteration | Kind::Body { .. }) {
            self.bind(source, Value::literal(self.frames.len() as u32));
        }
        self.slots.begin_frame();
        let older_shadows = self.shadows.latest();
        self.frames.push(Frame { kind, source, region: self.out.region, older_shadows, edges: SmallVec::new() });
    }

    pub(super) fn begin_inline(&mut self, construct: Value, region: Region) -> Option<Value> {
        self.push_frame(Kind::Inline, construct);
        self.source.regions[region].first
    }

    pub(super) fn inline(&mut self, call: Value, callee: Func, arguments: &[Value]) -> Next {
        let (source, function) = (self.source, &self.functions[callee]);
        if self.active.insert(callee, ()).is_some() {
            return Err(self.error(format!("'{}' calls itself, and shaders cannot recurse", function.name)));
        }
        for (param, &argument) in self.params(function.body).zip(arguments) {
            self.bind(param, argument);
        }
        let is_last =
            source[call].next.is_some_and(|next| source[next].op == Op::Return && source.operands(next).is_empty());
        let outer_return = self.return_frame;
        if !(is_last && outer_return.is_none() && function.return_type == Type::VOID) {
            self.return_frame = Some(self.frames.len());
        }
        let outer_call = self.enter_call();
        self.push_frame(Kind::Call { callee, outer_return, outer_call }, call);
        Ok(source.regions[function.body].first)
    }

    pub(super) fn begin_branch(&mut self, branch: Value) -> Option<Value> {
        let (source, op) = (self.source, self.source[branch].op);
        let mut operands = self.lookup_all(source.operands(branch));
        if let Some(position) = self.decided_arm(op, &operands) {
            return self.begin_inline(branch, source.children(branch).nth(position).expect("an arm"));
        }
        let opposite = self.out.defined_by(operands[0], S::LogicalNot).map(|operands| operands[0]);
        operands[0] = opposite.unwrap_or(operands[0]);
        let construct = self.out.push(op, Type::VOID, &operands);
        let mut last = None;
        for _ in source.children(branch) {
            last = Some(self.out.add_region_after(construct, last));
        }
        let arm = source.children(branch).next().expect("an arm");
        self.push_frame(Kind::Branch { construct, arm }, branch);
        self.out.enter(self.out.region(construct, usize::from(opposite.is_some())));
        source.regions[arm].first
    }

    fn decided_arm(&self, op: Op, operands: &[Value]) -> Option<usize> {
        if op == Op::If {
            return self.out.as_constant(operands[0]).map(|condition| usize::from(condition == 0));
        }
        let (default, cases) = (operands[1], operands[2..].as_chunks::<2>().0);
        let arm = match self.out.as_constant(operands[0]) {
            Some(selector) => {
                cases.iter().find(|case| self.out.bits(case[0]) == selector).map_or(default, |case| case[1])
            }
            None if cases.is_empty() => default,
            None => return None,
        };
        Some(arm.payload() as usize)
    }

    /// Clones an `Exit`, a `Continue`, a `Repeat` or a `Return`.
    pub(super) fn leave(&mut self, jump: Value) -> Next {
        let mut operands = self.lookup_all(self.source.operands(jump));
        match (self.source[jump].op, self.return_frame) {
            (Op::Return, Some(frame)) => self.jump(frame, &operands),
            (Op::Return, None) => {
                self.copy(jump, &mut operands);
                Ok(None)
            }
            (Op::Repeat, _) => self.repeat(&operands[1..]),
            (op, _) => self.jump(operands[0].payload() as usize + usize::from(op == Op::Continue), &operands[1..]),
        }
    }

    pub(super) fn jump(&mut self, target: usize, values: &[Value]) -> Next {
        let frame = &self.frames[target];
        let is_real = matches!(frame.kind, Kind::Branch { .. } | Kind::Loop(_));
        if target + 1 == self.frames.len() && frame.edges.is_empty() && !is_real {
            self.slots.commit_frame();
            let frame = self.pop_frame();
            return self.resume(&frame, values);
        }
        let start = self.records.len();
        self.records.extend(values.iter().map(|&value| (0, value)));
        self.records.extend(self.slots.changed_in(target));
        self.spend((self.records.len() - start) / VALUES_PER_INST)?;
        let jump = self.out.push(Op::Exit, Type::VOID, &[]);
        self.frames[target].edges.push(Edge { jump, records: start..self.records.len(), operand_count: values.len() });
        Ok(None)
    }

    fn pop_frame(&mut self) -> Frame {
        let frame = self.frames.pop().expect("an open frame");
        if let Kind::Call { callee, outer_return, outer_call } = frame.kind {
            self.active.remove(callee);
            (self.return_frame, self.debug.call) = (outer_return, outer_call);
        }
        frame
    }

    /// Goes on with the source that follows a frame, given the values that its jumps carried.
    fn resume(&mut self, frame: &Frame, values: &[Value]) -> Next {
        let source = self.source;
        let mut next = match frame.kind {
            Kind::Loop(_) => return self.jump(self.frames.len() - 1, values),
            Kind::Call { .. } if !values.is_empty() => Some(frame.source),
            Kind::Iteration | Kind::Body { .. } => {
                source.children(frame.source).nth(1).and_then(|region| source.regions[region].first)
            }
            _ => source[frame.source].next,
        };
        for &value in values {
            let receiver = next.expect("a result or a param for each value");
            self.bind(receiver, value);
            next = source[receiver].next;
        }
        Ok(next)
    }

    /// Carries on after the source region being copied has ended.
    pub(super) fn end_region(&mut self) -> Next {
        self.slots.undo_frame();
        if let Some(first) = self.next_arm() {
            return Ok(Some(first));
        }
        let frame = self.pop_frame();
        self.locate(frame.source);
        self.out.flags = Flags::empty();
        let mut table = self.tabulate(&frame)?;
        match frame.kind {
            Kind::Branch { construct, .. } => self.end_construct(construct, &mut table),
            Kind::Loop(ref real) => {
                self.end_loop(real);
                self.end_construct(real.construct, &mut table);
            }
            _ => self.end_inline(&frame, &mut table),
        }
        match self.apply(&table) {
            Some(values) => self.resume(&frame, &values),
            None => Ok(None),
        }
    }

    fn next_arm(&mut self) -> Option<Value> {
        let Kind::Branch { construct, arm } = &mut self.frames.last_mut()?.kind else { return None };
        *arm = self.source.regions[*arm].sibling?;
        let current = self.out.region;
        let region = self.out.code.regions[current].sibling.unwrap_or_else(|| self.out.region(*construct, 0));
        self.out.set_sight(current, Sight::Nothing);
        self.out.enter(region);
        self.slots.begin_frame();
        self.source.regions[*arm].first
    }

    /// Leaves a real construct. The table is left with the one row that holds after it, or none if nothing gets there.
    fn end_construct(&mut self, construct: Value, table: &mut Table) {
        let region = self.out.parent(construct).expect("it is placed");
        self.out.set_sight(self.out.region, Sight::Nothing);
        self.out.enter(region);
        let is_arm_end = |jump: &Value| self.branch_ended_by(*jump) == Some(construct);
        match table.jumps[..] {
            [] => {
                self.out.push(S::Unreachable, Type::VOID, &[]);
            }
            // The only arm that goes on might as well follow the `If`, where its values stay in sight.
            [jump] if is_arm_end(&jump) => {
                let arm = self.out.parent(jump).expect("it is placed");
                self.out.detach(jump);
                let first = self.out.first(arm);
                self.out.move_tail(first, region);
                self.out.append(arm, jump);
                self.out.set_operands(jump, &[construct]);
            }
            [_, _] if table.jumps.iter().all(is_arm_end) => self.join_arms(construct, table, 0),
            _ => self.join(Join::Results(construct), table, 0..table.jumps.len()),
        }
    }

    /// The `If` that `jump` ends an arm of.
    fn branch_ended_by(&self, jump: Value) -> Option<Value> {
        self.out.owner(self.out.parent(jump)?).filter(|&owner| self.out.op(owner) == Op::If)
    }

    /// Joins rows `row` and `row + 1`, which end the arms of `branch`; by selects if that pays.
    fn join_arms(&mut self, branch: Value, table: &mut Table, row: usize) {
        if !self.should_flatten(branch, table, row) {
            return self.join(Join::Results(branch), table, row..row + 2);
        }
        let first_is_then = self.out.parent(table.jumps[row]) == Some(self.out.region(branch, 0));
        for position in 0..2 {
            let arm = self.out.region(branch, position);
            while let Some(inst) = self.out.first(arm).filter(|&inst| self.out.op(inst) != Op::Exit) {
                // What one arm assigns is not what the variable holds, and the select is described instead.
                if self.out.op(inst) == Op::Describe {
                    self.out.remove(inst);
                } else {
                    self.out.detach(inst);
                    self.out.insert_before(branch, inst);
                }
            }
        }
        let condition = self.out.operands(branch)[0];
        self.out.remove(branch);
        self.join(Join::Select { condition, first_is_then }, table, row..row + 2);
    }

    fn should_flatten(&self, branch: Value, table: &Table, row: usize) -> bool {
        let is_selectable = |(&a, &b): (&Value, &Value)| {
            let is_wide = |ty| self.out.is_aggregate(ty) || matches!(self.out.kind(ty), TypeKind::Matrix { .. });
            a == b || a.is_shadow() || b.is_shadow() || self.out.options.select_takes_scalar || !is_wide(self.out.ty(a))
        };
        self.out.optimizing()
            && self.out.has_trivial_arms(branch)
            && table.row(row).iter().zip(table.row(row + 1)).all(is_selectable)
    }

    /// Ends a frame that has no construct of its own yet.
    fn end_inline(&mut self, frame: &Frame, table: &mut Table) {
        if table.jumps.len() <= MAX_NESTED_EXITS {
            let mut row = 0;
            while row + 1 < table.jumps.len() {
                row = if self.nest_exits(table, row) { row.saturating_sub(1) } else { row + 1 };
            }
        }
        match (&table.jumps[..], &frame.kind) {
            ([], _) => {}
            (&[jump], _) if self.out.parent(jump) == Some(frame.region) => self.out.detach(jump),
            (_, &Kind::Body { construct }) => self.enter_continuing(construct, table),
            _ => self.wrap_in_block(frame.region, table),
        }
    }

    /// Makes the jumps of rows `row` and `row + 1` the ends of one `If`'s arms, with a single jump after it.
    fn nest_exits(&mut self, table: &mut Table, row: usize) -> bool {
        let (first, second) = (table.jumps[row], table.jumps[row + 1]);
        let Some(branch) = self.branch_ended_by(first) else { return false };
        let region = self.out.parent(branch).expect("it is placed");
        let other_arm = self.out.regions(branch).find(|&arm| Some(arm) != self.out.parent(first)).expect("two arms");
        let (other_end, after) = (self.out.last(other_arm).expect("a terminator"), self.out.next(branch));
        if other_end == second {
            self.out.detach(after.expect("an `Unreachable`"));
        } else if self.out.parent(second) == Some(region) && self.out.users(branch).eq([other_end]) {
            self.out.remove(other_end);
            self.out.move_tail(after, other_arm);
        } else {
            return false;
        }
        let jump = self.out.create(Op::Exit, Type::VOID, &[]);
        let is_current = region == self.out.region;
        if is_current {
            self.out.enter(region);
        } else {
            self.out.append(region, jump);
            self.out.before = Some(jump);
        }
        self.join_arms(branch, table, row);
        self.out.before = None;
        if is_current {
            self.out.append(region, jump);
        }
        table.jumps[row] = jump;
        true
    }

    /// Puts a `Block` around the code of `region` from its first early jump on.
    fn wrap_in_block(&mut self, region: Region, table: &mut Table) {
        let first = self.earliest_holder(region, &table.jumps);
        let block = self.out.create(Op::Block, Type::VOID, &[]);
        let location = self.out.location;
        self.out.set_location(block, location);
        self.out.insert_before(first, block);
        let inner = self.out.add_region(block);
        self.out.move_tail(Some(first), inner);
        self.out.enter(region);
        self.join(Join::Results(block), table, 0..table.jumps.len());
    }

    /// The first instruction of `region` that is or contains one of `jumps`. They are not in program order, because an
    /// arm may have been moved behind its `If`.
    fn earliest_holder(&self, region: Region, jumps: &[Value]) -> Value {
        let holder = |&jump: &Value| {
            let mut outwards = successors(Some(jump), |&inst| self.out.owner(self.out.parent(inst)?));
            outwards.find(|&inst| self.out.parent(inst) == Some(region)).expect("the jump is below the frame's region")
        };
        let mut holders: FxHashSet<Value> = jumps.iter().map(holder).collect();
        let mut backwards = successors(self.out.last(region), |&inst| self.out.prev(inst));
        backwards.find(|inst| holders.remove(inst) && holders.is_empty()).expect("the holders are in the region")
    }

    /// Sets the slots to a table's one row, and gives the operands in it; nothing if it has no row.
    fn apply(&mut self, table: &Table) -> Option<Values> {
        table.jumps.first()?;
        let (operands, values) = table.row(0).split_at(table.operand_count);
        table.slots.iter().zip(values).for_each(|(&slot, &value)| self.assign(slot, value));
        Some(Values::from(operands))
    }
}
