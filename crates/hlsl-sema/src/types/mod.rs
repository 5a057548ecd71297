//! HLSL's types, as plain values that outlive the unit that named them.

mod object;
mod scalar;

use std::{fmt, sync::Arc};

pub use object::{Access, ObjectKind, ObjectType, TextureShape, Topology};
pub use scalar::Scalar;

use crate::decl::{EnumDef, Modifiers, StructDef};

/// A type without qualifiers. Cloning is cheap, and structs and enums compare by id.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Type {
    /// Stands in for something already reported, and converts to anything without further errors.
    Error,
    Void,
    String,
    Scalar(Scalar),
    /// One to four components.
    Vector(Scalar, u8),
    /// Rows, then columns, each one to four.
    Matrix(Scalar, u8, u8),
    Array(Arc<ArrayType>),
    Struct(Arc<StructDef>),
    Enum(Arc<EnumDef>),
    Object(Arc<ObjectType>),
}

/// An array's element type and length.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ArrayType {
    /// The element type.
    pub element: Type,
    /// `None` for `[]`: an unbounded array of resources, or one still to be sized by its initialiser.
    pub length: Option<u32>,
}

/// The order of a matrix in memory, in HLSL's sense of rows and columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Major {
    Row,
    Column,
}

/// An argument of a template.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TemplateArg {
    /// A type.
    Type(Type),
    /// A type that is `const`, `volatile` or a reference. Built-in templates never have one.
    Qualified(Type, Modifiers),
    /// An integer, `bool` or enum value.
    Int(i64),
}

impl TemplateArg {
    /// A type with those of its `modifiers` that set one instance apart from another.
    pub(crate) fn qualified(ty: Type, modifiers: Modifiers) -> TemplateArg {
        let qualifiers = modifiers & (Modifiers::CONST | Modifiers::VOLATILE | Modifiers::REFERENCE);
        if qualifiers.is_empty() { TemplateArg::Type(ty) } else { TemplateArg::Qualified(ty, qualifiers) }
    }

    pub(crate) fn qualifiers(&self) -> Modifiers {
        if let TemplateArg::Qualified(_, qualifiers) = self { *qualifiers } else { Modifiers::empty() }
    }

    /// The value, if this is not a type.
    pub fn as_int(&self) -> Option<i64> {
        if let TemplateArg::Int(value) = self { Some(*value) } else { None }
    }

    /// The type, if this is one.
    pub fn as_type(&self) -> Option<&Type> {
        match self {
            TemplateArg::Type(ty) | TemplateArg::Qualified(ty, _) => Some(ty),
            TemplateArg::Int(_) => None,
        }
    }
}

#[allow(missing_docs)]
impl Type {
    pub const BOOL: Type = Type::Scalar(Scalar::Bool);
    pub const INT: Type = Type::Scalar(Scalar::I32);
    pub const UINT: Type = Type::Scalar(Scalar::U32);
    pub const FLOAT: Type = Type::Scalar(Scalar::F32);
}

impl Type {
    /// An array of `element`.
    pub fn array(element: Type, length: Option<u32>) -> Type {
        Type::Array(Arc::new(ArrayType { element, length }))
    }

    /// An object with no template argument beyond its element type.
    pub fn object(kind: ObjectKind, element: Type) -> Type {
        Type::Object(Arc::new(ObjectType { kind, element, args: Box::default(), major: None }))
    }

    /// A scalar for one component, and otherwise a vector.
    pub fn scalar_or_vector(scalar: Scalar, components: u8) -> Type {
        if components == 1 { Type::Scalar(scalar) } else { Type::Vector(scalar, components) }
    }

    /// Whether this stands in for something already reported.
    pub fn is_error(&self) -> bool {
        matches!(self, Type::Error)
    }

    /// Whether this is a scalar, vector or matrix.
    pub fn is_numeric(&self) -> bool {
        matches!(self, Type::Scalar(_) | Type::Vector(..) | Type::Matrix(..))
    }

