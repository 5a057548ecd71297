//! Rows as text, for messages, editors and the reference page.

use std::fmt::{self, Write};

use super::descriptor::{Descriptor, Element, Form, Owner, Pattern, Size, Sort};
use super::{Intrinsic, Namespace, constant, constant_names, texel_scalar};
use crate::decl::ParamMode;
use crate::types::Type;

/// A row in HLSL's notation. `T` is the element slot, and a trailing `<>` stands for the shape slot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// The result type and the name.
    pub head: String,
    /// Each parameter with its mode, type and name; an optional one is in brackets.
    pub parameters: Vec<String>,
    /// What `T` may be, if the row mentions it.
    pub constraint: Option<&'static str>,
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.head, self.parameters.join(", "))?;
        self.constraint.map_or(Ok(()), |constraint| write!(f, " where T is {constraint}"))
    }
}

impl Intrinsic {
    /// The signature; for a method, as it is on `object` if that is given.
    pub fn signature(self, object: Option<&Type>) -> Signature {
        let row = self.row();
        let names: Vec<_> = self.parameter_names().split(' ').collect();
        let parameters = row.parameters(object.and_then(Type::object_kind));
        let has_slot = parameters.clone().any(|it| matches!(it.descriptor.pattern, Pattern::Numeric(Element::Slot, _)));
        let parameters = parameters.map(|parameter| {
            let text = format!("{} {}", describe(parameter.descriptor, object), names[parameter.index]);
            if parameter.is_optional { format!("[{text}]") } else { text }
        });
        let namespace = if row.owner == Owner::Vk { "vk::" } else { "" };
        Signature {
            head: format!("{} {namespace}{}", describe(row.result, object), self.name()),
            parameters: parameters.collect(),
            constraint: has_slot.then(|| row.class.description()),
        }
    }
}

fn describe(descriptor: Descriptor, object: Option<&Type>) -> String {
    let contents = object.and_then(Type::as_object).map(|object| &object.element);
    let ty = match descriptor.pattern {
        Pattern::Void => "void".to_owned(),
        Pattern::Numeric(element, form) => {
            let element = match element {
                Element::Fixed(scalar) => scalar.name(),
                Element::Unsigned => "uint",
                Element::Slot | Element::Same => "T",
                Element::Texel => contents.map_or("Component", |texel| texel_scalar(texel).name()),
            };
            format!("{element}{}", suffix(form, object))
        }
        Pattern::Contents => contents.map_or("Element".to_owned(), Type::to_string),
        Pattern::Given => "U".to_owned(),
        Pattern::GivenPointer => "vk::BufferPointer<U>".to_owned(),
        Pattern::Own(sort) => sort_name(sort).to_owned(),
        Pattern::Rest => "...".to_owned(),
    };
    match descriptor.mode {
        ParamMode::In => ty,
        ParamMode::Out => format!("out {ty}"),
        ParamMode::InOut => format!("inout {ty}"),
        ParamMode::Reference => format!("{ty}&"),
    }
}

fn suffix(form: Form, object: Option<&Type>) -> String {
    let known = |size: Size| size.on(object.and_then(Type::object_kind));
    let letter = |size| if let Size::Slot(slot) = size { ["n", "r", "c"][usize::from(slot)] } else { "d" };
    match form {
        Form::Scalar | Form::ExactScalar => String::new(),
        Form::Slot => "<>".to_owned(),
        Form::Vector(size) => match known(size) {
            Some(1) => String::new(),
            Some(size) => size.to_string(),
            None => format!("<{}>", letter(size)),
        },
        Form::Matrix(rows, columns) => match known(rows).zip(known(columns)) {
            Some((rows, columns)) => format!("{rows}x{columns}"),
            None => format!("<{}, {}>", letter(rows), letter(columns)),
        },
    }
}

fn sort_name(sort: Sort) -> &'static str {
    match sort {
        Sort::Object => "Object",
        Sort::Sampler | Sort::AnySampler => "SamplerState",
        Sort::ComparisonSampler => "SamplerComparisonState",
        Sort::SampledTexture => "sampler",
        Sort::AccelerationStructure => "RaytracingAccelerationStructure",
        Sort::BufferPointer => "vk::BufferPointer",
        Sort::Struct => "Struct",
        Sort::RayDesc => "RayDesc",
        Sort::String => "string",
    }
}

/// The reference page of all intrinsics and built-in constants, in Markdown.
pub fn reference_page() -> String {
    let mut page = include_str!("introduction.md").to_owned();
    write_tables(&mut page).expect("writing to a string cannot fail");
    page
}

fn write_tables(page: &mut String) -> fmt::Result {
    for section in Intrinsic::ALL.chunk_by(|a, b| a.section() == b.section()) {
        writeln!(page, "\n## {}\n\n| Signature | Meaning |\n| --- | --- |", section[0].section())?;
        let mut rows = section.to_vec();
        rows.sort_by_key(|row| row.name().to_ascii_lowercase());
        for row in rows {
            let Signature { head, parameters, constraint } = row.signature(None);
            let constraint = constraint.map_or(String::new(), |types| format!(" `T` is {types}."));
            writeln!(page, "| `{head}({})` | {}{constraint} |", parameters.join(", "), row.summary())?;
        }
    }
    writeln!(page, "\n## Constants\n\n| Name | Value |\n| --- | --- |")?;
    for (namespace, prefix) in [(Namespace::Global, ""), (Namespace::Vk, "vk::")] {
        for name in constant_names(namespace) {
            writeln!(page, "| `{prefix}{name}` | {:#x} |", constant(namespace, name).unwrap_or_default())?;
        }
    }
    Ok(())
}
