//! Combines extracts, inserts, constructs and shuffles.
//!
//! A vector made by moving lanes about is traced lane by lane to where each came from, and is then made from those
//! origins by one instruction, if one will do. The steps in between usually die.

use smallvec::SmallVec;
use spirv::Op as S;

use super::{Values, Writer};
use crate::{GlslOp, Op, Type, TypeKind, Value};

/// How many instructions a trace looks through: enough for a 4x4 matrix that is written element by element.
const MAX_TRACE: usize = 16;

/// Where a lane comes from. At least one field is set, unless the lane is undefined.
#[derive(Clone, Copy, Default)]
struct Origin {
    /// A scalar that already holds it.
    scalar: Option<Value>,
    /// The earliest vector that holds it, and its position there.
    vector: Option<(Value, u32)>,
}

impl Origin {
    fn is_undefined(self) -> bool {
        self.scalar.is_none() && self.vector.is_none()
    }
}

type Origins = SmallVec<Origin, 4>;

impl Writer<'_> {
    pub(super) fn simplify_composite(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        let Op::Spv(op) = op else { return None };
        match (op, operands) {
            (S::CompositeExtract, [composite, path @ ..]) => self.simplify_extract(ty, *composite, path),
            (S::VectorExtractDynamic, &[vector, index]) => Some(self.extract(vector, self.lane_index(vector, index)?)),
            (S::VectorInsertDynamic, &[vector, part, index]) => {
                Some(self.insert(vector, self.lane_index(vector, index)?, part))
            }
            (S::CompositeConstruct | S::CompositeInsert | S::VectorShuffle, _) if self.lanes(ty).1 > 1 => {
                self.simplify_vector(op, ty, operands)
            }
            (S::CopyLogical, &[value]) if self.ty(value) == ty => Some(value),
            (S::CopyLogical, &[value]) => self.simplify_relayout(ty, value),
            (S::CompositeConstruct, parts) => self.simplify_construct(ty, parts),
            (S::CompositeInsert, [part, matrix, path @ ..]) => self.simplify_matrix_insert(*part, *matrix, path),
            _ => None,
        }
    }

    fn lane_index(&self, vector: Value, index: Value) -> Option<u32> {
        u32::try_from(self.as_constant(index)?).ok().filter(|&lane| lane < self.lanes(self.ty(vector)).1)
    }

    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        let ty = self.part_type(self.ty(composite), index);
        self.emit(S::CompositeExtract, ty, &[composite, Value::literal(index)])
    }

    pub fn insert(&mut self, composite: Value, index: u32, part: Value) -> Value {
        self.emit(S::CompositeInsert, self.ty(composite), &[part, composite, Value::literal(index)])
    }

    /// `scalar` in every lane of `ty`, which may be a scalar type too.
    pub fn splat(&mut self, ty: Type, scalar: Value) -> Value {
        match self.lanes(ty).1 {
            1 => scalar,
            count => self.emit(S::CompositeConstruct, ty, &Values::from_elem(scalar, count as usize)),
        }
    }

    /// The scalar in all lanes of `vector`, if one is at hand.
    pub(super) fn splatted(&self, vector: Value) -> Option<Value> {
        match (self.op(vector), self.operands(vector)) {
            (Op::Spv(S::CompositeConstruct | S::ConstantComposite), [first, rest @ ..]) => {
                (rest.iter().all(|part| part == first) && self.part_count(self.ty(*first)).is_none()).then_some(*first)
            }
            _ => None,
        }
    }

    fn simplify_extract(&mut self, ty: Type, composite: Value, path: &[Value]) -> Option<Value> {
        let Some((index, rest)) = path.split_first() else { return Some(composite) };
        let mut operands = Values::new();
        match self.op(composite) {
            Op::Spv(S::Undef) => return Some(self.undef(ty)),
            Op::Spv(S::ConstantNull) => return Some(self.zero(ty)),
            _ if self.lanes(self.ty(composite)).1 > 1 => {
                return match self.trace(composite, index.payload()) {
                    Origin { scalar: Some(scalar), .. } => Some(scalar),
                    Origin { vector: Some((vector, lane)), .. } if vector != composite => {
                        Some(self.extract(vector, lane))
                    }
                    Origin { vector: Some((_, 0)), .. } if self.op(composite) == Op::Glsl(GlslOp::UnpackHalf2x16) => {
                        self.simplify_first_half(composite)
                    }
                    Origin { vector: Some((_, lane)), .. } => {
                        self.lane_of_offset(ty, composite, lane).or_else(|| self.extend_extract(ty, composite, path))
                    }
                    _ => Some(self.undef(ty)),
                };
            }
            Op::Spv(S::ConstantComposite | S::CompositeConstruct) => {
                operands.push(self.operands(composite)[index.payload() as usize]);
                operands.extend(rest);
            }
            Op::Spv(S::CopyLogical) => {
                operands.push(self.operands(composite)[0]);
                operands.extend(path);
                let part = self.emit(S::CompositeExtract, self.extracted_type(&operands), &operands);
                return Some(self.relayout(ty, part));
            }
            Op::Spv(S::CompositeInsert) => {
                let &[part, base, ref written @ ..] = self.operands(composite) else { return None };
                let (from, path) = match path.strip_prefix(written) {
                    Some(inside) => (part, inside),
                    None if written.starts_with(path) => return None,
                    None => (base, path),
                };
                operands.push(from);
                operands.extend(path);
            }
            _ => return self.extend_extract(ty, composite, path),
        }
        Some(if operands.len() == 1 { operands[0] } else { self.emit(S::CompositeExtract, ty, &operands) })
    }

    fn extracted_type(&self, operands: &[Value]) -> Type {
        operands[1..].iter().fold(self.ty(operands[0]), |ty, index| self.part_type(ty, index.payload()))
    }

    /// `value` as a `ty`, which differs from its type at most in layout.
    pub fn relayout(&mut self, ty: Type, value: Value) -> Value {
        if self.ty(value) == ty { value } else { self.emit(S::CopyLogical, ty, &[value]) }
    }

    fn simplify_relayout(&mut self, ty: Type, value: Value) -> Option<Value> {
        match self.op(value) {
            Op::Spv(S::CopyLogical) => Some(self.relayout(ty, self.operands(value)[0])),
            Op::Spv(S::Undef) => Some(self.undef(ty)),
            Op::Spv(S::ConstantNull) => Some(self.zero(ty)),
            Op::Spv(S::ConstantComposite | S::CompositeConstruct) => {
                let mut parts = Values::from(self.operands(value));
                (0..).zip(&mut parts).for_each(|(index, part)| *part = self.relayout(self.part_type(ty, index), *part));
                Some(self.emit(S::CompositeConstruct, ty, &parts))
            }
            _ => None,
        }
    }

    /// An extract of an extract is one with a longer path.
    fn extend_extract(&mut self, ty: Type, composite: Value, path: &[Value]) -> Option<Value> {
        let mut operands = Values::from(self.defined_by(composite, S::CompositeExtract)?);
        operands.extend(path);
        Some(self.emit(S::CompositeExtract, ty, &operands))
    }

    /// A matrix whose columns are at hand is made anew from them.
    fn simplify_matrix_insert(&mut self, part: Value, matrix: Value, path: &[Value]) -> Option<Value> {
        let ty = self.ty(matrix);
        let TypeKind::Matrix { count, .. } = *self.kind(ty) else { return None };
        if !matches!(self.op(matrix), Op::Spv(S::Undef | S::ConstantComposite | S::CompositeConstruct)) {
            return None;
        }
        let mut columns: Values = (0..count).map(|column| self.extract(matrix, column)).collect();
        let column = &mut columns[path[0].payload() as usize];
        *column = path.get(1).map_or(part, |lane| self.insert(*column, lane.payload(), part));
        Some(self.emit(S::CompositeConstruct, ty, &columns))
    }

    /// A matrix, an array or a struct that is constant, or is another one with at most one part changed.
    fn simplify_construct(&mut self, ty: Type, parts: &[Value]) -> Option<Value> {
        if let Some(constant) = self.constant_of(ty, parts) {
            return Some(constant);
        }
        let whole = |position: usize| match self.defined_by(parts[position], S::CompositeExtract)? {
            [whole @ .., last] if last.payload() as usize == position => Some(whole),
            _ => None,
        };
        let source = Values::from((0..parts.len().min(2)).find_map(whole)?);
        let changed: SmallVec<usize, 2> = (0..parts.len()).filter(|&i| whole(i) != Some(&source)).take(2).collect();
        if self.extracted_type(&source) != ty || changed.len() > 1 {
            return None;
        }
        let whole = self.emit(S::CompositeExtract, ty, &source);
        Some(changed.first().map_or(whole, |&position| self.insert(whole, position as u32, parts[position])))
    }

    /// The constant with these parts. Undefined parts become zeros, unless all are undefined.
    fn constant_of(&mut self, ty: Type, parts: &[Value]) -> Option<Value> {
        if !parts.iter().all(|&part| self.is_constant(part) || self.is_undef(part)) {
            return None;
        }
        if !parts.is_empty() && parts.iter().all(|&part| self.is_undef(part)) {
            return Some(self.undef(ty));
        }
        let parts: Values = parts.iter().map(|&part| self.defined_or_zero(part)).collect();
        Some(self.const_composite(ty, &parts))
    }

    fn defined_or_zero(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        if self.is_undef(value) { self.zero(ty) } else { value }
    }

    /// One step of a trace: the operand of a lane-moving instruction that gives `lane`, and its lane there.
    fn lane_source(&self, op: S, operands: &[Value], mut lane: u32) -> Option<(Value, u32)> {
        let parts = match (op, operands) {
            (S::CompositeInsert, &[part, _, index]) if index.payload() == lane => return Some((part, 0)),
            (S::CompositeInsert, &[_, vector, _]) => return Some((vector, lane)),
            (S::CompositeConstruct | S::ConstantComposite, parts) => parts,
            (S::VectorShuffle, _) => {
                lane = operands[2 + lane as usize].small_literal()?;
                &operands[..2]
            }
            _ => return None,
        };
        for &part in parts {
            match lane.checked_sub(self.lanes(self.ty(part)).1) {
                Some(later) => lane = later,
                None => return Some((part, lane)),
            }
        }
        None
    }

    fn trace(&self, mut value: Value, mut lane: u32) -> Origin {
        let mut origin = Origin::default();
        for _ in 0..MAX_TRACE {
            let op = self.op(value);
            if op == Op::Spv(S::Undef) {
                return Origin::default();
            }
            if self.lanes(self.ty(value)).1 == 1 {
                origin.scalar = Some(value);
                match self.defined_by(value, S::CompositeExtract) {
                    Some(&[vector, index]) if self.lanes(self.ty(vector)).1 > 1 => {
                        (value, lane) = (vector, index.payload())
                    }
                    _ => return Origin { vector: None, ..origin },
                }
                continue;
            }
            origin.vector = Some((value, lane));
            let Op::Spv(op) = op else { break };
            let Some(source) = self.lane_source(op, self.operands(value), lane) else { break };
            (value, lane) = source;
        }
        origin
    }

    fn simplify_vector(&mut self, op: S, ty: Type, operands: &[Value]) -> Option<Value> {
        let mut origins = Origins::new();
        for lane in 0..self.lanes(ty).1 {
            let (value, lane) = self.lane_source(op, operands, lane)?;
            origins.push(self.trace(value, lane));
        }
        if let Some(vector) = self.unmoved(ty, &origins) {
            return Some(vector);
        }
        if origins
            .iter()
            .all(|origin| origin.vector.is_none() && origin.scalar.is_none_or(|lane| self.is_constant(lane)))
        {
            let undefined = self.undef_lane(ty);
            return self
                .constant_of(ty, &origins.iter().map(|lane| lane.scalar.unwrap_or(undefined)).collect::<Values>());
        }
        if !self.optimizing() {
            return None;
        }
        let (op, operands) = self
            .as_shuffle(ty, &origins)
            .map(|operands| (S::VectorShuffle, operands))
            .or_else(|| Some((S::CompositeInsert, self.as_insert(ty, &origins)?)))
            .or_else(|| Some((S::CompositeConstruct, self.as_construct(ty, &origins)?)))?;
        Some(self.number(op.into(), ty, &operands, 0))
    }

    fn undef_lane(&mut self, vector: Type) -> Value {
        let element = self.lanes(vector).0;
        self.undef(element)
    }

    /// The vector of type `ty` that has all defined lanes of `origins` where they are wanted.
    fn unmoved(&self, ty: Type, origins: &[Origin]) -> Option<Value> {
        let (vector, _) = origins.iter().find_map(|origin| origin.vector)?;
        let in_place = |(lane, origin): (u32, &Origin)| origin.is_undefined() || origin.vector == Some((vector, lane));
        (self.ty(vector) == ty && (0..).zip(origins).all(in_place)).then_some(vector)
    }

    fn as_insert(&self, ty: Type, origins: &[Origin]) -> Option<Values> {
        (0..origins.len()).find_map(|lane| {
            let part = origins[lane].scalar?;
            let mut others = Origins::from(origins);
            others[lane] = Origin::default();
            Some(Values::from(&[part, self.unmoved(ty, &others)?, Value::literal(lane as u32)]))
        })
    }

    /// A shuffle of two vectors, or of one and the constant lanes.
    fn as_shuffle(&mut self, ty: Type, origins: &[Origin]) -> Option<Values> {
        let (first, _) = origins.iter().find_map(|origin| origin.vector)?;
        let offset = self.lanes(self.ty(first)).1;
        let (mut second, mut constants) = (None, Values::new());
        let mut operands = Values::from(&[first, first]);
        for origin in origins {
            operands.push(Value::literal(match (origin.vector, origin.scalar) {
                (Some((vector, lane)), _) if vector == first => lane,
                (Some((vector, lane)), _) if *second.get_or_insert(vector) == vector => offset + lane,
                (None, Some(scalar)) if self.is_constant(scalar) => {
                    constants.push(scalar);
                    offset + constants.len() as u32 - 1
                }
                (None, None) => 0,
                _ => return None,
            }));
        }
        operands[1] = match (second, constants.first()) {
            (Some(_), Some(_)) => return None,
            (None, Some(&constant)) => {
                constants.resize(origins.len(), constant);
                self.const_composite(ty, &constants)
            }
            (second, None) => second.unwrap_or(first),
        };
        Some(operands)
    }

    /// A construct of whole vectors and of scalars that are at hand.
    fn as_construct(&mut self, ty: Type, origins: &[Origin]) -> Option<Values> {
        let mut parts = Values::new();
        let mut rest = origins;
        while let Some(origin) = rest.first() {
            let whole = origin.vector.and_then(|(vector, _)| {
                let ty = self.ty(vector);
                self.unmoved(ty, rest.get(..self.lanes(ty).1 as usize)?)
            });
            let part = if origin.is_undefined() { self.undef_lane(ty) } else { whole.or(origin.scalar)? };
            parts.push(part);
            rest = &rest[self.lanes(self.ty(part)).1 as usize..];
        }
        Some(parts)
    }
}
