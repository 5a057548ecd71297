//! Prints modules and single values.

use std::fmt::{self, Display, Formatter, Result, Write};

use spirv::Op as S;

use crate::constants::float_from_bits;
use crate::{Decoration, Func, Module, Op, Region, Type, TypeKind, Value, ValueMap};

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Op::Spv(op) => write!(f, "{op:?}"),
            Op::Glsl(op) => write!(f, "glsl.{op:?}"),
            op => write!(f, "{op:?}"),
        }
    }
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        Printer::numbering(self).module(f)
    }
}

impl Module {
    /// One line about a value, for debugging: its instruction, with its name and type, and then its parent and users.
    /// Values are numbered as their `Debug` form is, not in the order of a printed module.
    pub fn describe(&self, value: Value) -> impl Display {
        fmt::from_fn(move |f| {
            let printer = Printer { module: self, values: None, types: (0..self.type_count()).collect() };
            if !value.is_inst() && !is_declared(self, value) {
                return printer.operand(f, value);
            }
            printer.line(f, value)?;
            if value.is_inst() {
                if let Some(owner) = self.parent(value).and_then(|region| self.owner(region)) {
                    write!(f, " ; in {owner:?} {}", self.op(owner))?;
                }
                f.write_str(" ; users:")?;
                self.users(value).try_for_each(|user| write!(f, " {user:?} {}", self.op(user)))?;
            }
            Ok(())
        })
    }
}

/// Whether an item has a line of its own, rather than being spelt out at each use.
fn is_declared(module: &Module, item: Value) -> bool {
    item.is_item()
        && matches!(module.op(item), Op::Spv(op) if !matches!(op, S::ConstantComposite | S::ConstantNull | S::Undef | S::String))
}

struct Printer<'m> {
    module: &'m Module,
    /// The printed number of each value, if that is not its index.
    values: Option<ValueMap<usize>>,
    /// The printed number of each struct and forward pointer.
    types: Vec<usize>,
}

impl<'m> Printer<'m> {
    fn numbering(module: &'m Module) -> Self {
        let mut printer = Printer { module, values: None, types: vec![0; module.type_count()] };
        let mut values = ValueMap::new(module, usize::MAX);
        printer.items().enumerate().for_each(|(number, item)| values[item] = number);
        let insts = module.all_insts();
        insts.filter(|&inst| printer.defines(inst)).enumerate().for_each(|(number, inst)| values[inst] = number);
        let named: Vec<Type> = printer.named_types().collect();
        named.into_iter().enumerate().for_each(|(number, ty)| printer.types[ty.index()] = number);
        Printer { values: Some(values), ..printer }
    }

