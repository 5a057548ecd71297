//! Parses the text form. It checks only syntax; [`Module::verify`] checks the rest.

use std::str::FromStr;
use std::sync::LazyLock;

use logos::Logos;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::Op as S;

use crate::module::index;
use crate::{
    Decoration, EntryPoint, ExecutionMode, Flags, GlslOp, ImageType, Member, Module, Op, Region, StructType, Type,
    TypeKind, Value,
};

/// Why some text is not a module.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct ParseError {
    /// The line, from 1.
    pub line: usize,
    /// What should have been there.
    pub expected: &'static str,
}

impl std::fmt::Display for ParseError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "line {}: expected {}", self.line, self.expected)
    }
}

impl std::error::Error for ParseError {}

type Parsed<T> = Result<T, ParseError>;

/// Tokens are told apart by their text, so this only says where they end.
#[derive(Logos)]
#[logos(skip r"[ \t\r]+")]
#[logos(skip(r";[^\n]*", allow_greedy = true))]
enum Token {
    #[regex(r"[%@$#]?[-+.0-9A-Za-z_]+")]
    #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
    #[regex(r"[\n=,!(){}<>\[\]]")]
    Any,
}

static OPS: LazyLock<FxHashMap<String, Op>> = LazyLock::new(|| {
    use Op::{AtVertex, Block, Call, Continue, Exit, If, Inline, Loop, Param, Repeat, Return, Switch};
    let spirv = (0..=u16::MAX.into()).filter_map(S::from_u32).map(Op::Spv);
    let glsl = (0..=u8::MAX.into()).filter_map(GlslOp::from_u32).map(Op::Glsl);
    // Ours come last, to replace SPIR-V's operations of the same name.
    let own = [Inline, AtVertex, Call, Param, Op::Result, If, Switch, Loop, Block, Exit, Continue, Repeat, Return];
    spirv.chain(glsl).chain(own).map(|op| (op.to_string(), op)).collect()
});

impl FromStr for Module {
    type Err = ParseError;

    fn from_str(text: &str) -> Parsed<Module> {
        let tokens = Token::lexer(text).spanned().map(|(_, span)| &text[span]).collect();
        let mut parser =
            Parser { tokens, position: 0, module: Module::default(), values: <_>::default(), types: <_>::default() };
        while !parser.peek().is_empty() {
            if !parser.eat("\n") {
                parser.declaration()?;
            }
        }
        Ok(parser.module)
    }
}

struct Parser<'t> {
    tokens: Vec<&'t str>,
    position: usize,
    module: Module,
    values: FxHashMap<&'t str, Value>,
    types: FxHashMap<&'t str, Type>,
}

