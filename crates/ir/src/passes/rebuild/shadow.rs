//! Shadows: values that the cloner knows the make-up of, and emits only where a real instruction needs them.
//!
//! This is how aggregates are split and resources resolved. Copying a shadow through variables, calls and branches
//! costs nothing, and a handle is loaded, and combined with its sampler, right beside its use.

use spirv::Op as S;

use super::Cloner;
use super::slots::Slot;
use crate::code::Span;
use crate::passes::writer::Values;
use crate::{Flags, Op, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// A struct or an array; the parts are its members or elements.
    Aggregate,
    /// A pointer into real memory; the parts are a real pointer and indices.
    Chain,
    /// The resource, or array of them, that a `Chain` with the same parts points to.
    Handle,
    /// The parts are an image and a sampler.
    SampledImage,
    /// A pointer into a slot; the parts are indices.
    Slot(Slot),
    /// A pointer to a struct whose members are separate variables; the parts point to them.
    Group,
}

#[derive(Clone, Copy)]
struct Node {
    shape: Shape,
    /// For a pointer, the pointee.
    ty: Type,
    parts: Span,
}

pub(super) struct Shadows {
    nodes: Vec<Node>,
    parts: Vec<Value>,
}

impl Shadows {
    pub fn new(capacity: usize) -> Self {
        Shadows { nodes: Vec::with_capacity(capacity), parts: Vec::with_capacity(capacity) }
    }

    /// Shadows are numbered from 1 as they are made; this is the latest number.
    pub fn latest(&self) -> u32 {
        self.nodes.len() as u32
    }

    #[inline]
    fn node(&self, shadow: Value) -> Node {
        self.nodes[shadow.payload() as usize - 1]
    }

    #[inline]
    pub fn shape(&self, value: Value) -> Option<Shape> {
        value.is_shadow().then(|| self.node(value).shape)
    }

    #[inline]
    pub fn ty(&self, shadow: Value) -> Type {
        self.node(shadow).ty
    }

    #[inline]
    pub fn parts(&self, shadow: Value) -> &[Value] {
        &self.parts[self.node(shadow).parts.range()]
    }

    /// A shadow whose parts are those of `prefix` and then `parts`.
    #[inline]
    pub fn extend(&mut self, shape: Shape, ty: Type, prefix: Option<Value>, parts: &[Value]) -> Value {
        let start = self.parts.len() as u32;
        if let Some(prefix) = prefix {
            self.parts.extend_from_within(self.node(prefix).parts.range());
        }
        self.parts.extend_from_slice(parts);
        self.nodes.push(Node { shape, ty, parts: Span { start, len: self.parts.len() as u32 - start } });
        Value::shadow(self.latest())
    }

    #[inline]
    pub fn add(&mut self, shape: Shape, ty: Type, parts: &[Value]) -> Value {
        self.extend(shape, ty, None, parts)
    }

    fn with_part(&mut self, aggregate: Value, index: u32, part: Value) -> Value {
        let copy = self.extend(Shape::Aggregate, self.ty(aggregate), Some(aggregate), &[]);
        let position = self.node(copy).parts.start + index;
        self.parts[position as usize] = part;
        copy
    }
}

/// The most parts that a real aggregate is split into when one of them is written, each write costing that many words.
pub(super) const MAX_SPLIT_PARTS: u32 = 256;