    /// The element type of a scalar, vector or matrix, or the underlying type of an enum.
    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix(scalar, ..) => Some(*scalar),
            Type::Enum(def) => Some(def.underlying),
            _ => None,
        }
    }

    /// The same shape with another element type; a scalar if this has no shape.
    pub fn with_scalar(&self, scalar: Scalar) -> Type {
        match *self {
            Type::Vector(_, size) => Type::Vector(scalar, size),
            Type::Matrix(_, rows, columns) => Type::Matrix(scalar, rows, columns),
            _ => Type::Scalar(scalar),
        }
    }

    /// How many scalars and objects the type flattens to. An unsized array counts as empty.
    pub fn flat_len(&self) -> u64 {
        match self {
            Type::Void => 0,
            Type::Vector(_, size) => u64::from(*size),
            Type::Matrix(_, rows, columns) => u64::from(rows * columns),
            Type::Array(array) => array.element.flat_len().saturating_mul(array.length.unwrap_or(0).into()),
            Type::Struct(def) => def.flat_len,
            _ => 1,
        }
    }

    /// What is left under every level of array.
    pub fn innermost(&self) -> &Type {
        let mut ty = self;
        while let Type::Array(array) = ty {
            ty = &array.element;
        }
        ty
    }

    /// The definition, if this is a struct.
    pub fn as_struct(&self) -> Option<&Arc<StructDef>> {
        if let Type::Struct(def) = self { Some(def) } else { None }
    }

    /// The element type and length, if this is an array.
    pub fn as_array(&self) -> Option<&ArrayType> {
        if let Type::Array(array) = self { Some(array) } else { None }
    }

    /// The description, if this is a built-in object.
    pub fn as_object(&self) -> Option<&ObjectType> {
        if let Type::Object(object) = self { Some(object) } else { None }
    }

    /// The family, if this is a built-in object.
    pub fn object_kind(&self) -> Option<ObjectKind> {
        self.as_object().map(|object| object.kind)
    }

    /// Whether a built-in object lies anywhere inside.
    pub fn contains_object(&self) -> bool {
        match self.innermost() {
            Type::Struct(def) => def.contains_object,
            ty => matches!(ty, Type::Object(_)),
        }
    }

    /// Whether something bound through a descriptor lies anywhere inside.
    pub fn contains_resource(&self) -> bool {
        match self.innermost() {
            Type::Struct(def) => def.contains_resource,
            ty => ty.object_kind().is_some_and(ObjectKind::is_resource),
        }
    }

    /// Tells apart equal types of different units, whose structs may hold different things.
    pub(crate) fn content_hash(&self) -> u64 {
        match self.innermost() {
            Type::Struct(def) => def.content_hash,
            Type::Enum(def) => def.underlying as u64,
            Type::Object(object) => object.element.content_hash() ^ object.major.map_or(0, |major| major as u64 + 1),
            _ => 0,
        }
    }

    /// How many types nest inside one another here, which bounds every recursion over a type.
    pub fn depth(&self) -> u32 {
        match self {
            Type::Array(array) => array.element.depth() + 1,
            Type::Struct(def) => def.depth,
            Type::Object(object) => {
                let args = object.args.iter().filter_map(TemplateArg::as_type);
                args.chain([&object.element]).map(Type::depth).max().unwrap_or(0) + 1
            }
            _ => 0,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Error => f.write_str("<error>"),
            Type::Void => f.write_str("void"),
            Type::String => f.write_str("string"),
            Type::Scalar(scalar) => f.write_str(scalar.name()),
            Type::Vector(scalar, size) => write!(f, "{}{size}", scalar.name()),
            Type::Matrix(scalar, rows, columns) => write!(f, "{}{rows}x{columns}", scalar.name()),
            Type::Array(_) => {
                write!(f, "{}", self.innermost())?;
                let mut levels = std::iter::successors(self.as_array(), |array| array.element.as_array());
                levels.try_for_each(|array| match array.length {
                    Some(length) => write!(f, "[{length}]"),
                    None => f.write_str("[]"),
                })
            }
            Type::Struct(def) => {
                f.write_str(if def.name.is_empty() { "(anonymous struct)" } else { &def.name })?;
                write_arguments(f, def.template_args().iter())
            }
            Type::Enum(def) => f.write_str(if def.name.is_empty() { "(anonymous enum)" } else { &def.name }),
            Type::Object(object) => {
                write!(f, "{}", object.kind)?;
                let element = (object.element != Type::Void).then(|| TemplateArg::Type(object.element.clone()));
                write_arguments(f, element.iter().chain(&object.args))
            }
        }
    }
}

impl fmt::Display for TemplateArg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TemplateArg::Type(ty) => ty.fmt(f),
            TemplateArg::Qualified(ty, qualifiers) => {
                qualifiers.iter_names().try_for_each(|(name, _)| write!(f, "{} ", name.to_ascii_lowercase()))?;
                ty.fmt(f)
            }
            TemplateArg::Int(value) => value.fmt(f),
        }
    }
}

/// Nested instances can double a name's length at each level, so deep arguments are left out.
fn write_arguments<'a>(f: &mut fmt::Formatter<'_>, args: impl Iterator<Item = &'a TemplateArg>) -> fmt::Result {
    const MAX_SHOWN_DEPTH: u32 = 6;
    let mut separator = "<";
    for arg in args {
        match arg.as_type() {
            Some(Type::Struct(def)) if def.depth > MAX_SHOWN_DEPTH => write!(f, "{separator}{}", def.name)?,
            _ => write!(f, "{separator}{arg}")?,
        }
        separator = ", ";
    }
    f.write_str(if separator == "<" { "" } else { ">" })
}
