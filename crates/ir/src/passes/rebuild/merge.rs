//! Joins the values that several jumps carry: where they differ, the result is a phi or a select.
//!
//! Shadows are joined part by part, so a struct needs phis only for the members that differ, and a choice among the
//! elements of one resource array becomes a choice of the index.

use std::ops::Range;

use smallvec::SmallVec;
use spirv::Op as S;

use super::Cloner;
use super::control::Frame;
use super::shadow::Shape;
use super::slots::{Slot, UNKNOWN};
use crate::passes::Error;
use crate::passes::writer::Values;
use crate::{Op, Region, Type, TypeKind, Value};

/// How many values that jumps carry count as one instruction of growth. Exits times variables can be quadratic.
pub(super) const VALUES_PER_INST: usize = 8;
/// How many earlier phis of a join are searched for one with the same inputs.
const MAX_PHI_SEARCH: usize = 64;

/// What the jumps to a frame carry: a row for each, holding its operands and then the slots that any of them changed.
pub(super) struct Table {
    pub jumps: SmallVec<Value, 4>,
    pub operand_count: usize,
    pub slots: SmallVec<Slot, 8>,
    cells: SmallVec<Value, 16>,
    older_shadows: u32,
}

impl Table {
    fn width(&self) -> usize {
        self.operand_count + self.slots.len()
    }

    pub fn row(&self, row: usize) -> &[Value] {
        &self.cells[row * self.width()..][..self.width()]
    }
}

/// Where joined values go.
#[derive(Clone, Copy)]
pub(super) enum Join {
    /// Results of this construct.
    Results(Value),
    /// Params of this loop's continuing region.
    Params(Value, Region),
    /// Selects at the cursor, between two rows.
    Select { condition: Value, first_is_then: bool },
}

struct Joining<'t> {
    join: Join,
    jumps: &'t [Value],
    older_shadows: u32,
    phis: Values,
    /// For each phi, its input from each jump.
    inputs: SmallVec<Value, 16>,
}

