//! Types, constants, strings, imports and global variables.

use hlslc_ir::{Function, ImageType, Op, Type, TypeKind, Value};
use smallvec::SmallVec;
use spirv::{Op as S, Word};

use crate::emitter::{Emitter, NO_ID};
use crate::limits;
use crate::requirements::Extension;
use crate::section::Words;

impl<'a> Emitter<'a> {
    #[inline]
    pub fn type_id(&mut self, ty: Type) -> Word {
        match self.type_ids[ty.index()] {
            NO_ID => self.declare_type(ty),
            id => id,
        }
    }

    fn declare_type(&mut self, ty: Type) -> Word {
        self.require_for_type(ty);
        let announced = self.announce_pointer(ty);
        let (opcode, operands) = self.type_operands(ty);
        let id = match (announced, self.type_ids[ty.index()]) {
            (Some(id), _) => id,
            (None, NO_ID) => self.fresh_id(),
            // A pointer among its parts led back to it.
            (None, id) => return id,
        };
        self.type_ids[ty.index()] = id;
        self.declarations.push_parts(opcode, &[id], &operands);
        self.annotate_type(ty, id);
        id
    }

    /// Gives an id ahead of time to a pointer whose pointee may mention it.
    fn announce_pointer(&mut self, ty: Type) -> Option<Word> {
        let (class, _) = self.module.as_pointer(ty).filter(|(_, pointee)| *pointee > ty)?;
        let id = self.fresh_id();
        self.type_ids[ty.index()] = id;
        self.declarations.push(S::TypeForwardPointer, &[id, class as Word]);
        Some(id)
    }

    fn type_operands(&mut self, ty: Type) -> (Word, Words) {
        let (op, operands) = match *self.module.kind(ty) {
            TypeKind::Void => (S::TypeVoid, SmallVec::new()),
            TypeKind::Bool => (S::TypeBool, SmallVec::new()),
            TypeKind::Int { width, signed } => (S::TypeInt, SmallVec::from([width.into(), signed.into()])),
            TypeKind::Float { width } => (S::TypeFloat, SmallVec::from([width.into()])),
            TypeKind::Vector { element, count } => (S::TypeVector, SmallVec::from([self.type_id(element), count])),
            TypeKind::Matrix { column, count } => (S::TypeMatrix, SmallVec::from([self.type_id(column), count])),
            TypeKind::Array { element, length, .. } => {
                (S::TypeArray, SmallVec::from([self.type_id(element), self.uint(length)]))
            }
            TypeKind::RuntimeArray { element, .. } => (S::TypeRuntimeArray, SmallVec::from([self.type_id(element)])),
            TypeKind::Struct(ref data) => {
                self.is_within(limits::STRUCT_MEMBERS, data.members.len());
                (S::TypeStruct, data.members.iter().map(|member| self.type_id(member.ty)).collect())
            }
            TypeKind::Pointer { class, pointee } => {
                (S::TypePointer, SmallVec::from([class as Word, self.type_id(pointee)]))
            }
            TypeKind::Image(image) => (S::TypeImage, self.image_operands(image)),
            TypeKind::Sampler => (S::TypeSampler, SmallVec::new()),
            TypeKind::SampledImage { image } => (S::TypeSampledImage, SmallVec::from([self.type_id(image)])),
            TypeKind::AccelerationStructure => (S::TypeAccelerationStructureKHR, SmallVec::new()),
            TypeKind::RayQuery => (S::TypeRayQueryKHR, SmallVec::new()),
            TypeKind::Opaque { opcode, ref operands } => return (opcode, self.encode(operands)),
        };
        (op as Word, operands)
    }

    /// The operands of an `OpTypeImage`.
    pub fn image_operands(&mut self, image: ImageType) -> Words {
        let (texel, dim, format) = (self.type_id(image.sampled_type), image.dim as Word, image.format as Word);
        let (depth, arrayed, multisampled) = (image.depth.into(), image.arrayed.into(), image.multisampled.into());
        SmallVec::from([texel, dim, depth, arrayed, multisampled, image.sampled.into(), format])
    }

