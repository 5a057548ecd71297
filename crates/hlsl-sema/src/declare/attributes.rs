//! Reads attributes, semantics, registers and `layout` qualifiers.

use std::sync::Arc;

use hlsl_syntax::ast::{self, Annotation};
use smallvec::SmallVec;
use smol_str::{SmolStr, StrExt, format_smolstr};

use crate::{
    attribute::{Attribute, AttributeArg, AttributeKind, Attributes},
    checker::Checker,
    decl::Variable,
    hir::{ExprKind, Value},
    leniency::Leniency,
};

/// What an attribute stands on, as the letter that [`AttributeKind::rule`] uses.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Target {
    Function = b'f',
    Variable = b'v',
    Param = b'p',
    Type = b't',
    Loop = b'l',
    If = b'i',
    Switch = b's',
    OtherStatement = b'-',
}

type Args = SmallVec<AttributeArg, 3>;

impl Checker<'_> {
    pub(crate) fn attributes<'t>(
        &mut self,
        written: impl Iterator<Item = ast::Attribute<'t>>,
        target: Target,
    ) -> Attributes {
        let mut attributes = Attributes::default();
        for node in written {
            if let Some(attribute) = self.attribute(node, target) {
                attributes.push(attribute);
            }
        }
        if target == Target::Loop
            && let Some(unroll) = attributes.get(AttributeKind::Unroll)
            && (attributes.has(AttributeKind::Loop) || attributes.has(AttributeKind::FastOpt))
            && !self.options.allows(Leniency::MisplacedModifiers)
        {
            self.error(unroll.loc.offset, "'unroll' cannot be used together with 'loop' or 'fastopt'");
        }
        attributes
    }

    fn attribute(&mut self, node: ast::Attribute<'_>, target: Target) -> Option<Attribute> {
        let token = node.name()?;
        let (name, loc) = (token.text().to_ascii_lowercase_smolstr(), self.loc(token.offset()));
        let name = match node.namespace().map(ast::Token::text) {
            Some("spv") => {
                return Some(Attribute {
                    kind: AttributeKind::Spv,
                    args: SmallVec::from([AttributeArg::String(name)]),
                    loc,
                });
            }
            Some(namespace) => format_smolstr!("{namespace}::{name}"),
            None => name,
        };
        let Some(kind) = AttributeKind::from_name(&name) else {
            if name.starts_with("node") {
                self.error(
                    loc.offset,
                    format!("'{}' belongs to work graphs, which hlslc does not support", token.text()),
                );
            } else {
                self.warn("unknown-attributes", loc.offset, format!("unknown attribute '{name}' ignored"));
            }
            return None;
        };
        let (_, _, targets) = kind.rule();
        if !targets.as_bytes().contains(&(target as u8)) {
            let message = format!("attribute '{name}' does not apply here");
            if (name.starts_with("vk::") || (targets == "f" && target == Target::Variable))
                && !self.options.allows(Leniency::MisplacedModifiers)
            {
                self.error(loc.offset, message);
            } else {
                self.warn("ignored-attributes", loc.offset, message);
            }
            return None;
        }
        Some(Attribute { kind, args: self.attribute_args(node, kind, loc.offset)?, loc })
    }

    fn attribute_args(&mut self, node: ast::Attribute<'_>, kind: AttributeKind, offset: u32) -> Option<Args> {
        let (name, pattern, _) = kind.rule();
        let may_be_short = kind == AttributeKind::NumThreads && self.options.allows(Leniency::MisplacedModifiers);
        let required = if may_be_short { 1 } else { pattern.find(['?', '*']).unwrap_or(pattern.len()) };
        let letters = || pattern.chars().filter(char::is_ascii_alphabetic);
        let repeated = letters().next_back().filter(|_| pattern.ends_with('*'));
        let count = node.args().count();
        if count < required || (repeated.is_none() && count > letters().count()) {
            let message = format!("wrong number of arguments for attribute '{name}'");
            match self.options.allows(Leniency::MisplacedModifiers) {
                true => self.warn("ignored-attributes", offset, message),
                false => self.error(offset, message),
            };
            return None;
        }
        let expected = letters().chain(repeated.into_iter().cycle());
        let args = node.args().zip(expected).map(|(arg, letter)| self.attribute_arg(arg, letter, name));
        let mut args: Args = args.collect::<Option<_>>()?;
        if may_be_short {
            args.resize(pattern.len(), AttributeArg::Int(1));
        }
        Some(args)
    }

    fn attribute_arg(&mut self, arg: ast::Expr<'_>, letter: char, name: &str) -> Option<AttributeArg> {
        let checked = self.expr(arg);
        let value = self.constant(checked).filter(|values| values.len() == 1).map(|values| values[0]);
        let root = &self.frame.body[checked];
        let wanted = match (letter, value, &root.kind) {
            _ if root.ty.is_error() => return None,
            ('i' | 'n', Some(Value::Int(value)), _) => return Some(AttributeArg::Int(value)),
            ('i', Some(Value::Bool(value)), _) => return Some(AttributeArg::Int(value.into())),
            ('i' | 'n', Some(Value::Float(value)), _) if value.fract() == 0.0 => {
                return Some(AttributeArg::Int(value as i64));
            }
            ('f', Some(Value::Float(value)), _) => return Some(AttributeArg::Float(value)),
            ('f', Some(Value::Int(value)), _) => return Some(AttributeArg::Float(value as f64)),
            ('s', _, ExprKind::String(text)) => return Some(AttributeArg::String(text.clone())),
            ('e', ..) | ('n', None, _) => {
                return Some(AttributeArg::Expr(Arc::new(self.fragment(|checker| checker.discarded(arg)))));
            }
            ('s', ..) => "a string",
            ('f', ..) => "a constant number",
            _ => "a constant integer",
        };
        self.error(arg.offset(), format!("this argument of attribute '{name}' must be {wanted}"));
        None
    }

    /// Adds what follows the colons after a name. Returns the width of a bit-field.
    pub(crate) fn annotate<'t>(
        &mut self,
        var: &mut Variable,
        annotations: impl Iterator<Item = Annotation<'t>>,
    ) -> Option<ast::BitField<'t>> {
        let mut bit_field = None;
        for annotation in annotations {
            let (kind, args) = match annotation {
                Annotation::Register(register) => (AttributeKind::Register, self.register(register)),
                Annotation::PackOffset(offset) => (AttributeKind::PackOffset, self.pack_offset(offset)),
                Annotation::Semantic(semantic) => {
                    var.semantic = semantic.name().map(|name| name.text().into());
                    continue;
                }
                Annotation::BitField(width) => {
                    bit_field = Some(width);
                    continue;
                }
            };
            if let Some(args) = args {
                var.attributes.push(Attribute { kind, args, loc: self.loc(annotation.offset()) });
            }
        }
        bit_field
    }

    fn register(&mut self, register: ast::Register<'_>) -> Option<Args> {
        let (mut class, mut number, mut space, mut profile) = (SmolStr::default(), 0, -1, None);
        for (position, token) in register.args().enumerate() {
            let text = token.text().to_ascii_lowercase_smolstr();
            let (letters, digits) = text.split_at(text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len()));
            match (letters, digits.parse::<u32>()) {
                ("space", Ok(value)) => space = value.into(),
                (_, Err(_)) if text.len() == 1 && class.is_empty() => class = text,
                (_, Ok(value)) if letters.len() == 1 && class.is_empty() => {
                    (class, number) = (letters.into(), value.into())
                }
                _ if position == 0 && register.args().nth(1).is_some() => profile = Some(AttributeArg::String(text)),
                _ => {
                    self.error(token.offset(), format!("'{}' is neither a register nor a space", token.text()));
                    return None;
                }
            }
        }
        if let Some(subscript) = register.subscript() {
            number = self.integer_constant(subscript, "a register's subscript")?.wrapping_add(number);
        }
        let mut args: Args =
            SmallVec::from([AttributeArg::String(class), AttributeArg::Int(number), AttributeArg::Int(space)]);
        args.extend(profile);
        Some(args)
    }

    fn pack_offset(&mut self, node: ast::PackOffset<'_>) -> Option<Args> {
        let register = node.register()?.text().strip_prefix(['c', 'C']);
        let register = register.and_then(|digits| if digits.is_empty() { Some(0) } else { digits.parse::<u16>().ok() });
        let component = node.component().map_or("x", ast::Token::text);
        let component = ["xyzw", "rgba"].iter().find_map(|set| set.find(component)).filter(|_| component.len() == 1);
        let Some((register, component)) = register.zip(component) else {
            self.error(node.offset(), "packoffset takes a register and an optional component, such as 'c2.y'");
            return None;
        };
        Some(SmallVec::from([AttributeArg::Int(i64::from(register) * 16 + component as i64 * 4)]))
    }

    /// Adds glslang's `layout(...)` qualifiers, as the `vk::` attributes that mean the same where there are such.
    pub(crate) fn layout<'t>(&mut self, attributes: &mut Attributes, items: impl Iterator<Item = ast::LayoutItem<'t>>) {
        let mut binding: Option<Attribute> = None;
        let mut set = None;
        for item in items {
            let name = item.name().map_or("", ast::Token::text).to_ascii_lowercase_smolstr();
            let value = item.value().and_then(|value| self.integer_constant(value, "a layout qualifier's value"));
            let mut attribute = Attribute {
                kind: AttributeKind::Layout,
                args: value.map(AttributeArg::Int).into_iter().collect(),
                loc: self.loc(item.offset()),
            };
            let same = AttributeKind::from_name(&format!("vk::{name}"));
            match same.filter(|kind| kind.rule().1.starts_with('i') == value.is_some()) {
                Some(kind) => attribute.kind = kind,
                None => attribute.args.insert(0, AttributeArg::String(name.clone())),
            }
            set = set.or(value.filter(|_| name == "set"));
            match attribute.kind {
                AttributeKind::VkBinding => binding = Some(attribute),
                _ => attributes.push(attribute),
            }
        }
        if let Some(mut binding) = binding {
            binding.args.extend(set.map(AttributeArg::Int));
            attributes.push(binding);
        }
    }
}
