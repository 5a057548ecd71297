//! Hash-consed types. Explicit layout is part of a type, so laid-out types are distinct from plain ones.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use spirv::StorageClass;

use crate::{Decoration, Module, Value};

/// A type of one [`Module`]. Equal types have equal handles.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct Type(u32);

impl Type {
    /// No value.
    pub const VOID: Type = Type(0);
    /// A boolean.
    pub const BOOL: Type = Type(1);
    /// A signed 32-bit integer.
    pub const I32: Type = Type(2);
    /// An unsigned 32-bit integer.
    pub const U32: Type = Type(3);
    /// A 32-bit float.
    pub const F32: Type = Type(4);

    /// A dense index, below [`Module::type_count`].
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The structure of a type; variants and fields are those of SPIR-V's `OpType*` instructions.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs)]
pub enum TypeKind {
    Void,
    Bool,
    Int {
        width: u8,
        signed: bool,
    },
    Float {
        width: u8,
    },
    Vector {
        element: Type,
        count: u32,
    },
    Matrix {
        column: Type,
        count: u32,
    },
    Array {
        element: Type,
        length: u32,
        stride: Option<u32>,
    },
    RuntimeArray {
        element: Type,
        stride: Option<u32>,
    },
    Struct(Arc<StructType>),
    Pointer {
        class: StorageClass,
        pointee: Type,
    },
    Image(ImageType),
    Sampler,
    SampledImage {
        image: Type,
    },
    AccelerationStructure,
    RayQuery,
    /// An inline SPIR-V type; its operands are literals, constants and [`Module::type_ref`]s.
    Opaque {
        opcode: u32,
        operands: Arc<[Value]>,
    },
}

/// A struct. Its name and decorations are part of its identity.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct StructType {
    /// The debug name, or empty.
    pub name: SmolStr,
    /// The members in order.
    pub members: Vec<Member>,
    /// `Block`, `BufferBlock` and the like.
    pub decorations: Vec<Decoration>,
}

/// A member of a struct.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Member {
    /// The debug name, or empty.
    pub name: SmolStr,
    /// Its type.
    pub ty: Type,
    /// `Offset`, `MatrixStride`, `RowMajor`, `NonWritable` and the like.
    pub decorations: Vec<Decoration>,
}

impl Member {
    /// A member without decorations.
    pub fn new(name: impl Into<SmolStr>, ty: Type) -> Member {
        Member { name: name.into(), ty, decorations: Vec::new() }
    }
}

/// The operands of `OpTypeImage`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct ImageType {
    /// The scalar type of a texel's components.
    pub sampled_type: Type,
    /// The dimensionality.
    pub dim: spirv::Dim,
    /// 0: not a depth image, 1: a depth image, 2: unknown.
    pub depth: u8,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it has several samples a texel.
    pub multisampled: bool,
    /// 1: used with a sampler, 2: a storage image.
    pub sampled: u8,
    /// The texel format.
    pub format: spirv::ImageFormat,
}

const BUILT_IN: [TypeKind; 5] = [
    TypeKind::Void,
    TypeKind::Bool,
    TypeKind::Int { width: 32, signed: true },
    TypeKind::Int { width: 32, signed: false },
    TypeKind::Float { width: 32 },
];

#[derive(Clone)]
pub(crate) struct Types {
    entries: Vec<Entry>,
    ids: FxHashMap<TypeKind, Type>,
}

impl std::hash::Hash for Types {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_usize(self.entries.len());
        self.entries.iter().for_each(|entry| entry.kind.hash(state));
    }
}

#[derive(Clone)]
struct Entry {
    kind: TypeKind,
    contents: Contents,
    weight: u32,
}

bitflags::bitflags! {
    /// What a type is or has among its parts.
    #[derive(Clone, Copy)]
    pub(crate) struct Contents: u8 {
        /// A handle or a logical pointer.
        const RESOURCE = 1;
        const ARRAY = 1 << 1;
        /// Something that exists only in memory.
        const PINNED = 1 << 2;
    }
}

impl Default for Types {
    fn default() -> Self {
        let mut entries = Vec::with_capacity(56);
        entries.extend(BUILT_IN.map(|kind| Entry { kind, contents: Contents::empty(), weight: 1 }));
        let mut ids = FxHashMap::with_capacity_and_hasher(56, Default::default());
        ids.extend(BUILT_IN.into_iter().zip((0..).map(Type)));
        Types { entries, ids }
    }
}

impl Module {
    /// The handle for `kind`.
    pub fn intern_type(&mut self, kind: TypeKind) -> Type {
        if let Some(&ty) = self.types.ids.get(&kind) {
            return ty;
        }
        let ty = self.push_type(kind.clone());
        self.types.ids.insert(kind, ty);
        ty
    }