impl<'t> Parser<'t> {
    fn peek(&self) -> &'t str {
        self.tokens.get(self.position).copied().unwrap_or("")
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        self.position += usize::from(found);
        found
    }

    /// Consumes a token that `read` understands.
    fn take<T>(&mut self, expected: &'static str, read: impl FnOnce(&mut Self, &'t str) -> Option<T>) -> Parsed<T> {
        let (position, token) = (self.position, self.peek());
        self.position += 1;
        read(self, token).ok_or_else(|| ParseError {
            line: 1 + self.tokens.iter().take(position).filter(|&&token| token == "\n").count(),
            expected,
        })
    }

    fn expect(&mut self, token: &'static str) -> Parsed<()> {
        self.take(token, |_, found| (found == token).then_some(()))
    }

    /// A number or an enumerant, after an optional comma.
    fn word<T: FromStr>(&mut self) -> Parsed<T> {
        self.eat(",");
        self.take("a number or an enumerant", |_, token| token.parse().ok())
    }

    fn string(&mut self) -> Parsed<String> {
        self.take("a string", |_, token| unescape(token.strip_circumfix('"', '"')?))
    }

    fn function_number(&mut self) -> Parsed<u32> {
        self.take("a function number", |_, token| token.strip_prefix('#')?.parse().ok())
    }

    fn declaration(&mut self) -> Parsed<()> {
        if self.peek().starts_with('@') {
            return self.instruction(None);
        }
        match self.take("a declaration", |_, token| Some(token))? {
            "capability" => self.word().map(|word| self.module.capabilities.push(word)),
            "extension" => self.string().map(|name| self.module.require_extension(&name)),
            "entry" => self.entry_point(),
            "fn" => self.function(),
            "resolve" => {
                let (pointer, pointee) = (self.ty()?, self.ty()?);
                self.module.resolve_forward_pointer(pointer, pointee);
                Ok(())
            }
            name => {
                self.expect("=")?;
                let ty = if self.eat("forward") { self.module.forward_pointer() } else { self.struct_type()? };
                self.types.insert(name, ty);
                Ok(())
            }
        }
    }

    fn struct_type(&mut self) -> Parsed<Type> {
        self.expect("struct")?;
        let mut data =
            StructType { name: self.string()?.into(), decorations: self.decorations()?, members: Vec::new() };
        self.expect("{")?;
        while !self.eat("}") {
            self.eat(",");
            data.members.push(Member { ty: self.ty()?, name: self.string()?.into(), decorations: self.decorations()? });
        }
        Ok(self.module.struct_type(data))
    }

    fn entry_point(&mut self) -> Parsed<()> {
        let (model, name, function) = (self.word()?, self.string()?.into(), index(self.function_number()?));
        let interface = self.operands()?;
        let modes = self.tags(|mode, operands| ExecutionMode { mode, operands })?;
        self.module.entry_points.push(EntryPoint { name, model, function, interface, modes });
        Ok(())
    }

    fn function(&mut self) -> Parsed<()> {
        let next = format!("#{}", self.module.functions.len());
        self.take("the next function number", |_, token| (token == next).then_some(()))?;
        let (name, return_type) = (self.string()?, self.ty()?);
        let function = self.module.add_function(name, return_type);
        self.module.function_mut(function).no_inline = self.eat("no_inline");
        self.module.function_mut(function).exported = self.eat("exported");
        self.module.function_mut(function).decorations = self.decorations()?;
        self.region(self.module.function(function).body)
    }

    fn region(&mut self, region: Region) -> Parsed<()> {
        self.expect("{")?;
        while !self.eat("}") {
            if !self.eat("\n") {
                self.instruction(Some(region))?;
            }
        }
        Ok(())
    }

    /// An instruction of `region`, or else a declared item.
    fn instruction(&mut self, region: Option<Region>) -> Parsed<()> {
        let label = Some(self.peek()).filter(|token| token.starts_with(['%', '@']));
        if let Some(label) = label {
            self.eat(label);
            self.expect("=")?;
        }
        let op = self.take("an opcode", |_, token| OPS.get(token).copied())?;
        let ty = if label.is_some() && !op.is_construct() { self.ty()? } else { Type::VOID };
        let operands = self.operands()?;
        let value = match (region, op, self.module.as_pointer(ty), &operands[..]) {
            (Some(_), ..) => self.module.create(op, ty, &operands),
            (_, Op::Spv(S::Variable), Some((class, pointee)), _) => {
                self.module.add_global(class, pointee, operands.first().copied())
            }
            (_, Op::Spv(S::SpecConstant), _, &[default]) => {
                self.module.add_spec_constant(ty, self.module.as_constant(default).unwrap_or(0))
            }
            _ => self.module.add_item(op, ty, &operands),
        };
        self.values.extend(label.map(|label| (label, value)));
        self.annotations(value)?;
        if let Some(region) = region {
            self.module.append(region, value);
            while self.peek() == "{" {
                let child = self.module.add_region(value);
                self.region(child)?;
            }
        }
        Ok(())
    }

    fn annotations(&mut self, value: Value) -> Parsed<()> {
        if self.peek().starts_with('"') {
            let name = self.string()?;
            self.module.set_name(value, name);
        }
        while self.eat("[") {
            let flag = self.take("a flag", |_, token| Flags::from_name(token))?;
            self.module.add_flags(value, flag);
            self.expect("]")?;
        }
        self.decorations()?.into_iter().for_each(|decoration| self.module.decorate(value, decoration));
        Ok(())
    }

    fn decorations(&mut self) -> Parsed<Vec<Decoration>> {
        self.tags(|kind, operands| Decoration { kind, operands })
    }

    fn tags<K: FromStr, T>(&mut self, make: impl Fn(K, SmallVec<Value, 4>) -> T) -> Parsed<Vec<T>> {
        let mut tags = Vec::new();
        while self.eat("!") {
            let kind = self.word()?;
            let operands = if self.eat("(") { self.operands_until(")")? } else { Vec::new() };
            tags.push(make(kind, operands.into()));
        }
        Ok(tags)
    }

    fn operands(&mut self) -> Parsed<Vec<Value>> {
        let mut operands = Vec::new();
        while self.peek().starts_with(|first: char| first.is_ascii_alphanumeric() || "%@$#".contains(first)) {
            operands.push(self.operand()?);
        }
        Ok(operands)
    }

    fn operands_until(&mut self, close: &'static str) -> Parsed<Vec<Value>> {
        let operands = self.operands()?;
        self.expect(close).map(|()| operands)
    }

    fn operand(&mut self) -> Parsed<Value> {
        let make_text = match self.peek() {
            token if token.starts_with(['%', '@']) => {
                return self.take("a defined value", |this, token| this.values.get(token).copied());
            }
            token if token.starts_with('#') => return self.function_number().map(|number| self.module.literal(number)),
            token if token.starts_with(|first: char| first.is_ascii_digit()) => {
                return self.word().map(|word| self.module.literal(word));
            }
            "text" => Module::literal_string,
            "string" => Module::string,
            "set" => Module::ext_set,
            _ => return self.constant(),
        };
        self.position += 1;
        self.expect("(")?;
        let text = self.string()?;
        self.expect(")").map(|()| make_text(&mut self.module, &text))
    }

    fn constant(&mut self) -> Parsed<Value> {
        let ty = self.ty()?;
        self.expect("(")?;
        let is_parts = !["undef", "null", "type"].contains(&self.peek()) && self.module.part_count(ty).is_some();
        if is_parts {
            return self.operands_until(")").map(|parts| self.module.const_composite(ty, &parts));
        }
        let constant =
            self.take("a constant", |Parser { module, .. }, token| match (token, token.strip_prefix("0x")) {
                ("undef", _) => Some(module.undef(ty)),
                ("null", _) => Some(module.zero(ty)),
                ("type", _) => Some(module.type_ref(ty)),
                (_, Some(digits)) => Some(module.constant(ty, u64::from_str_radix(digits, 16).ok()?)),
                _ if matches!(module.kind(ty), TypeKind::Float { .. }) => {
                    Some(module.const_float(ty, token.parse().ok()?))
                }
                _ => Some(module.constant(ty, token.parse::<i128>().ok()? as u64)),
            })?;
        self.expect(")").map(|()| constant)
    }

    fn ty(&mut self) -> Parsed<Type> {
        let name = self.peek();
        if self.tokens.get(self.position + 1) != Some(&"<") {
            return self.take("a type", |this, name| {
                this.types.get(name).copied().or_else(|| simple_type(&mut this.module, name))
            });
        }
        self.position += 2;
        let kind = match name {
            "array" => TypeKind::Array { element: self.ty()?, length: self.word()?, stride: self.stride()? },
            "runtime_array" => TypeKind::RuntimeArray { element: self.ty()?, stride: self.stride()? },
            "sampled" => TypeKind::SampledImage { image: self.ty()? },
            "opaque" => TypeKind::Opaque { opcode: self.word()?, operands: self.operands()?.into() },
            "image" => TypeKind::Image(ImageType {
                sampled_type: self.ty()?,
                dim: self.word()?,
                depth: self.word()?,
                arrayed: self.word::<u8>()? != 0,
                multisampled: self.word::<u8>()? != 0,
                sampled: self.word()?,
                format: self.word()?,
            }),
            _ => TypeKind::Pointer { class: self.word()?, pointee: self.expect(",").and_then(|()| self.ty())? },
        };
        self.expect(">").map(|()| self.module.intern_type(kind))
    }

    fn stride(&mut self) -> Parsed<Option<u32>> {
        (self.peek() == ",").then(|| self.word()).transpose()
    }
}

