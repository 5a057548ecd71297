//! Declarations as text, and the kinds that editors sort names into.

use std::fmt::Write;

use hlsl_sema::{
    decl::{Function, Modifiers, Variable},
    hir::Value,
    scope::{Callable, Entity},
    types::Type,
};
use hlsl_syntax::{Position, SyntaxKind};

use crate::meaning::{Meaning, Names};

/// Longer constants are shown without their values.
const MAX_SHOWN_SCALARS: usize = 16;

/// What sort of thing a name stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Namespace,
    Type,
    Struct,
    Enum,
    TypeParameter,
    Parameter,
    Variable,
    Field,
    Constant,
    Function,
    Method,
    Macro,
}

/// A callable's text, in the parts that signature help needs.
pub(crate) struct Signature {
    /// Everything before the parenthesis.
    pub(crate) head: String,
    pub(crate) parameters: Vec<String>,
    pub(crate) tail: String,
}

impl Signature {
    pub(crate) fn text(&self) -> String {
        format!("{}({}){}", self.head, self.parameters.join(", "), self.tail)
    }
}

impl Meaning {
    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::Macro(_) => Kind::Macro,
            Self::Local(_) | Self::Global(_) | Self::Unchecked(_, SyntaxKind::Declarator) => Kind::Variable,
            Self::Parameter(_) | Self::Unchecked(_, SyntaxKind::Param) => Kind::Parameter,
            Self::Field(..) | Self::Swizzle(_) => Kind::Field,
            Self::Buffer(_) => Kind::Struct,
            Self::Function(function) if function.receiver.is_some() => Kind::Method,
            Self::Intrinsic(_, Some(_)) | Self::Unchecked(_, SyntaxKind::Function) => Kind::Method,
            Self::Function(_) | Self::Intrinsic(..) => Kind::Function,
            Self::BuiltInConstant(..) | Self::Unchecked(_, SyntaxKind::Enumerator) => Kind::Constant,
            Self::Unchecked(_, SyntaxKind::TypeParam) => Kind::TypeParameter,
            Self::BuiltInType(_) | Self::Unchecked(..) => Kind::Type,
            Self::Symbol(symbol) => match symbol.entity {
                Entity::Namespace(_) => Kind::Namespace,
                Entity::Constant(..) => Kind::Constant,
                Entity::Callable(_) | Entity::MemberDefinition(_) => Kind::Function,
                Entity::Type(Type::Struct(_), _) => Kind::Struct,
                Entity::Type(Type::Enum(_), _) => Kind::Enum,
                _ => Kind::Type,
            },
        }
    }

    pub(crate) fn variable(&self) -> Option<&Variable> {
        match self {
            Self::Local(variable) | Self::Parameter(variable) => Some(variable),
            Self::Global(global) => Some(&global.var),
            Self::Field(def, index) => Some(&def.fields[*index as usize].var),
            _ => None,
        }
    }

    /// The declaration of `name`, as HLSL.
    pub(crate) fn declaration(&self, names: &Names, name: &str) -> String {
        let as_written = || names.definition(self).map(|at| directive_or_line(&at)).unwrap_or_default();
        match self {
            Self::Local(variable) | Self::Parameter(variable) => variable_text(variable, ""),
            Self::Global(global) => variable_text(&global.var, &global.prefix) + &value_text(global.value.as_deref()),
            Self::Field(def, index) => {
                variable_text(&def.fields[*index as usize].var, &format!("{}::", Type::Struct(def.clone())))
            }
            Self::Buffer(block) => format!("{} {name}", if block.is_texture_buffer { "tbuffer" } else { "cbuffer" }),
            Self::Function(_) | Self::Intrinsic(..) => self.signature(names).map(|it| it.text()).unwrap_or_default(),
            Self::Macro(_) | Self::Unchecked(..) => as_written(),
            Self::BuiltInType(ty) => ty.to_string(),
            Self::BuiltInConstant(ty, value) => format!("const {ty} {name}{}", value_text(Some(&[*value]))),
            Self::Swizzle(ty) => format!("{ty} {name}"),
            Self::Symbol(symbol) => match &symbol.entity {
                Entity::Namespace(_) => format!("namespace {name}"),
                Entity::Constant(ty, value) => format!("{ty} {name}{}", value_text(Some(&[*value]))),
                Entity::Type(Type::Struct(def), _) if def.name == name || def.name.is_empty() => {
                    let fields = names.program().complete(def).fields.iter();
                    let fields: String =
                        fields.map(|field| format!("    {};\n", variable_text(&field.var, ""))).collect();
                    format!("struct {name} {{\n{fields}}}")
                }
                Entity::Type(Type::Enum(def), _) if def.name == name => {
                    format!("enum {name} : {}", def.underlying.name())
                }
                Entity::Type(ty, _) => format!("typedef {ty} {name}"),
                _ => as_written(),
            },
        }
    }

    pub(crate) fn signature(&self, names: &Names) -> Option<Signature> {
        match self {
            Self::Function(function) => Some(function_signature(function)),
            Self::Intrinsic(intrinsic, object) => {
                let signature = intrinsic.signature(object.as_ref());
                let tail = signature.constraint.map(|types| format!(" // T is {types}")).unwrap_or_default();
                Some(Signature { head: signature.head, parameters: signature.parameters, tail })
            }
            Self::Macro(_) => written_signature(&names.definition(self)?),
            Self::Symbol(symbol) if matches!(symbol.entity, Entity::Callable(Callable::Template(_))) => {
                written_signature(&names.definition(self)?)
            }
            _ => None,
        }
    }

    /// An intrinsic's summary, or the `//` comment above a declaration.
    pub(crate) fn documentation(&self, names: &Names) -> Option<String> {
        match self {
            Self::Intrinsic(intrinsic, _) => Some(intrinsic.summary().into()),
            Self::Parameter(_) | Self::Unchecked(..) => None,
            _ => comment_above(&names.first_declaration(self)?),
        }
    }
}

