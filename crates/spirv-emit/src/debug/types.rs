//! Non-semantic descriptions of types.

use hlslc_ir::{Member, Type, TypeKind};
use spirv::{Decoration, NonsemanticShaderDebuginfo100Op as DebugOp, Word};

use super::entities::FLAG_PUBLIC;
use crate::emitter::Emitter;

const ENCODING_BOOLEAN: u32 = 2;
const ENCODING_FLOAT: u32 = 3;
const ENCODING_SIGNED: u32 = 4;
const ENCODING_UNSIGNED: u32 = 6;
const TAG_CLASS: u32 = 0;
const TAG_STRUCTURE: u32 = 1;

impl Emitter<'_> {
    /// Describes a type. A struct is placed where it is first needed, because the IR does not say where it is declared.
    pub(super) fn debug_type(&mut self, ty: Type) -> Word {
        if let Some(&id) = self.debug.entities.types.get(&ty) {
            return id;
        }
        let id = match *self.module.kind(ty) {
            TypeKind::Void => self.type_id(ty),
            TypeKind::Bool => self.basic_type("bool", 32, ENCODING_BOOLEAN),
            TypeKind::Int { width, signed: true } => self.basic_type("int", width, ENCODING_SIGNED),
            TypeKind::Int { width, signed: false } => self.basic_type("uint", width, ENCODING_UNSIGNED),
            TypeKind::Float { width } => self.basic_type("float", width, ENCODING_FLOAT),
            TypeKind::Pointer { .. } => self.basic_type("uint", 64, ENCODING_UNSIGNED),
            TypeKind::Vector { element, count } => self.sequence_type(DebugOp::DebugTypeVector, element, count),
            TypeKind::Array { element, length, .. } => self.sequence_type(DebugOp::DebugTypeArray, element, length),
            TypeKind::RuntimeArray { element, .. } => self.sequence_type(DebugOp::DebugTypeArray, element, 0),
            TypeKind::Matrix { column, count } => {
                let operands = [self.debug_type(column), self.uint(count), self.scalar(Type::BOOL, 1)];
                self.debug_declaration(DebugOp::DebugTypeMatrix, &operands)
            }
            TypeKind::Struct(ref data) => self.struct_type(&data.name, &data.members),
            TypeKind::Image(_) | TypeKind::SampledImage { .. } => self.opaque_type("@image"),
            TypeKind::Sampler => self.opaque_type("@sampler"),
            TypeKind::AccelerationStructure => self.opaque_type("@accelerationStructure"),
            TypeKind::RayQuery => self.opaque_type("@rayQuery"),
            TypeKind::Opaque { .. } => self.opaque_type("@spirvType"),
        };
        self.debug.entities.types.insert(ty, id);
        id
    }

    fn basic_type(&mut self, name: &str, width: u8, encoding: u32) -> Word {
        let name = if width == 32 { self.debug_string(name) } else { self.debug_string(&format!("{name}{width}_t")) };
        let operands = [name, self.uint(width.into()), self.uint(encoding), self.uint(0)];
        self.debug_declaration(DebugOp::DebugTypeBasic, &operands)
    }

    fn sequence_type(&mut self, op: DebugOp, element: Type, count: u32) -> Word {
        let operands = [self.debug_type(element), self.uint(count)];
        self.debug_declaration(op, &operands)
    }

    fn opaque_type(&mut self, name: &str) -> Word {
        let unknown_size = self.debug_declaration(DebugOp::DebugInfoNone, &[]);
        self.composite_type(name, TAG_CLASS, unknown_size, &[])
    }

    fn struct_type(&mut self, name: &str, members: &[Member]) -> Word {
        let [source, line, column] = self.place(self.location);
        let mut end = 0;
        let mut ids = Vec::new();
        for member in members {
            let (offset, size) = (self.offset_in_bits(member).unwrap_or(end), self.size_in_bits(member.ty));
            end = offset.saturating_add(size);
            let (name, ty) = (self.debug_string(&member.name), self.debug_type(member.ty));
            let operands = [name, ty, source, line, column, self.uint(offset), self.uint(size), self.uint(FLAG_PUBLIC)];
            ids.push(self.debug_declaration(DebugOp::DebugTypeMember, &operands));
        }
        let size = self.uint(end);
        self.composite_type(name, TAG_STRUCTURE, size, &ids)
    }

    fn composite_type(&mut self, name: &str, tag: u32, size: Word, members: &[Word]) -> Word {
        let (name, [source, line, column]) = (self.debug_string(name), self.place(self.location));
        let head =
            [name, self.uint(tag), source, line, column, self.debug.entities.unit, name, size, self.uint(FLAG_PUBLIC)];
        self.debug_declaration(DebugOp::DebugTypeComposite, &[&head, members].concat())
    }

    fn offset_in_bits(&self, member: &Member) -> Option<u32> {
        let offset = member.decorations.iter().find(|decoration| decoration.kind == Decoration::Offset)?;
        Some(self.module.as_literal(*offset.operands.first()?)?.saturating_mul(8))
    }

    /// The size of a type, tightly packed wherever it has no layout.
    fn size_in_bits(&self, ty: Type) -> u32 {
        match *self.module.kind(ty) {
            TypeKind::Bool => 32,
            TypeKind::Int { width, .. } | TypeKind::Float { width } => width.into(),
            TypeKind::Pointer { .. } => 64,
            TypeKind::Array { length, stride: Some(stride), .. } => length.saturating_mul(stride).saturating_mul(8),
            TypeKind::Vector { element, count }
            | TypeKind::Matrix { column: element, count }
            | TypeKind::Array { element, length: count, .. } => self.size_in_bits(element).saturating_mul(count),
            TypeKind::Struct(ref data) => data.members.iter().fold(0, |end, member| {
                self.offset_in_bits(member).unwrap_or(end).saturating_add(self.size_in_bits(member.ty))
            }),
            _ => 0,
        }
    }
}