impl Cloner<'_> {
    /// The type of a value that is not a shadow of a pointer.
    #[inline]
    pub(super) fn type_of(&self, value: Value) -> Type {
        if value.is_shadow() { self.shadows.ty(value) } else { self.out.ty(value) }
    }

    /// The result of an operation that makes or takes apart shadows.
    #[inline]
    pub(super) fn shadow_for(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        let Op::Spv(op) = op else { return None };
        Some(match (op, operands) {
            (S::CompositeConstruct, _)
                if self.out.is_aggregate(ty) && !operands.iter().all(|&part| self.out.is_constant(part)) =>
            {
                self.shadows.add(Shape::Aggregate, ty, operands)
            }
            (S::SampledImage, _) => self.shadows.add(Shape::SampledImage, ty, operands),
            (S::Image, &[both]) if self.shadows.shape(both) == Some(Shape::SampledImage) => self.shadows.parts(both)[0],
            (S::CompositeExtract, &[whole, ref path @ ..]) if whole.is_shadow() => {
                path.iter().fold(whole, |whole, index| self.part(whole, index.payload()))
            }
            (S::CompositeInsert, &[part, whole, ref path @ ..]) if whole.is_shadow() || self.out.holds_resource(ty) => {
                self.with_path(whole, path, part)
            }
            (S::CopyObject, &[value]) if value.is_shadow() && !self.out.flags.contains(Flags::NON_UNIFORM) => value,
            (S::Select, &[condition, a, b]) if a.is_shadow() || b.is_shadow() || self.out.holds_resource(ty) => {
                self.select(condition, a, b)
            }
            _ => return None,
        })
    }

    /// Part `index` of any composite.
    #[inline]
    pub(super) fn part(&mut self, whole: Value, index: u32) -> Value {
        match self.shadows.shape(whole) {
            None => self.out.extract(whole, index),
            Some(Shape::Handle) => {
                let index = self.out.const_u32(index);
                self.element_of_handle(whole, index)
            }
            Some(_) => self.shadows.parts(whole)[index as usize],
        }
    }

    pub(super) fn element_of_handle(&mut self, array: Value, index: Value) -> Value {
        let element = self.out.part_type(self.shadows.ty(array), 0);
        self.shadows.extend(Shape::Handle, element, Some(array), &[index])
    }

    /// `whole` with the part at a path of literals replaced.
    pub(super) fn with_path(&mut self, whole: Value, path: &[Value], part: Value) -> Value {
        let Some((index, rest)) = path.split_first() else { return part };
        let (ty, index) = (self.type_of(whole), index.payload());
        let count = self.out.part_count(ty).unwrap_or(0);
        let whole = match self.shadows.shape(whole) {
            Some(Shape::Aggregate) => whole,
            _ if self.out.is_aggregate(ty) && (count <= MAX_SPLIT_PARTS || self.out.holds_resource(ty)) => {
                let parts: Values = (0..count).map(|index| self.part(whole, index)).collect();
                self.shadows.add(Shape::Aggregate, ty, &parts)
            }
            _ => {
                let mut operands = Values::from(&[self.materialize(part), self.materialize(whole)]);
                operands.extend(path);
                return self.out.emit(S::CompositeInsert, ty, &operands);
            }
        };
        let inner = self.with_path(self.shadows.parts(whole)[index as usize], rest, part);
        self.shadows.with_part(whole, index, inner)
    }

    /// A real value for `value`. A pointer to slots gives a pointer to a copy of them.
    #[inline]
    pub(super) fn materialize(&mut self, value: Value) -> Value {
        match self.shadows.shape(value) {
            None => value,
            Some(shape) => {
                let flags = std::mem::take(&mut self.out.flags);
                let real = self.materialize_shadow(shape, value);
                self.out.flags = flags;
                real
            }
        }
    }

    fn materialize_shadow(&mut self, shape: Shape, shadow: Value) -> Value {
        let ty = self.shadows.ty(shadow);
        let mut parts = Values::from(self.shadows.parts(shadow));
        match shape {
            Shape::Aggregate | Shape::SampledImage => {
                parts.iter_mut().for_each(|part| *part = self.materialize(*part));
                // The image of a combined image sampler, given no sampler of its own, is that pair again.
                if shape == Shape::SampledImage
                    && self.out.op(parts[1]) == Op::Spv(S::ConstantNull)
                    && let Some(&[pair]) = self.out.defined_by(parts[0], S::Image)
                {
                    return pair;
                }
                self.out.emit(
                    if shape == Shape::Aggregate { S::CompositeConstruct } else { S::SampledImage },
                    ty,
                    &parts,
                )
            }
            Shape::Chain => self.real_chain(ty, &parts),
            Shape::Handle => {
                let pointer = self.real_chain(ty, &parts);
                self.out.load(&[pointer])
            }
            Shape::Slot(_) | Shape::Group => {
                let value = self.load(shadow, &[]);
                self.spill(ty, value)
            }
        }
    }

    pub(super) fn real_chain(&mut self, pointee: Type, operands: &[Value]) -> Value {
        if let [pointer] = *operands {
            return pointer;
        }
        let (class, _) = self.out.as_pointer(self.out.ty(operands[0])).expect("a pointer");
        let ty = self.out.pointer_type(class, pointee);
        self.out.emit(S::AccessChain, ty, operands)
    }
}