fn variable_text(variable: &Variable, prefix: &str) -> String {
    let ty = variable.ty.to_string();
    let dimensions = variable.ty.innermost().to_string().len();
    let mut text = format!(
        "{}{} {prefix}{}{}",
        modifier_text(variable.modifiers),
        &ty[..dimensions],
        variable.name,
        &ty[dimensions..]
    );
    text.truncate(text.trim_end().len());
    text + &semantic_text(variable)
}

fn semantic_text(variable: &Variable) -> String {
    variable.semantic.as_ref().map(|semantic| format!(" : {semantic}")).unwrap_or_default()
}

fn modifier_text(modifiers: Modifiers) -> String {
    let spelled = |flag: &str| {
        let is_it = |text: &&str| text.replace('_', "").eq_ignore_ascii_case(&flag.replace('_', ""));
        hlsl_syntax::ast::Modifier::ALL.iter().map(|modifier| modifier.text()).find(is_it)
    };
    let words: String =
        modifiers.iter_names().filter_map(|(flag, _)| spelled(flag)).flat_map(|word| [word, " "]).collect();
    words.replace("in out ", "inout ").replace("const static ", "static const ")
}

fn value_text(values: Option<&[Value]>) -> String {
    let mut text = String::new();
    let values = values.filter(|values| values.len() <= MAX_SHOWN_SCALARS).unwrap_or_default();
    for (index, value) in values.iter().enumerate() {
        text += if index > 0 {
            ", "
        } else if values.len() > 1 {
            " = { "
        } else {
            " = "
        };
        _ = match value {
            Value::Bool(value) => write!(text, "{value}"),
            Value::Int(value) => write!(text, "{value}"),
            // The shortest digits that give the value in its own precision.
            Value::Float(value) if f64::from(*value as f32) == *value => write!(text, "{:?}", *value as f32),
            Value::Float(value) => write!(text, "{value:?}"),
        };
    }
    text + if values.len() > 1 { " }" } else { "" }
}

fn function_signature(function: &Function) -> Signature {
    let Function { result, prefix, params, .. } = function;
    let parameters =
        params.iter().map(|param| variable_text(&param.var, "") + if param.default.is_some() { " = ..." } else { "" });
    Signature {
        head: format!("{} {prefix}{}", result.ty, result.name),
        parameters: parameters.collect(),
        tail: semantic_text(result),
    }
}

/// The name at `position` and the list that directly follows it, as they are written.
fn written_signature(position: &Position) -> Option<Signature> {
    let (before, after) = position.file.lexed.text().split_at_checked(position.range.end as usize)?;
    let (list, _) = after.strip_prefix('(')?.split_once(')')?;
    let (mut parameters, mut depth) = (vec![String::new()], 0);
    for character in list.chars() {
        depth += i32::from(character == '<') - i32::from(character == '>');
        match parameters.last_mut() {
            Some(last) if character != ',' || depth > 0 => last.push(character),
            _ => parameters.push(String::new()),
        }
    }
    let parameters = parameters.iter().map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()).collect();
    Some(Signature { head: before.lines().next_back()?.trim().into(), parameters, tail: String::new() })
}

/// The line at `position`, with the lines that continue it.
fn directive_or_line(position: &Position) -> String {
    let start = (position.range.start + 1 - position.column) as usize;
    let mut continues = true;
    let lines = position.file.lexed.text()[start..].lines();
    let lines = lines.take_while(|line| std::mem::replace(&mut continues, line.ends_with('\\')));
    lines.collect::<Vec<_>>().join("\n").trim().into()
}

fn comment_above(position: &Position) -> Option<String> {
    let start = (position.range.start + 1 - position.column) as usize;
    let above = position.file.lexed.text()[..start].lines().rev().map(str::trim);
    let above = above.skip_while(|line| line.starts_with('[') && line.ends_with(']'));
    let mut lines: Vec<_> =
        above.map_while(|line| line.strip_prefix("//")).map(|line| line.trim_start_matches('/').trim()).collect();
    lines.reverse();
    Some(lines.join("\n")).filter(|text| !text.is_empty())
}
