//! Misuse of the attributes that shape the host's view of a global.

use hlsl_sema::{
    Diagnostic, GlobalItem,
    attribute::{Attribute, AttributeKind as Kind},
    decl::{Global, Modifiers, Storage, Variable},
    types::{Access, ObjectKind, TextureShape, Type},
};

use rustc_hash::FxHashMap;

use super::image_formats;
use crate::options::Options;

/// Checks every global, since a declaration is wrong whether it is used or not.
pub(super) fn check(items: &[GlobalItem], options: &Options) -> Result<(), Diagnostic> {
    let (mut push_constant, mut built_ins) = (None, FxHashMap::default());
    for item in items {
        let (var, global) = match item {
            GlobalItem::Variable(global) => (&global.var, Some(&**global)),
            GlobalItem::Block(block) => (&block.var, None),
        };
        for attribute in var.attributes.iter() {
            let fault = match (item, global) {
                (GlobalItem::Block(block), _) => block_fault(attribute, var, block.is_texture_buffer, options),
                (_, global) => global.and_then(|global| variable_fault(attribute, global, options)),
            };
            if let Some(fault) = fault {
                return Err(Diagnostic::error(attribute.loc, format!("{} {fault}", attribute.kind.name())));
            }
            let clash = match attribute.kind {
                Kind::VkPushConstant => {
                    push_constant.replace(attribute).zip(Some("there can be only one push constant block"))
                }
                Kind::VkExtBuiltInInput | Kind::VkExtBuiltInOutput => {
                    let opposite =
                        built_ins.insert(attribute.uint(0), attribute).filter(|first| first.kind != attribute.kind);
                    opposite.zip(Some("a built-in cannot be both an input and an output"))
                }
                _ => None,
            };
            if let Some((first, message)) = clash {
                let mut error = Diagnostic::error(attribute.loc, message);
                error.note(first.loc, "the other one is here");
                return Err(error);
            }
        }
        if let Some(fault) = global.and_then(|global| declaration_fault(global, options)) {
            return Err(Diagnostic::error(var.loc, format!("'{}' {fault}", var.name)));
        }
    }
    Ok(())
}

const NO_BINDING: &str = "and vk::binding exclude each other";

fn block_fault(
    attribute: &Attribute,
    var: &Variable,
    is_texture_buffer: bool,
    options: &Options,
) -> Option<&'static str> {
    match attribute.kind {
        Kind::VkShaderRecordExt | Kind::VkShaderRecordNv if is_texture_buffer => Some("is only for constant buffers"),
        Kind::VkShaderRecordExt | Kind::VkShaderRecordNv if var.attributes.has(Kind::VkBinding) => Some(NO_BINDING),
        Kind::VkPushConstant if !options.is_glslang() => Some("is only for a global variable of struct type"),
        Kind::VkCounterBinding | Kind::VkConstantId | Kind::VkInputAttachmentIndex => {
            Some("cannot stand on a buffer block")
        }
        _ => None,
    }
}

fn variable_fault(attribute: &Attribute, global: &Global, options: &Options) -> Option<&'static str> {
    use ObjectKind::*;
    let var = &global.var;
    let kind = var.ty.innermost().object_kind();
    let is_uniform = global.storage == Storage::Uniform;
    let is_constant_buffer = var.ty.object_kind() == Some(ConstantBuffer);
    let unless = |holds: bool, fault| (!holds).then_some(fault);
    let unbound = || unless(!var.attributes.has(Kind::VkBinding), NO_BINDING);
    match attribute.kind {
        Kind::VkPushConstant => {
            let fits = is_uniform && (var.ty.as_struct().is_some() || is_constant_buffer);
            unless(fits, "is only for a global variable of struct type").or_else(unbound)
        }
        Kind::VkConstantId => unless(matches!(var.ty, Type::Scalar(_) | Type::Enum(_)), "is only for scalars"),
        _ if options.is_glslang() => None,
        Kind::VkShaderRecordExt | Kind::VkShaderRecordNv => {
            unless(is_constant_buffer, "is only for constant buffers").or_else(unbound)
        }
        Kind::VkBinding => unless(
            !is_uniform || var.ty.contains_resource() || var.attributes.has(Kind::VkPushConstant),
            "cannot stand on a variable that goes into $Globals",
        ),
        Kind::VkCounterBinding => unless(
            matches!(kind, Some(AppendBuffer | ConsumeBuffer | StructuredBuffer(Access::ReadWrite))),
            "is only for RWStructuredBuffer, AppendStructuredBuffer and ConsumeStructuredBuffer",
        ),
        Kind::VkInputAttachmentIndex => {
            unless(is_uniform && matches!(kind, Some(SubpassInput { .. })), "is only for a global SubpassInput")
        }
        Kind::VkCombinedImageSampler => unless(
            matches!(kind, Some(Texture(_, Access::Read) | Sampler | ComparisonSampler)),
            "is only for textures and samplers",
        ),
        Kind::VkImageFormat => match kind {
            Some(Texture(shape, access)) if access != Access::Read || shape == TextureShape::Buffer => {
                unless(image_formats::named(attribute.string(0)?).is_some(), "does not know this format")
            }
            _ => Some("is only for typed buffers and writable textures"),
        },
        Kind::VkOffset | Kind::VkLocation | Kind::VkIndex | Kind::VkBuiltIn => {
            Some("cannot stand on a global variable")
        }
        Kind::VkExtBuiltInOutput => {
            unless(!var.attributes.has(Kind::VkExtBuiltInInput), "and vk::ext_builtin_input exclude each other")
        }
        _ => None,
    }
}

fn declaration_fault(global: &Global, options: &Options) -> Option<&'static str> {
    let var = &global.var;
    let has = |kind| var.attributes.has(kind);
    if has(Kind::VkConstantId) {
        return match global.storage {
            Storage::Uniform => {
                global.value.is_none().then_some("is a specialisation constant, and needs a constant default")
            }
            _ => Some("is a specialisation constant, and cannot be static"),
        };
    }
    if has(Kind::VkExtBuiltInInput) || has(Kind::VkExtBuiltInOutput) {
        let needs_const = has(Kind::VkExtBuiltInInput) && !var.modifiers.contains(Modifiers::CONST);
        return match global.storage {
            Storage::Static => needs_const.then_some("is a built-in input, and must be const"),
            _ => Some("stands for a built-in, and must be static"),
        };
    }
    if global.storage == Storage::GroupShared && var.ty.contains_resource() {
        return Some("is groupshared, and cannot hold a resource");
    }
    let object = var.ty.innermost().as_object().filter(|_| global.storage == Storage::Uniform)?;
    match object.kind {
        ObjectKind::FeedbackTexture(_) => Some("is a feedback texture, which is not supported: Vulkan has none"),

        ObjectKind::SubpassInput { .. } if !matches!(object.element, Type::Scalar(_) | Type::Vector(..)) => {
            Some("is a subpass input, which holds a scalar or a vector")
        }
        ObjectKind::Texture(..) if !options.is_glslang() => {
            let format = image_formats::named(var.attributes.get(Kind::VkImageFormat)?.string(0)?)?;
            (!format.suits(&object.element)).then_some("has a vk::image_format that does not suit its element type")
        }
        _ => None,
    }
}