fn simple_type(module: &mut Module, name: &str) -> Option<Type> {
    let kind = match name {
        "void" => TypeKind::Void,
        "bool" => TypeKind::Bool,
        "sampler" => TypeKind::Sampler,
        "acceleration_structure" => TypeKind::AccelerationStructure,
        "ray_query" => TypeKind::RayQuery,
        _ => match (name.rsplit_once('x'), name.split_at_checked(1)?) {
            (Some((part, count)), _) if part.contains('x') => {
                TypeKind::Matrix { column: simple_type(module, part)?, count: count.parse().ok()? }
            }
            (Some((part, count)), _) => {
                TypeKind::Vector { element: simple_type(module, part)?, count: count.parse().ok()? }
            }
            (_, ("f", width @ ("16" | "32" | "64"))) => TypeKind::Float { width: width.parse().ok()? },
            (_, (sign @ ("i" | "u"), width @ ("8" | "16" | "32" | "64"))) => {
                TypeKind::Int { width: width.parse().ok()?, signed: sign == "i" }
            }
            _ => return None,
        },
    };
    Some(module.intern_type(kind))
}

/// Undoes the escapes of a string's `Debug` form.
fn unescape(escaped: &str) -> Option<String> {
    let (mut text, mut chars) = (String::new(), escaped.chars());
    while let Some(char) = chars.next() {
        text.push(match (char, (char == '\\').then(|| chars.next()).flatten()) {
            (_, Some('n')) => '\n',
            (_, Some('r')) => '\r',
            (_, Some('t')) => '\t',
            (_, Some('0')) => '\0',
            (_, Some('u')) => {
                let digits: String = chars.by_ref().skip(1).take_while(|&digit| digit != '}').collect();
                char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
            }
            (_, Some(quoted)) => quoted,
            (plain, None) => plain,
        });
    }
    Some(text)
}
