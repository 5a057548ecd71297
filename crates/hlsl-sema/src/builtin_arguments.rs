//! The template arguments of built-in types.

use crate::types::{Major, ObjectKind, ObjectType, Scalar, TemplateArg, Type};
use std::sync::Arc;

/// The arguments of `vector` or `matrix`, which default to `float` and 4.
pub(crate) fn shaped<const N: usize>(args: &[TemplateArg]) -> Result<(Scalar, [u8; N]), String> {
    let scalar = match args.first() {
        None => Scalar::F32,
        Some(TemplateArg::Type(Type::Scalar(scalar))) => *scalar,
        Some(TemplateArg::Type(Type::Enum(def))) => def.underlying,
        Some(other) => return Err(format!("'{other}' cannot be used as a type parameter where a scalar is required")),
    };
    let mut sizes = [4; N];
    for (index, arg) in args.iter().skip(1).enumerate() {
        *sizes.get_mut(index).ok_or("too many template arguments")? = match arg.as_int() {
            Some(size @ 1..=4) => size as u8,
            _ => {
                return Err(format!(
                    "invalid size '{arg}': the valid range is 1 to 4 (long vectors are not supported)"
                ));
            }
        };
    }
    Ok((scalar, sizes))
}

pub(crate) fn object(
    kind: ObjectKind,
    mut args: Vec<TemplateArg>,
    major: Option<Major>,
    takes_any_texel: bool,
) -> Result<Type, String> {
    use ObjectKind::*;
    // Whether an element type comes first, and how many integers may follow it.
    let (has_element, integers) = match kind {
        Texture(shape, _) | SampledTexture(shape) => (true, 0..=usize::from(shape.is_multisampled())),
        InputPatch | OutputPatch | IntegralConstant => (true, 1..=1),
        BufferPointer => (true, 0..=1),
        RayQuery => (false, 1..=2),
        FeedbackTexture(_) | ExtType => (false, 1..=1),
        SpirvType => (false, 3..=3),
        SpirvOpaqueType => (false, 1..=1),
        _ => (true, 0..=0),
    };

    let element = match args.first() {
        _ if !has_element => Type::Void,
        None if has_texels(kind) && (takes_any_texel || has_default_texel(kind)) => Type::Vector(Scalar::F32, 4),
        Some(TemplateArg::Type(_)) => args.remove(0).as_type().cloned().unwrap_or(Type::Void),
        _ => return Err(format!("'{kind}' needs a type as its first template argument")),
    };
    let counted = args.iter().take_while(|arg| arg.as_int().is_some()).count();
    let takes_operands = matches!(kind, SpirvType | SpirvOpaqueType);
    if !integers.contains(&counted) || (counted < args.len() && !takes_operands) {
        return Err(format!("wrong number or kind of template arguments for '{kind}'"));
    }
    let element = match element {
        Type::Enum(def) if has_texels(kind) => Type::Scalar(def.underlying),
        Type::Array(array) if array.length.is_none() => {
            return Err(format!("an array needs a length to be the element of '{kind}'"));
        }
        other => other,
    };
    let object = ObjectType { kind, element, args: args.into(), major };
    match element_fault(&object, takes_any_texel).filter(|_| has_element) {
        Some(fault) => Err(fault),
        None => Ok(Type::Object(Arc::new(object))),
    }
}

fn has_texels(kind: ObjectKind) -> bool {
    matches!(kind, ObjectKind::Texture(..) | ObjectKind::SampledTexture(_) | ObjectKind::SubpassInput { .. })
}

fn element_fault(object: &ObjectType, takes_any_texel: bool) -> Option<String> {
    use ObjectKind::*;
    let (kind, element, is_texel) = (object.kind, &object.element, has_texels(object.kind));
    let is_short_vector = matches!(element, Type::Scalar(_) | Type::Vector(..));
    Some(match kind {
        _ if *element == Type::Void => "'void' cannot be used as a type parameter".into(),
        _ if is_texel && !is_short_vector && !takes_any_texel => {
            "elements of typed buffers and textures must be scalars or vectors".into()
        }
        _ if is_texel && element.flat_len() * u64::from(element.scalar().map_or(32, Scalar::bits)) > 128 => {
            "elements of typed buffers and textures must fit in four 32-bit quantities".into()
        }
        ConstantBuffer | TextureBuffer if element.as_struct().is_none() => {
            format!("'{element}' cannot be used as a type parameter where a struct is required")
        }
        InputPatch | OutputPatch if !matches!(object.int_arg(0), Some(1..=32)) => {
            "a patch has 1 to 32 control points".into()
        }
        StructuredBuffer(_) | AppendBuffer | ConsumeBuffer | InputPatch | OutputPatch | Stream(_)
            if element.contains_resource() =>
        {
            format!("'{element}' holds a resource, so it cannot be the element of '{kind}'")
        }
        _ => return None,
    })
}

fn has_default_texel(kind: ObjectKind) -> bool {
    !matches!(kind, ObjectKind::Texture(shape, _) if shape.is_multisampled() || kind.is_writable())
}
