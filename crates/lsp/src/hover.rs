//! Hover: a name's declaration, its comment, and where the host finds it.

use hlsl_lower::{
    description::{Resource, ResourceKind},
    layout::{Layout, MemberLayout, Parts},
};
use hlsl_sema::{decl::Storage, types::Type};
use ls_types as lsp;

use crate::{meaning::Meaning, project::identity, server::Server, view::View};

pub(crate) fn hover(server: &mut Server<'_>, view: &View, offset: usize) -> Option<lsp::Hover> {
    let (word, meaning) = view.meaning_at(offset)?;
    let name = view.text_of(word);
    let mut paragraphs = vec![format!("```hlsl\n{}\n```", meaning.declaration(&view.names, name))];
    if matches!(meaning, Meaning::Global(_) | Meaning::Buffer(_) | Meaning::Field(..)) {
        let resources = &mut server.documents.get_mut(&identity(&*view.file.path))?.resources;
        if !view.names.has_errors() {
            *resources = hlsl_lower::describe_resources(view.names.program(), &view.job.options.lowering);
        }
        paragraphs.extend(placement(view, &meaning, name, resources));
    }
    paragraphs.extend(meaning.documentation(&view.names));
    let contents = lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value: paragraphs.join("\n\n") };
    Some(lsp::Hover { contents: lsp::HoverContents::Markup(contents), range: Some(view.lines.range(&word.bytes())) })
}

/// Resources are matched by name, so that an older list still serves while the code has errors.
fn placement(view: &View, meaning: &Meaning, name: &str, resources: &[Resource]) -> Vec<String> {
    let in_block = |block: &str| {
        let resource = resources
            .iter()
            .find(|resource| resource.name.starts_with(block) && (block == "$" || resource.name == block))?;
        Some(member_text(member(resource.layout.as_ref()?, name)?, &format!("`{}`", resource.name)))
    };
    let own = || resources.iter().find(|resource| resource.name == name).map(binding_text);
    let single = match meaning {
        Meaning::Field(def, _) => {
            let owner = Type::Struct(def.clone()).to_string();
            let in_resource = |resource: &Resource| {
                let layout = find_struct(resource.ty.innermost(), resource.layout.as_ref()?, &owner)?;
                Some(member_text(member(layout, name)?, &format!("`{owner}` in `{}`", resource.name)))
            };
            return resources.iter().filter_map(in_resource).collect();
        }
        Meaning::Global(global) => match global.storage {
            Storage::BufferMember { block, .. } => {
                view.names.program().block(block).and_then(|block| in_block(&block.var.name))
            }
            Storage::Uniform => own().or_else(|| in_block("$")),
            _ => None,
        },
        _ => own(),
    };
    single.into_iter().collect()
}

fn member<'a>(layout: &'a Layout, name: &str) -> Option<&'a MemberLayout> {
    layout.members().iter().find(|member| member.name == name)
}

/// The layout of the struct called `owner` within a value or a buffer of type `ty`.
fn find_struct<'a>(ty: &Type, layout: &'a Layout, owner: &str) -> Option<&'a Layout> {
    if let Parts::Array { element, .. } = &layout.parts {
        return find_struct(ty.innermost(), element, owner);
    }
    // A constant buffer's block is its struct. A structured buffer's holds an array of them.
    let ty = ty.as_object().map_or(ty, |object| &object.element);
    let holds_elements = matches!(layout.members(), [only] if only.ty.innermost() == ty);
    if ty.as_struct().is_some() && !holds_elements && ty.to_string() == owner {
        return Some(layout);
    }
    layout.members().iter().find_map(|member| find_struct(&member.ty, &member.layout, owner))
}

fn member_text(member: &MemberLayout, whole: &str) -> String {
    let stride = match member.layout.parts {
        Parts::Array { stride, .. } | Parts::Matrix { stride, .. } => format!(", stride {stride}"),
        _ => String::new(),
    };
    format!("Offset {} of {whole}, size {}{stride}", member.offset, member.layout.size)
}

fn binding_text(resource: &Resource) -> String {
    let place = match resource.binding {
        Some(place) => format!("Set {}, binding {}", place.set, place.binding),
        None if resource.kind == ResourceKind::PushConstants => "Push constants".into(),
        None => "Shader record".into(),
    };
    match resource.layout.as_ref().filter(|layout| layout.size > 0) {
        Some(layout) => format!("{place}, size {}", layout.size),
        None => place,
    }
}
