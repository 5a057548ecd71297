//! The plain IR type of each HLSL type: the one that values and local variables have.
//!
//! | HLSL | IR |
//! | --- | --- |
//! | `T1`, `T1x1` | scalar |
//! | `T1xN`, `TNx1` | vector |
//! | `floatRxC` | matrix of `R` vectors, one for each row |
//! | `intRxC`, `boolRxC` | array of `R` vectors |
//! | struct | struct, with neighbouring bit-fields in one member |
//! | buffer | pointer to its block; with a counter, a pair of pointers |

use std::sync::Arc;

use hlsl_sema::{
    decl::{Field, Modifiers, StructDef, Variable},
    types::{Access, ObjectKind, ObjectType, Scalar, Type},
};
use hlslc_ir::{self as ir, Flags, Member, StructType, TypeKind};
use rustc_hash::FxHashSet;

use crate::{
    bit_fields::stored_fields,
    context::{Context, Lowered},
    interface,
};

impl Context<'_> {
    pub fn scalar_type(&mut self, scalar: Scalar) -> ir::Type {
        let scalar = scalar.concrete();
        match (scalar.bits(), scalar.is_float()) {
            _ if scalar == Scalar::Bool => ir::Type::BOOL,
            (32, true) => ir::Type::F32,
            (32, false) if scalar.is_signed() => ir::Type::I32,
            (32, false) => ir::Type::U32,
            (bits, true) => self.b.float_type(bits as u8),
            (bits, false) => self.b.int_type(bits as u8, scalar.is_signed()),
        }
    }

    /// The IR type of a scalar, vector, matrix or enum.
    pub fn numeric_type(&mut self, ty: &Type) -> ir::Type {
        let scalar = ty.scalar().expect("a numeric type");
        let element = self.scalar_type(scalar);
        let (rows, lanes) = ir_shape(ty);
        let row = self.b.vector_type(element, lanes);
        match rows {
            1 => row,
            _ if scalar.is_float() => self.b.matrix_type(row, rows),
            _ => self.b.array_type(row, rows),
        }
    }

    pub fn ir_type(&mut self, ty: &Type) -> Lowered<ir::Type> {
        match ty {
            Type::Scalar(_) | Type::Vector(..) | Type::Matrix(..) | Type::Enum(_) => Ok(self.numeric_type(ty)),
            Type::Void | Type::Error | Type::String => Ok(ir::Type::VOID),
            Type::Array(array) => {
                let element = self.ir_type(&array.element)?;
                Ok(match array.length {
                    Some(length) => self.b.array_type(element, length),
                    None => self.b.intern_type(TypeKind::RuntimeArray { element, stride: None }),
                })
            }
            Type::Struct(def) => self.plain_struct_type(def),
            Type::Object(object) => {
                if let Some(&known) = self.object_types.get(ty) {
                    return Ok(known);
                }
                let lowered = self.plain_object_type(ty, object)?;
                self.object_types.insert(ty.clone(), lowered);
                Ok(lowered)
            }
        }
    }

    fn plain_struct_type(&mut self, def: &Arc<StructDef>) -> Lowered<ir::Type> {
        if let Some(&known) = self.struct_types.get(&def.id) {
            return Ok(known);
        }
        let def = self.program.complete(def);
        let mut members = Vec::with_capacity(def.fields.len());
        for field in stored_fields(def) {
            let mut member = Member::new(field.var.name.clone(), self.ir_type(&field.var.ty)?);
            if is_relaxed(&field.var.ty) {
                member.decorations.push(spirv::Decoration::RelaxedPrecision.into());
            }
            members.push(member);
        }
        self.require_declared(&def.attributes);
        let lowered = self.b.struct_type(StructType { name: def.name.clone(), members, decorations: Vec::new() });
        self.struct_types.insert(def.id, lowered);
        Ok(lowered)
    }

    fn plain_object_type(&mut self, ty: &Type, object: &ObjectType) -> Lowered<ir::Type> {
        use ObjectKind::*;
        match object.kind {
            RayQuery => Ok(self.b.intern_type(TypeKind::RayQuery)),
            InputPatch | OutputPatch => {
                let element = self.ir_type(&object.element)?;
                Ok(self.b.array_type(element, object.int_arg(0).unwrap_or(1) as u32))
            }
            // A stream has no state of its own.
            Stream(_) => Ok(self.b.tuple_type(&[])),
            ExtResultId => self.ir_type(&object.element),
            BufferPointer => self.buffer_pointer_type(ty, object),
            SpirvType | SpirvOpaqueType | ExtType => self.inline_type(object),
            kind if has_counter(kind) => {
                let pointers = [interface::object_type(self, ty)?, interface::counter_type(self)];
                Ok(self.b.tuple_type(&pointers))
            }
            kind if kind.is_resource() => interface::object_type(self, ty),
            _ => Err(self.error(format!("a value of type '{ty}' cannot be stored or passed"))),
        }
    }
}