impl Cloner<'_> {
    /// The table of a frame whose changes to slots have been undone.
    pub(super) fn tabulate(&mut self, frame: &Frame) -> Result<Table, Error> {
        let operand_count = frame.edges.first().map_or(0, |edge| edge.operand_count);
        let mut slots = SmallVec::<Slot, 8>::new();
        for &(slot, _) in frame.edges.iter().flat_map(|edge| &self.records[edge.records.clone()][operand_count..]) {
            let mark = &mut self.slots.data[slot as usize].mark;
            if *mark == 0 {
                slots.push(slot);
                *mark = slots.len() as u32;
            }
        }
        self.spend(frame.edges.len() * slots.len() / VALUES_PER_INST)?;
        let mut cells = SmallVec::new();
        for edge in &frame.edges {
            let (operands, changes) = self.records[edge.records.clone()].split_at(operand_count);
            cells.extend(operands.iter().map(|&(_, value)| value));
            let start = cells.len();
            cells.extend(slots.iter().map(|&slot| self.slots.get(slot).value));
            changes.iter().for_each(|&(slot, value)| cells[start + self.slots.get(slot).mark as usize - 1] = value);
        }
        slots.iter().for_each(|&slot| self.slots.data[slot as usize].mark = 0);
        let jumps = frame.edges.iter().map(|edge| edge.jump).collect();
        Ok(Table { jumps, operand_count, slots, cells, older_shadows: frame.older_shadows })
    }

    /// Replaces `rows` by the one row that holds where their jumps meet, and completes those jumps.
    pub(super) fn join(&mut self, join: Join, table: &mut Table, rows: Range<usize>) {
        let (width, jumps) = (table.width(), &table.jumps[rows.clone()]);
        let mut joining =
            Joining { join, jumps, older_shadows: table.older_shadows, phis: Values::new(), inputs: SmallVec::new() };
        for column in 0..width {
            let values: Values = rows.clone().map(|row| table.cells[row * width + column]).collect();
            let slot = column.checked_sub(table.operand_count).map(|position| table.slots[position]);
            let is_mirrored = slot.is_some_and(|slot| self.slots.get(slot).home.is_some());
            table.cells[rows.start * width + column] =
                if is_mirrored { UNKNOWN } else { self.join_values(&mut joining, values) };
        }
        if let Join::Results(target) | Join::Params(target, _) = join {
            for (row, &jump) in jumps.iter().enumerate() {
                let mut operands = Values::from(&[target]);
                operands.extend(joining.inputs.iter().copied().skip(row).step_by(jumps.len()));
                self.out.set_op(jump, if let Join::Results(_) = join { Op::Exit } else { Op::Continue });
                self.out.set_operands(jump, &operands);
            }
        }
        drop(joining);
        table.cells.drain((rows.start + 1) * width..rows.end * width);
        table.jumps.drain(rows.start + 1..rows.end);
    }

    /// A choice between two values of any kind.
    pub(super) fn select(&mut self, condition: Value, a: Value, b: Value) -> Value {
        if let Some(condition) = self.out.as_constant(condition) {
            return if condition == 0 { b } else { a };
        }
        let join = Join::Select { condition, first_is_then: true };
        let mut joining =
            Joining { join, jumps: &[], older_shadows: u32::MAX, phis: Values::new(), inputs: SmallVec::new() };
        self.join_values(&mut joining, Values::from(&[a, b]))
    }

    /// Looks through loop params that turned out never to change; see [`Cloner::retire_param`].
    pub(super) fn current(&self, mut value: Value) -> Value {
        while let Some(&[initial]) =
            self.out.defined_by(value, S::CopyObject).filter(|_| self.out.parent(value).is_none())
        {
            value = initial;
        }
        value
    }

    fn join_values(&mut self, joining: &mut Joining, mut values: Values) -> Value {
        values.iter_mut().for_each(|value| *value = self.current(*value));
        let mut defined = values.iter().copied().filter(|&value| !self.out.is_undef(value));
        let Some(first) = defined.next() else { return values[0] };
        let outlives = if first.is_shadow() { first.payload() <= joining.older_shadows } else { self.out.sees(first) };
        if outlives && defined.all(|value| value == first) {
            return first;
        }
        if let Some(&shadow) = values.iter().find(|value| value.is_shadow()) {
            let ty = self.shadows.ty(shadow);
            if self.has_one_shape(shadow, &values) {
                return self.join_parts(joining, shadow, &values);
            }
            if matches!(self.shadows.shape(shadow), Some(Shape::Aggregate | Shape::Handle)) && self.out.is_aggregate(ty)
            {
                return self.join_members(joining, ty, &values);
            }
            values = self.at_jumps(joining, &values, Self::materialize);
        }
        self.join_real(joining, &values)
    }

    /// Applies `action` to each value at the place of its jump.
    fn at_jumps(&mut self, joining: &Joining, values: &[Value], action: impl Fn(&mut Self, Value) -> Value) -> Values {
        let cursor = self.out.before;
        let apply = |(row, &value)| {
            if !matches!(joining.join, Join::Select { .. }) {
                self.out.before = Some(joining.jumps[row]);
            }
            action(self, value)
        };
        let results = values.iter().enumerate().map(apply).collect();
        self.out.before = cursor;
        results
    }

    fn join_members(&mut self, joining: &mut Joining, ty: Type, values: &[Value]) -> Value {
        let mut members = Values::new();
        for index in 0..self.out.part_count(ty).expect("an aggregate") {
            let column = self.at_jumps(joining, values, |this, value| {
                let value = this.current(value);
                this.part(value, index)
            });
            members.push(self.join_values(joining, column));
        }
        self.shadows.add(Shape::Aggregate, ty, &members)
    }

    /// Whether all defined `values` are the same kind of resource as `model`, and differ only where a phi may stand.
    fn has_one_shape(&self, model: Value, values: &[Value]) -> bool {
        let (shape, parts) = (self.shadows.shape(model), self.shadows.parts(model));
        let matches = |&value: &Value| {
            if self.shadows.shape(value) != shape || self.shadows.ty(value) != self.shadows.ty(model) {
                return self.out.is_undef(value);
            }
            match (shape, parts, self.shadows.parts(value)) {
                (Some(Shape::Aggregate), ..) => false,
                (Some(Shape::SampledImage), ..) => true,
                (
                    Some(Shape::Chain | Shape::Handle),
                    [root, index, rest @ ..],
                    [other_root, other_index, other_rest @ ..],
                ) if index != other_index => {
                    let is_array = !matches!(self.out.kind(self.out.pointee(*root)), TypeKind::Struct(_));
                    let width = |index: &Value| self.out.bit_width(self.out.ty(*index));
                    root == other_root && rest == other_rest && is_array && width(index) == width(other_index)
                }
                (.., other_parts) => parts == other_parts,
            }
        };
        values.iter().all(matches)
    }

    fn join_parts(&mut self, joining: &mut Joining, model: Value, values: &[Value]) -> Value {
        let mut parts = Values::from(self.shadows.parts(model));
        for (position, part) in parts.iter_mut().enumerate() {
            let ty = self.type_of(*part);
            let column = self.at_jumps(joining, values, |this, value| match value.is_shadow() {
                false => this.out.undef(ty),
                true => match this.current(this.shadows.parts(value)[position]) {
                    index if this.type_of(index) != ty => this.out.emit(S::Bitcast, ty, &[index]),
                    part => part,
                },
            });
            *part = self.join_values(joining, column);
        }
        self.shadows.add(self.shadows.shape(model).expect("a shadow"), self.shadows.ty(model), &parts)
    }

    fn join_real(&mut self, joining: &mut Joining, values: &[Value]) -> Value {
        let mut earlier = joining.inputs.chunks_exact(values.len()).zip(&joining.phis).rev().take(MAX_PHI_SEARCH);
        if let Some((_, &phi)) = earlier.find(|(inputs, _)| *inputs == values) {
            return phi;
        }
        let op = match joining.join {
            Join::Select { condition, first_is_then } => {
                return self.out.select(
                    condition,
                    values[usize::from(!first_is_then)],
                    values[usize::from(first_is_then)],
                );
            }
            Join::Results(_) => Op::Result,
            Join::Params(..) => Op::Param,
        };
        let (ty, location) = (self.out.ty(values[0]), self.out.location);
        let phi = self.out.create(op, ty, &[]);
        self.out.set_location(phi, location);
        match joining.join {
            Join::Results(construct) => self.out.insert_after(joining.phis.last().copied().unwrap_or(construct), phi),
            Join::Params(_, region) => self.out.append(region, phi),
            Join::Select { .. } => unreachable!("returned above"),
        }
        joining.phis.push(phi);
        joining.inputs.extend(values);
        phi
    }
}