    /// The items to declare: the live globals, and those that are not listed as globals in the first place.
    fn items(&self) -> impl Iterator<Item = Value> + use<'m> {
        let module = self.module;
        let mut listed = ValueMap::new(module, false);
        module.globals.iter().for_each(|&global| listed[global] = true);
        let items = (0..module.items.len() as u32).map(Value::item);
        items.filter(move |&item| listed[item] || is_declared(module, item) && module.op(item) != Op::Spv(S::Variable))
    }

    fn named_types(&self) -> impl Iterator<Item = Type> {
        self.module.all_types().filter(|&ty| self.is_named(ty))
    }

    fn is_named(&self, ty: Type) -> bool {
        match *self.module.kind(ty) {
            TypeKind::Pointer { pointee, .. } => pointee > ty,
            ref kind => matches!(kind, TypeKind::Struct(_)),
        }
    }

    fn defines(&self, value: Value) -> bool {
        self.module.ty(value) != Type::VOID || self.module.op(value).is_construct()
    }

    fn module(&self, f: &mut Formatter<'_>) -> Result {
        let module = self.module;
        module.capabilities.iter().try_for_each(|capability| writeln!(f, "capability {capability}"))?;
        module.extensions.iter().try_for_each(|extension| writeln!(f, "extension {extension:?}"))?;
        self.named_types().try_for_each(|ty| self.type_definition(f, ty))?;
        for ty in self.named_types() {
            if let Some((_, pointee)) = module.as_pointer(ty) {
                writeln!(f, "resolve {} {}", self.ty(ty), self.ty(pointee))?;
            }
        }
        self.items().try_for_each(|item| self.line(f, item).and_then(|()| writeln!(f)))?;
        for entry in &module.entry_points {
            write!(f, "entry {:?} {:?} #{}", entry.model, entry.name, entry.function.into_raw())?;
            self.spaced(f, &entry.interface)?;
            entry.modes.iter().try_for_each(|mode| self.tag(f, &mode.mode, &mode.operands))?;
            writeln!(f)?;
        }
        module.functions().try_for_each(|function| self.function(f, function))
    }

    fn type_definition(&self, f: &mut Formatter<'_>, ty: Type) -> Result {
        let TypeKind::Struct(data) = self.module.kind(ty) else { return writeln!(f, "{} = forward", self.ty(ty)) };
        write!(f, "{} = struct {:?}", self.ty(ty), data.name)?;
        self.decorations(f, &data.decorations)?;
        f.write_str(" {")?;
        for (position, member) in data.members.iter().enumerate() {
            write!(f, "{} {} {:?}", if position == 0 { "" } else { "," }, self.ty(member.ty), member.name)?;
            self.decorations(f, &member.decorations)?;
        }
        writeln!(f, " }}")
    }

    fn ty(&self, ty: Type) -> impl Display {
        fmt::from_fn(move |f| self.write_type(f, ty))
    }

    fn write_type(&self, f: &mut Formatter<'_>, ty: Type) -> Result {
        let stride = |stride: Option<u32>| stride.map_or(String::new(), |stride| format!(", {stride}"));
        match *self.module.kind(ty) {
            TypeKind::Pointer { class, pointee } if !self.is_named(ty) => {
                write!(f, "ptr<{class:?}, {}>", self.ty(pointee))
            }
            TypeKind::Struct(_) | TypeKind::Pointer { .. } => write!(f, "${}", self.types[ty.index()]),
            TypeKind::Void => f.write_str("void"),
            TypeKind::Bool => f.write_str("bool"),
            TypeKind::Int { width, signed } => write!(f, "{}{width}", if signed { 'i' } else { 'u' }),
            TypeKind::Float { width } => write!(f, "f{width}"),
            TypeKind::Vector { element, count } | TypeKind::Matrix { column: element, count } => {
                write!(f, "{}x{count}", self.ty(element))
            }
            TypeKind::Array { element, length, stride: bytes } => {
                write!(f, "array<{}, {length}{}>", self.ty(element), stride(bytes))
            }
            TypeKind::RuntimeArray { element, stride: bytes } => {
                write!(f, "runtime_array<{}{}>", self.ty(element), stride(bytes))
            }
            TypeKind::Image(image) => {
                let (arrayed, multisampled) = (u8::from(image.arrayed), u8::from(image.multisampled));
                write!(f, "image<{}, {:?}, {}, ", self.ty(image.sampled_type), image.dim, image.depth)?;
                write!(f, "{arrayed}, {multisampled}, {}, {:?}>", image.sampled, image.format)
            }
            TypeKind::Sampler => f.write_str("sampler"),
            TypeKind::SampledImage { image } => write!(f, "sampled<{}>", self.ty(image)),
            TypeKind::AccelerationStructure => f.write_str("acceleration_structure"),
            TypeKind::RayQuery => f.write_str("ray_query"),
            TypeKind::Opaque { opcode, ref operands } => {
                write!(f, "opaque<{opcode}")?;
                self.spaced(f, operands)?;
                f.write_char('>')
            }
        }
    }

    fn spaced(&self, f: &mut Formatter<'_>, values: &[Value]) -> Result {
        values.iter().try_for_each(|&value| f.write_char(' ').and_then(|()| self.operand(f, value)))
    }

    fn parenthesized(&self, f: &mut Formatter<'_>, values: &[Value]) -> Result {
        f.write_char('(')?;
        if let Some((&first, rest)) = values.split_first() {
            self.operand(f, first)?;
            self.spaced(f, rest)?;
        }
        f.write_char(')')
    }

    fn tag(&self, f: &mut Formatter<'_>, name: &dyn fmt::Debug, operands: &[Value]) -> Result {
        write!(f, " !{name:?}")?;
        if operands.is_empty() { Ok(()) } else { self.parenthesized(f, operands) }
    }

    fn decorations(&self, f: &mut Formatter<'_>, decorations: &[Decoration]) -> Result {
        decorations.iter().try_for_each(|decoration| self.tag(f, &decoration.kind, &decoration.operands))
    }

    fn operand(&self, f: &mut Formatter<'_>, value: Value) -> Result {
        let module = self.module;
        let ty = self.ty(module.ty(value));
        if let Some(word) = module.as_literal(value) {
            return write!(f, "{word}");
        }
        if value.is_inst() || is_declared(module, value) {
            return match self.values.as_ref().map(|numbers| numbers[value]) {
                Some(usize::MAX) => write!(f, "<detached {value:?}>"),
                Some(number) => write!(f, "{}{number}", if value.is_inst() { '%' } else { '@' }),
                None => write!(f, "{value:?}"),
            };
        }
        match module.op(value) {
            Op::Constant => write!(f, "{ty}({})", self.scalar(value)),
            Op::LiteralString => write!(f, "text({:?})", module.text(value)),
            Op::Spv(S::String) => write!(f, "string({:?})", module.text(value)),
            Op::ExtSet => write!(f, "set({:?})", module.text(value)),
            Op::TypeRef => write!(f, "{ty}(type)"),
            Op::Spv(S::Undef) => write!(f, "{ty}(undef)"),
            Op::Spv(S::ConstantNull) => write!(f, "{ty}(null)"),
            _ => write!(f, "{ty}").and_then(|()| self.parenthesized(f, module.operands(value))),
        }
    }

    fn scalar(&self, constant: Value) -> String {
        let bits = self.module.bits(constant);
        match *self.module.kind(self.module.ty(constant)) {
            TypeKind::Int { width, signed: true } => (bits.cast_signed() << (64 - width) >> (64 - width)).to_string(),
            TypeKind::Float { width } => match float_from_bits(bits, width.into()) {
                number if !number.is_finite() => format!("{bits:#x}"),
                number if width == 32 => format!("{:?}", number as f32),
                number => format!("{number:?}"),
            },
            _ => bits.to_string(),
        }
    }

    fn line(&self, f: &mut Formatter<'_>, value: Value) -> Result {
        let module = self.module;
        let (op, ty, mut operands) = (module.op(value), module.ty(value), module.operands(value));
        if self.defines(value) {
            self.operand(f, value)?;
            f.write_str(" = ")?;
        }
        write!(f, "{op}")?;
        if ty != Type::VOID {
            write!(f, " {}", self.ty(ty))?;
        }
        if op == Op::Call {
            write!(f, " #{}", module.callee(value).into_raw())?;
            operands = &operands[1..];
        } else if op == Op::Spv(S::SpecConstant) {
            write!(f, " {}({})", self.ty(ty), self.scalar(value))?;
        }
        self.spaced(f, operands)?;
        if let Some(name) = module.name(value) {
            write!(f, " {name:?}")?;
        }
        module.flags(value).iter_names().try_for_each(|(flag, _)| write!(f, " [{flag}]"))?;
        self.decorations(f, module.decorations(value))
    }

    fn function(&self, f: &mut Formatter<'_>, function: Func) -> Result {
        let data = self.module.function(function);
        write!(f, "fn #{} {:?} {}", function.into_raw(), data.name, self.ty(data.return_type))?;
        f.write_str(if data.no_inline { " no_inline" } else { "" })?;
        f.write_str(if data.exported { " exported" } else { "" })?;
        self.decorations(f, &data.decorations)?;
        self.region(f, data.body, 0)?;
        writeln!(f)
    }

    fn region(&self, f: &mut Formatter<'_>, region: Region, indent: usize) -> Result {
        writeln!(f, " {{")?;
        for inst in self.module.insts(region) {
            write!(f, "{:1$}", "", indent + 2)?;
            self.line(f, inst)?;
            self.module.regions(inst).try_for_each(|child| self.region(f, child, indent + 2))?;
            writeln!(f)?;
        }
        write!(f, "{:indent$}}}", "")
    }
}