    fn push_type(&mut self, kind: TypeKind) -> Type {
        let contents = match &kind {
            TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element, .. } => {
                self.contents(*element) | Contents::ARRAY
            }
            TypeKind::Struct(data) => data.members.iter().map(|member| self.contents(member.ty)).collect(),
            TypeKind::Pointer { class: StorageClass::PhysicalStorageBuffer, .. } => Contents::empty(),
            TypeKind::Pointer { .. } | TypeKind::Image(_) | TypeKind::Sampler => Contents::RESOURCE,
            TypeKind::SampledImage { .. } | TypeKind::AccelerationStructure => Contents::RESOURCE,
            TypeKind::RayQuery | TypeKind::Opaque { .. } => Contents::PINNED,
            _ => Contents::empty(),
        };
        let weight = match &kind {
            TypeKind::Array { element, length, .. } => self.weight(*element).saturating_mul(*length),
            TypeKind::Struct(data) => {
                data.members.iter().map(|member| self.weight(member.ty)).fold(0, u32::saturating_add)
            }
            _ => 1,
        };
        self.types.entries.push(Entry { kind, contents, weight });
        Type(self.types.entries.len() as u32 - 1)
    }

    /// The structure of `ty`.
    #[inline]
    pub fn kind(&self, ty: Type) -> &TypeKind {
        &self.types.entries[ty.index()].kind
    }

    /// All types, each after its parts.
    pub fn all_types(&self) -> impl Iterator<Item = Type> + use<> {
        (0..self.type_count() as u32).map(Type)
    }

    /// How many types exist.
    pub fn type_count(&self) -> usize {
        self.types.entries.len()
    }

    /// Whether `ty` is or contains a handle or a logical pointer, which Vulkan lets no variable or phi hold.
    #[inline]
    pub fn holds_resource(&self, ty: Type) -> bool {
        self.contents(ty).contains(Contents::RESOURCE)
    }

    #[inline]
    pub(crate) fn contents(&self, ty: Type) -> Contents {
        self.types.entries[ty.index()].contents
    }

    /// How many values `ty` is, once all structs and arrays are split.
    #[inline]
    pub(crate) fn weight(&self, ty: Type) -> u32 {
        self.types.entries[ty.index()].weight
    }

    /// Whether `ty` is a struct or an array of known length.
    #[inline]
    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Struct(_) | TypeKind::Array { .. })
    }

    /// A physical pointer whose pointee may mention it; complete it with [`Module::resolve_forward_pointer`].
    /// Only such a pointer has a pointee with a higher index than its own.
    pub fn forward_pointer(&mut self) -> Type {
        self.push_type(TypeKind::Pointer { class: StorageClass::PhysicalStorageBuffer, pointee: Type::VOID })
    }

    /// Gives a [`Module::forward_pointer`] its pointee.
    pub fn resolve_forward_pointer(&mut self, pointer: Type, pointee: Type) {
        let kind = TypeKind::Pointer { class: StorageClass::PhysicalStorageBuffer, pointee };
        self.types.entries[pointer.index()].kind = kind.clone();
        self.types.ids.entry(kind).or_insert(pointer);
    }

    /// An integer type.
    pub fn int_type(&mut self, width: u8, signed: bool) -> Type {
        self.intern_type(TypeKind::Int { width, signed })
    }

    /// A float type.
    pub fn float_type(&mut self, width: u8) -> Type {
        self.intern_type(TypeKind::Float { width })
    }

    /// A vector type, or `element` itself if `count` is 1.
    pub fn vector_type(&mut self, element: Type, count: u32) -> Type {
        if count == 1 { element } else { self.intern_type(TypeKind::Vector { element, count }) }
    }

    /// A matrix of `count` vectors.
    pub fn matrix_type(&mut self, column: Type, count: u32) -> Type {
        self.intern_type(TypeKind::Matrix { column, count })
    }

    /// An array type without a stride.
    pub fn array_type(&mut self, element: Type, length: u32) -> Type {
        self.intern_type(TypeKind::Array { element, length, stride: None })
    }

    /// A struct type.
    pub fn struct_type(&mut self, data: StructType) -> Type {
        self.intern_type(TypeKind::Struct(Arc::new(data)))
    }

    /// An unnamed struct of unnamed members.
    pub fn tuple_type(&mut self, members: &[Type]) -> Type {
        let members = members.iter().map(|&ty| Member::new("", ty)).collect();
        self.struct_type(StructType { members, ..StructType::default() })
    }

    /// A pointer type.
    pub fn pointer_type(&mut self, class: StorageClass, pointee: Type) -> Type {
        self.intern_type(TypeKind::Pointer { class, pointee })
    }

    /// The storage class and pointee of a pointer type.
    #[inline]
    pub fn as_pointer(&self, ty: Type) -> Option<(StorageClass, Type)> {
        match *self.kind(ty) {
            TypeKind::Pointer { class, pointee } => Some((class, pointee)),
            _ => None,
        }
    }

    /// The type that the value `pointer` points to.
    #[inline]
    pub fn pointee(&self, pointer: Value) -> Type {
        self.as_pointer(self.ty(pointer)).expect("a pointer").1
    }

    /// The type of part `index` of a composite type.
    #[inline]
    pub fn part_type(&self, ty: Type, index: u32) -> Type {
        match self.kind(ty) {
            TypeKind::Vector { element, .. }
            | TypeKind::Matrix { column: element, .. }
            | TypeKind::Array { element, .. }
            | TypeKind::RuntimeArray { element, .. } => *element,
            TypeKind::Struct(data) => data.members[index as usize].ty,
            other => panic!("{other:?} has no parts"),
        }
    }

    /// How many parts a composite type of known size has.
    #[inline]
    pub fn part_count(&self, ty: Type) -> Option<u32> {
        match self.kind(ty) {
            TypeKind::Vector { count, .. } | TypeKind::Matrix { count, .. } => Some(*count),
            TypeKind::Array { length, .. } => Some(*length),
            TypeKind::Struct(data) => Some(data.members.len() as u32),
            _ => None,
        }
    }

    /// The element type and length of a vector type; any other type is one of itself.
    #[inline]
    pub fn lanes(&self, ty: Type) -> (Type, u32) {
        match *self.kind(ty) {
            TypeKind::Vector { element, count } => (element, count),
            _ => (ty, 1),
        }
    }
}