/// How many vectors a numeric type is made of in the IR, and how many lanes each has.
pub(crate) fn ir_shape(ty: &Type) -> (u32, u32) {
    match *ty {
        Type::Vector(_, lanes) | Type::Matrix(_, 1, lanes) | Type::Matrix(_, lanes, 1) => (1, lanes.into()),
        Type::Matrix(_, rows, columns) => (rows.into(), columns.into()),
        _ => (1, 1),
    }
}

/// The type of `ty[i]`.
pub(crate) fn element_type(ty: &Type) -> Type {
    match ty {
        Type::Vector(scalar, _) => Type::Scalar(*scalar),
        Type::Matrix(scalar, _, columns) => Type::Vector(*scalar, *columns),
        Type::Array(array) => array.element.clone(),
        Type::Object(object) => object.element.clone(),
        _ => ty.clone(),
    }
}

/// Whether the object is a block of memory, and so stands for a pointer.
pub(crate) fn is_buffer(kind: ObjectKind) -> bool {
    use ObjectKind::*;
    has_counter(kind) || matches!(kind, StructuredBuffer(_) | ByteAddressBuffer(_) | ConstantBuffer | TextureBuffer)
}

pub(crate) fn has_counter(kind: ObjectKind) -> bool {
    use ObjectKind::*;
    matches!(kind, AppendBuffer | ConsumeBuffer | StructuredBuffer(Access::ReadWrite | Access::RasterizerOrdered))
}

/// Whether this is a ray query or an array of them.
pub(crate) fn is_ray_query(ty: &Type) -> bool {
    ty.innermost().object_kind() == Some(ObjectKind::RayQuery)
}

pub(crate) fn holds_ray_query(ty: &Type) -> bool {
    is_ray_query(ty) || (ty.contains_object() && any_field(ty, |field| is_ray_query(&field.var.ty)))
}

/// Whether any field at any depth passes `test`. Each struct is searched once, however often it occurs.
pub(crate) fn any_field(ty: &Type, test: impl Fn(&Field) -> bool) -> bool {
    let (mut waiting, mut seen) = (Vec::from_iter(ty.innermost().as_struct()), FxHashSet::default());
    while let Some(def) = waiting.pop() {
        if def.fields.iter().any(&test) {
            return true;
        }
        let inner = def.fields.iter().filter_map(|field| field.var.ty.innermost().as_struct());
        waiting.extend(inner.filter(|def| seen.insert(def.id)));
    }
    false
}

pub(crate) fn is_relaxed(ty: &Type) -> bool {
    ty.innermost().scalar().is_some_and(Scalar::is_min_precision)
}

/// The flags of an operation that gives a `ty`.
pub(crate) fn precision_flags(ty: &Type) -> Flags {
    if is_relaxed(ty) { Flags::RELAXED } else { Flags::empty() }
}

/// [`Flags::PRECISE`] if the keyword is among `modifiers`.
pub(crate) fn precise_flag(modifiers: Modifiers) -> Flags {
    if modifiers.contains(Modifiers::PRECISE) { Flags::PRECISE } else { Flags::empty() }
}

/// The flags of the IR variable that holds `var`.
pub(crate) fn variable_flags(var: &Variable) -> Flags {
    precision_flags(&var.ty) | precise_flag(var.modifiers)
}
