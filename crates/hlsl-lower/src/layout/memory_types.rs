//! The IR types, with offsets and strides, of what lies in buffers.

use hlsl_sema::types::{Major, Scalar, Type};
use hlslc_ir::{self as ir, Member, StructType, TypeKind};
use rustc_hash::FxHashMap;
use spirv::Decoration;

use super::{Layout, MemberLayout, Parts, Rules};
use crate::context::{Context, Lowered};

/// The laid-out structs that have been made, by the address of their members, which [`super::Layouts`] keeps.
pub(crate) type MemoryTypes = FxHashMap<*const MemberLayout, ir::Type>;

/// The IR type of a `ty` that a physical pointer points to.
pub(crate) fn pointee_type(cx: &mut Context, ty: &Type) -> Lowered<ir::Type> {
    let rules = Rules::storage(cx.options);
    let layout = of_type(cx, ty, rules)?;
    memory_type(cx, ty, &layout, Matrices::Native, rules)
}

/// The layout of a `ty`, with any error reported at the code being lowered.
pub(crate) fn of_type(cx: &mut Context, ty: &Type, rules: Rules) -> Lowered<Layout> {
    let loc = cx.loc().unwrap_or_default();
    cx.interface.layouts.of_type(ty, None, rules, loc).map_err(|error| cx.report(error))
}

/// The members of the IR struct for a laid-out struct or block.
pub(crate) fn memory_members(cx: &mut Context, members: &[MemberLayout], rules: Rules) -> Lowered<Vec<Member>> {
    members_within(cx, members, u32::MAX, rules)
}

/// The members of a struct after which something else may start at `end`.
fn members_within(cx: &mut Context, members: &[MemberLayout], end: u32, rules: Rules) -> Lowered<Vec<Member>> {
    let next_offsets = members.iter().skip(1).map(|next| next.offset).chain([end]);
    let lower = |(member, next): (&MemberLayout, u32)| {
        let form = if is_crowded(member, next) { Matrices::AsArrays } else { Matrices::Native };
        memory_member(cx, member, form, rules)
    };
    members.iter().zip(next_offsets).map(lower).collect()
}

/// How floating-point matrices are declared.
#[derive(Clone, Copy, PartialEq)]
enum Matrices {
    Native,
    AsArrays,
}

/// Whether `next` lies in the padding of a row-major matrix's last row. Vulkan allows that only after an array.
fn is_crowded(member: &MemberLayout, next: u32) -> bool {
    let Some((stride, Major::Row)) = member.layout.matrix() else { return false };
    let end = member.offset.saturating_add(member.layout.size.next_multiple_of(stride));
    (member.offset..end).contains(&next)
}

fn memory_member(cx: &mut Context, member: &MemberLayout, form: Matrices, rules: Rules) -> Lowered<Member> {
    let mut result = Member::new(member.name.clone(), memory_type(cx, &member.ty, &member.layout, form, rules)?);
    result.decorations.push(cx.b.word_decoration(Decoration::Offset, member.offset));
    let innermost = member.ty.innermost();
    if let Some((stride, major)) = member.layout.matrix().filter(|_| is_native_matrix(innermost, form)) {
        result.decorations.push(cx.b.word_decoration(Decoration::MatrixStride, stride));
        // A row in HLSL is a column in SPIR-V.
        result.decorations.push(if major == Major::Row { Decoration::ColMajor } else { Decoration::RowMajor }.into());
    }
    if innermost.scalar().is_some_and(Scalar::is_min_precision) {
        result.decorations.push(Decoration::RelaxedPrecision.into());
    }
    for declared in cx.declared_decorations(&member.attributes)? {
        result.decorations.retain(|computed| computed.kind != declared.kind);
        result.decorations.push(declared);
    }
    Ok(result)
}

fn is_native_matrix(ty: &Type, form: Matrices) -> bool {
    form == Matrices::Native && matches!(ty, Type::Matrix(scalar, 2.., 2..) if scalar.is_float())
}

fn memory_type(cx: &mut Context, ty: &Type, layout: &Layout, form: Matrices, rules: Rules) -> Lowered<ir::Type> {
    match (ty, &layout.parts) {
        (Type::Struct(def), Parts::Struct(members)) => {
            if let Some(&known) = cx.interface.memory_types.get(&members.as_ptr()) {
                return Ok(known);
            }
            let end = if rules.has_open_structs() { layout.size } else { u32::MAX };
            let (name, lowered) = (def.name.clone(), members_within(cx, members, end, rules)?);
            let made = cx.b.struct_type(StructType { name, members: lowered, decorations: Vec::new() });
            cx.interface.memory_types.insert(members.as_ptr(), made);
            Ok(made)
        }
        (Type::Array(array), Parts::Array { stride, element }) => {
            let (element, stride) = (memory_type(cx, &array.element, element, form, rules)?, Some(*stride));
            Ok(cx.b.intern_type(match array.length {
                Some(length) => TypeKind::Array { element, length, stride },
                None => TypeKind::RuntimeArray { element, stride },
            }))
        }
        (&Type::Matrix(scalar, rows, columns), &Parts::Matrix { stride, major }) if !is_native_matrix(ty, form) => {
            let (count, length) = if major == Major::Row { (rows, columns) } else { (columns, rows) };
            let element = cx.ir_type(&Type::scalar_or_vector(stored_scalar(scalar), length))?;
            let array = cx.b.intern_type(TypeKind::Array { element, length: count.into(), stride: Some(stride) });
            Ok(if major == Major::Column && length > 1 { columns_struct(cx, array) } else { array })
        }
        _ if ty.scalar() == Some(Scalar::Bool) => cx.ir_type(&ty.with_scalar(Scalar::U32)),
        // As in DXC, the host sees an `int` whatever the enumerators are.
        (Type::Enum(def), _) if def.underlying == Scalar::U32 => Ok(ir::Type::I32),
        _ => cx.ir_type(ty),
    }
}

/// SPIR-V has no integer matrices, so this wrapper tells an array of columns from the usual array of rows.
fn columns_struct(cx: &mut Context, columns: ir::Type) -> ir::Type {
    let mut member = Member::new("columns", columns);
    member.decorations.push(cx.b.word_decoration(Decoration::Offset, 0));
    cx.b.struct_type(StructType { name: "ColumnMajor".into(), members: vec![member], decorations: Vec::new() })
}

fn stored_scalar(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::U32 } else { scalar }
}