    /// What remains of `ty` when all array dimensions are taken off.
    pub fn innermost_element(&self, mut ty: Type) -> Type {
        while let TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element, .. } = *self.module.kind(ty) {
            ty = element;
        }
        ty
    }

    /// The type of a function.
    pub fn signature_id(&mut self, function: &Function) -> Word {
        let module = self.module;
        let types =
            [function.return_type].into_iter().chain(module.params(function.body).map(|param| module.ty(param)));
        let operands: Words = types.map(|ty| self.type_id(ty)).collect();
        self.is_within(limits::PARAMETERS, operands.len() - 1);
        if let Some(&id) = self.signature_ids.get(&operands) {
            return id;
        }
        let id = self.fresh_id();
        self.declarations.push_parts(S::TypeFunction as Word, &[id], &operands);
        self.signature_ids.insert(operands, id);
        id
    }

    /// Declares a value that has a type.
    pub fn declare(&mut self, op: S, ty: Type, operands: &[Word]) -> Word {
        let head = [self.type_id(ty), self.fresh_id()];
        self.declarations.push_parts(op as Word, &head, operands);
        head[1]
    }

    /// An unsigned 32-bit constant.
    pub fn uint(&mut self, value: u32) -> Word {
        self.scalar(Type::U32, value.into())
    }

    /// A scalar constant, whether the IR has it or not.
    pub fn scalar(&mut self, ty: Type, bits: u64) -> Word {
        if let Some(&id) = self.scalar_ids.get(&(ty, bits)) {
            return id;
        }
        let id = self.declare_scalar([S::ConstantFalse, S::ConstantTrue, S::Constant], ty, bits);
        self.scalar_ids.insert((ty, bits), id);
        id
    }

    fn declare_scalar(&mut self, [no, yes, number]: [S; 3], ty: Type, bits: u64) -> Word {
        match ty {
            Type::BOOL => self.declare(if bits == 0 { no } else { yes }, ty, &[]),
            _ => self.declare(number, ty, &self.number_words(ty, bits)),
        }
    }

    /// A number as a literal. Narrow signed integers are sign-extended.
    pub fn number_words(&self, ty: Type, bits: u64) -> Words {
        match *self.module.kind(ty) {
            TypeKind::Int { width: 64, .. } | TypeKind::Float { width: 64 } => {
                SmallVec::from([bits as Word, (bits >> 32) as Word])
            }
            TypeKind::Int { width, signed: true } => {
                SmallVec::from([((bits as i32) << (32 - width) >> (32 - width)) as Word])
            }
            _ => SmallVec::from([bits as Word]),
        }
    }

    pub fn declare_item(&mut self, item: Value) -> Word {
        let (module, ty) = (self.module, self.module.ty(item));
        let id = match module.op(item) {
            Op::Constant => return self.scalar(ty, module.bits(item)),
            Op::TypeRef => return self.type_id(ty),
            Op::ExtSet => return self.import(module.text(item)),
            Op::Spv(S::String) => return self.string(module.text(item)),
            Op::Spv(S::Variable) => match self.heap_of(item) {
                Some(heap) => return self.heap_variable(item, heap),
                None => self.declare_variable(item),
            },
            Op::Spv(S::SpecConstant) => {
                self.declare_scalar([S::SpecConstantFalse, S::SpecConstantTrue, S::SpecConstant], ty, module.bits(item))
            }
            Op::Spv(op) => {
                let operands = self.encode(module.operands(item));
                self.is_within(limits::ELEMENTS, operands.len());
                let id = self.declare(op, ty, &operands);
                if module.is_constant(item) {
                    return id;
                }
                id
            }
            op => unreachable!("{op:?} has no id"),
        };
        self.ids[item] = id;
        self.annotate_named(item, id);
        id
    }

    fn declare_variable(&mut self, variable: Value) -> Word {
        let ty = self.module.ty(variable);
        let (class, pointee) = self.module.as_pointer(ty).expect("a variable is a pointer");
        // What a decoration refers to, such as a buffer's counter, must be declared before what it decorates.
        self.module.decorations(variable).iter().for_each(|decoration| drop(self.encode(&decoration.operands)));
        let mut operands = self.encode(self.module.operands(variable));
        operands.insert(0, class as Word);
        let id = self.declare(S::Variable, ty, &operands);
        self.require_for_variable(class, pointee);
        id
    }

    /// An extended instruction set.
    pub fn import(&mut self, name: &'a str) -> Word {
        if let Some(&(_, id)) = self.imports.iter().find(|(known, _)| *known == name) {
            return id;
        }
        if name.starts_with("NonSemantic.") {
            self.require_extension(Extension::NonSemanticInfo);
        }
        let id = self.fresh_id();
        self.imports.push((name, id));
        id
    }

    /// A new `OpString`.
    pub fn string(&mut self, text: &str) -> Word {
        let id = self.fresh_id();
        self.strings.push_with_string(S::String, &[id], text);
        id
    }
}
