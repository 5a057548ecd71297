//! Where each part of a value lies in a buffer.

mod memory_types;
mod rules;

use std::sync::Arc;

use hlsl_sema::{
    Diagnostic,
    attribute::{Attribute, AttributeKind, Attributes},
    decl::{DeclId, StructDef, Variable},
    types::{Major, ObjectKind, Type},
};
use hlsl_syntax::Loc;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

pub(crate) use memory_types::{MemoryTypes, memory_members, of_type, pointee_type};
use rules::REGISTER;
pub use rules::Rules;

/// The size and inner arrangement of a type under some [`Rules`].
#[derive(Clone, Debug)]
pub struct Layout {
    /// In bytes; that of one element for an array without a length.
    pub size: u32,
    /// In bytes.
    pub alignment: u32,
    /// What lies inside.
    pub parts: Parts,
}

/// The inside of a [`Layout`].
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Parts {
    /// A scalar, or a vector of adjacent scalars.
    Packed,
    /// Rows or columns, `stride` bytes apart.
    Matrix {
        stride: u32,
        major: Major,
    },
    Array {
        stride: u32,
        element: Arc<Layout>,
    },
    /// In order of declaration. Bit-fields that share a word are one member.
    Struct(Arc<[MemberLayout]>),
}

/// A member of a struct or a buffer.
#[derive(Clone, Debug)]
pub struct MemberLayout {
    /// Empty for a base.
    pub name: SmolStr,
    /// The HLSL type.
    pub ty: Type,
    /// In bytes from the start of the struct.
    pub offset: u32,
    /// Its own layout.
    pub layout: Layout,
    /// As declared.
    pub attributes: Attributes,
}

/// Computes layouts, each struct's only once.
#[derive(Default)]
pub struct Layouts {
    structs: FxHashMap<(DeclId, Rules), Layout>,
}

type LaidOut<T> = Result<T, Diagnostic>;

impl Layouts {
    /// The layout of `ty`, whose matrices (outside structs) have the order `major`. Errors point to `loc`.
    pub fn of_type(&mut self, ty: &Type, major: Option<Major>, rules: Rules, loc: Loc) -> LaidOut<Layout> {
        let packed = |size, alignment| Layout { size, alignment, parts: Parts::Packed };
        let width = ty.scalar().map_or(0, |scalar| scalar.bits() / 8);
        Ok(match ty {
            Type::Scalar(_) | Type::Enum(_) => packed(width, width),
            Type::Vector(_, length) => rules.vector(width, (*length).into()),
            Type::Matrix(_, rows, columns) => rules.matrix(width, (*rows).into(), (*columns).into(), major),
            Type::Array(array) => {
                let element = self.of_type(&array.element, major, rules, loc)?;
                rules.array(element, array.length.unwrap_or(1)).ok_or_else(|| too_large(loc))?
            }
            Type::Struct(def) => self.of_struct(def, rules)?,
            Type::Object(object) if object.kind == ObjectKind::BufferPointer => packed(8, 8),
            Type::Object(object) if object.kind == ObjectKind::SpirvType => {
                let argument = |index| object.int_arg(index).map_or(0, |value| value as u32);
                packed(argument(1), argument(2).max(1))
            }
            _ => return Err(Diagnostic::error(loc, format!("a buffer cannot hold '{ty}'"))),
        })
    }

    fn of_struct(&mut self, def: &StructDef, rules: Rules) -> LaidOut<Layout> {
        if let Some(known) = self.structs.get(&(def.id, rules)) {
            return Ok(known.clone());
        }
        let members: Vec<&Variable> = crate::bit_fields::stored_fields(def).map(|field| &field.var).collect();
        let layout = self.of_members(&members, Registers::Ignored, rules, rules)?;
        self.structs.insert((def.id, rules), layout.clone());
        Ok(layout)
    }

    /// The layout of a block with these members.
    pub fn of_block(&mut self, members: &[&Variable], purpose: Purpose, rules: Rules) -> LaidOut<Layout> {
        let (registers, is_strict) = match purpose {
            _ if rules.is_glslang => (Registers::InPlace, purpose != Purpose::Buffer),
            Purpose::Globals => (Registers::First, false),
            _ => (Registers::Ignored, false),
        };
        self.of_members(members, registers, Rules { is_relaxed: rules.is_relaxed && !is_strict, ..rules }, rules)
    }

    /// Places `members` by `rules`, and their insides by `inner`.
    fn of_members(
        &mut self,
        members: &[&Variable],
        registers: Registers,
        rules: Rules,
        inner: Rules,
    ) -> LaidOut<Layout> {
        let mut placed = Vec::with_capacity(members.len());
        for var in members {
            let major = var.modifiers.major();
            let layout = self.of_type(&var.ty, major, inner.inheriting(major), var.loc)?;
            let attributes = var.attributes.clone();
            placed.push(MemberLayout { name: var.name.clone(), ty: var.ty.clone(), offset: 0, layout, attributes });
        }
        let mut order: Vec<usize> = (0..members.len()).collect();
        if registers == Registers::First {
            order.sort_by_key(|&index| register_offset(members[index]).unwrap_or(u64::MAX));
        }
        let (mut next, mut end, mut is_ordered) = (0, 0, true);
        for index in order {
            let (var, member) = (members[index], &mut placed[index]);
            let stated =
                stated_offset(var).or_else(|| register_offset(var).filter(|_| registers != Registers::Ignored));
            stated.map_or(Ok(()), |offset| check_alignment(var, offset))?;
            let offset = stated.unwrap_or_else(|| rules.next_offset(next, member));
            member.offset = u32::try_from(offset).map_err(|_| too_large(var.loc))?;
            is_ordered &= offset >= next;
            next = offset + u64::from(rules.occupied_size(member));
            end = end.max(next);
        }
        if !is_ordered {
            check_overlap(members, &placed)?;
        }
        let loc = members.last().map(|var| var.loc).unwrap_or_default();
        rules.structure(placed, end).ok_or_else(|| too_large(loc))
    }
}

/// What a block is for. glslang relaxes the alignment of vectors only in buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Purpose {
    Buffer,
    /// The loose uniforms.
    Globals,
    PushConstants,
}

/// What `register(cN)` does to a member.
#[derive(Clone, Copy, PartialEq)]
enum Registers {
    Ignored,
    /// It gives the offset, and the next member follows.
    InPlace,
    /// It gives the offset, and all members without one follow the last with one.
    First,
}

fn stated_offset(var: &Variable) -> Option<u64> {
    let stated = var.attributes.get(AttributeKind::VkOffset).or_else(|| var.attributes.get(AttributeKind::PackOffset));
    let is_offset = |inline: &&Attribute| inline.uint(0) == Some(spirv::Decoration::Offset as u32);
    let inline = var.attributes.all(AttributeKind::VkExtDecorate).find(is_offset);
    inline.map_or_else(|| stated?.uint(0), |inline| inline.uint(1)).map(u64::from)
}

fn register_offset(var: &Variable) -> Option<u64> {
    let register = var.attributes.all(AttributeKind::Register).find(|register| register.string(0) == Some("c"))?;
    Some(u64::from(register.uint(1)?) * u64::from(REGISTER))
}

/// Even the scalar layout wants each scalar at a multiple of its size.
fn check_alignment(var: &Variable, offset: u64) -> LaidOut<()> {
    let is_misplaced =
        |ty: &Type| ty.innermost().scalar().is_some_and(|scalar| !offset.is_multiple_of(u64::from(scalar.bits() / 8)));
    if is_misplaced(&var.ty) || crate::types::any_field(&var.ty, |field| is_misplaced(&field.var.ty)) {
        let message =
            format!("'{}' cannot be at offset {offset}, which is not a multiple of its scalars' size", var.name);
        return Err(Diagnostic::error(var.loc, message));
    }
    Ok(())
}

fn check_overlap(members: &[&Variable], placed: &[MemberLayout]) -> LaidOut<()> {
    let mut order: Vec<usize> = (0..placed.len()).collect();
    order.sort_by_key(|&index| placed[index].offset);
    for pair in order.windows(2) {
        let (low, high) = (&placed[pair[0]], &placed[pair[1]]);
        if high.offset - low.offset < low.layout.extent(&low.ty) {
            let (earlier, later) = (members[pair[0].min(pair[1])], members[pair[0].max(pair[1])]);
            let mut error = Diagnostic::error(later.loc, format!("'{}' overlaps '{}'", later.name, earlier.name));
            error.note(earlier.loc, format!("'{}' is declared here", earlier.name));
            return Err(error);
        }
    }
    Ok(())
}

impl Layout {
    /// The bytes from the start of a `ty` to the end of its last scalar.
    fn extent(&self, ty: &Type) -> u32 {
        match (&self.parts, ty) {
            (Parts::Matrix { stride, major }, &Type::Matrix(scalar, rows, columns)) => {
                let (count, length) = if *major == Major::Row { (rows, columns) } else { (columns, rows) };
                stride * u32::from(count - 1) + u32::from(length) * scalar.bits() / 8
            }
            (Parts::Array { stride, element }, Type::Array(array)) => {
                stride * array.length.unwrap_or(1).saturating_sub(1) + element.extent(&array.element)
            }
            _ => self.size,
        }
    }

    /// The members, if this is a struct's or a block's.
    pub fn members(&self) -> &[MemberLayout] {
        if let Parts::Struct(members) = &self.parts { members } else { &[] }
    }

    /// The stride and order of the matrix that this is, or that lies under its arrays.
    pub fn matrix(&self) -> Option<(u32, Major)> {
        match &self.parts {
            Parts::Matrix { stride, major } => Some((*stride, *major)),
            Parts::Array { element, .. } => element.matrix(),
            _ => None,
        }
    }
}

fn too_large(loc: Loc) -> Diagnostic {
    Diagnostic::error(loc, "a buffer's contents cannot be larger than 4 GiB")
}
