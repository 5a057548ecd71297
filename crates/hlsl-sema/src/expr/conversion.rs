//! Writes conversions into the tree, and gives literals their types.

use crate::{
    checker::Checker,
    const_eval,
    convert::{Style, is_convertible, precision},
    hir::{ExprId, ExprKind, Value},
    leniency::Leniency,
    types::{ObjectKind, Scalar, Type},
};

impl Checker<'_> {
    /// Converts a value as an assignment would, with a warning if that loses something.
    pub(crate) fn coerce(&mut self, id: ExprId, to: &Type) -> ExprId {
        if self.ty(id) == to { id } else { self.convert(id, to, Style::Implicit, self.frame.body[id].offset) }
    }

    /// Converts a scalar to `bool`, as a condition does.
    pub(super) fn truth(&mut self, id: ExprId) -> ExprId {
        match self.ty(id).object_kind() {
            Some(ObjectKind::BufferPointer) => self.converted(id, &Type::BOOL),
            _ => self.coerce(id, &Type::BOOL),
        }
    }

    pub(super) fn convert(&mut self, id: ExprId, to: &Type, style: Style, offset: u32) -> ExprId {
        if !self.check_conversion(&self.ty(id).clone(), to, style, offset) {
            return self.error_expr(offset);
        }
        if style == Style::Implicit {
            self.warn_of_loss(&self.ty(id).clone(), const_eval::known_scalar(&self.frame.body, id), to, offset);
        }
        self.converted(id, to)
    }

    /// Whether the conversion is allowed; reports it if not.
    pub(super) fn check_conversion(&mut self, from: &Type, to: &Type, style: Style, offset: u32) -> bool {
        if is_convertible(from, to, style, &self.options) {
            return !from.is_error() && !to.is_error();
        }
        let how = if is_convertible(from, to, Style::Cast, &self.options) { "implicitly " } else { "" };
        self.error(offset, format!("cannot {how}convert from '{from}' to '{to}'"));
        false
    }

    pub(super) fn warn_of_loss(&mut self, from: &Type, value: Option<Value>, to: &Type, offset: u32) {
        let (Some(source), Some(target)) = (from.scalar(), to.scalar()) else { return };
        if to.flat_len() < from.flat_len() {
            self.warn("conversion", offset, "implicit truncation of vector type");
        }
        let narrows = (1..precision(source)).contains(&precision(target)) && from.is_numeric();
        match value {
            Some(Value::Float(value)) if target.is_integer() && value.fract() != 0.0 => {
                let message =
                    format!("implicit conversion from '{from}' to '{to}' changes {value} to {}", value.trunc());
                self.warn("literal-conversion", offset, message);
            }
            Some(value) if !narrows || survives(value, source, target) => {}
            _ if narrows => {
                let message =
                    format!("conversion from larger type '{from}' to smaller type '{to}', possible loss of data");
                self.warn("conversion", offset, message);
            }
            _ => {}
        }
    }

    /// Applies a conversion that is known to be allowed.
    pub(super) fn converted(&mut self, id: ExprId, to: &Type) -> ExprId {
        let (from, offset) = (self.ty(id), self.frame.body[id].offset);
        match (from, to) {
            _ if from == to || from.is_error() => id,
            (Type::Object(object), Type::Struct(_)) if object.kind.has_contents() => {
                let contents = self.contents(id);
                self.converted(contents, to)
            }
            (Type::Struct(derived), Type::Struct(base)) if let Some(path) = derived.path_to_base(base) => {
                self.fields(id, &path, offset)
            }
            (Type::Array(_), Type::Array(array)) if array.length.is_none() => id,
            (Type::Scalar(_), Type::Object(_)) => {
                let address = self.converted(id, &Type::Scalar(Scalar::U64));
                let address = self.frame.body.expr_list(&[address]);
                self.add(ExprKind::Construct(address), to.clone(), offset)
            }
            _ if let (Some(source), Some(target)) = (from.scalar(), to.scalar()) => {
                let is_rounded = source != target && self.rounds_constants(target);
                let id = if is_rounded { self.rounded_to_16_bits(id, target) } else { id };
                self.converted_number(id, to)
            }
            _ => {
                let operand = self.concrete(id);
                self.add(ExprKind::Convert(operand), to.clone(), offset)
            }
        }
    }

    /// Whether constants that become this type keep only 16 bits, as in DXC, though it is computed with 32.
    pub(super) fn rounds_constants(&self, scalar: Scalar) -> bool {
        scalar.is_min_precision() && !self.options.allows(Leniency::WideConstants)
    }

    /// Takes a constant on its way to a minimum-precision type through the 16-bit type of that kind.
    pub(super) fn rounded_to_16_bits(&mut self, id: ExprId, target: Scalar) -> ExprId {
        if const_eval::values(&self.frame.body, id).is_none() {
            return id;
        }
        let narrow = match target {
            _ if target.is_float() => Scalar::F16,
            _ if target.is_signed() => Scalar::I16,
            _ => Scalar::U16,
        };
        self.folded(ExprKind::Convert(id), self.ty(id).with_scalar(narrow), self.frame.body[id].offset)
    }

    fn converted_number(&mut self, id: ExprId, to: &Type) -> ExprId {
        let (from, offset) = (self.ty(id), self.frame.body[id].offset);
        let (Some(source), Some(target)) = (from.scalar(), to.scalar()) else { return id };
        let is_scalar = matches!(to, Type::Scalar(_) | Type::Enum(_));
        let operand = match self.frame.body[id].kind {
            ExprKind::Literal(value) => {
                let node = &mut self.frame.body.exprs[id];
                node.kind = ExprKind::Literal(const_eval::convert(value, source, target));
                node.ty = if is_scalar { to.clone() } else { Type::Scalar(target) };
                id
            }
            ExprKind::Constant(_) => return self.folded(ExprKind::Convert(id), to.clone(), offset),
            _ if let Some(value) = const_eval::known_scalar(&self.frame.body, id) => {
                let literal = self.add(ExprKind::Literal(value), from.clone(), offset);
                return self.converted(literal, to);
            }
            _ if source.is_literal() => self.converted_choice(id, &from.with_scalar(target)),
            _ => id,
        };
        match () {
            () if self.ty(operand) == to => operand,
            () if !target.is_literal() => self.add(ExprKind::Convert(operand), to.clone(), offset),
            () if self.is_constant_node(operand) => self.folded(ExprKind::Convert(operand), to.clone(), offset),
            () => self.converted_choice(operand, to),
        }
    }

    /// Converts each branch of a choice between literals.
    fn converted_choice(&mut self, id: ExprId, to: &Type) -> ExprId {
        let kind = match self.frame.body[id].kind {
            ExprKind::Conditional { condition, then, otherwise } => {
                let (then, otherwise) = (self.converted(then, to), self.converted(otherwise, to));
                ExprKind::Conditional { condition, then, otherwise }
            }
            ExprKind::Select { mut condition, then, otherwise } => {
                if *self.ty(condition) != Type::BOOL {
                    condition = self.converted(condition, &to.with_scalar(Scalar::Bool));
                }
                ExprKind::Select { condition, then: self.converted(then, to), otherwise: self.converted(otherwise, to) }
            }
            // The result of an intrinsic on literals.
            ExprKind::Convert(call) if self.ty(call) == to => return call,
            ExprKind::Convert(call) => ExprKind::Convert(call),
            _ => return id,
        };
        self.add(kind, to.clone(), self.frame.body[id].offset)
    }

    /// Gives a literal the type that it has on its own.
    pub(crate) fn concrete(&mut self, id: ExprId) -> ExprId {
        let scalar = match self.ty(id).scalar() {
            Some(Scalar::LiteralFloat) => Scalar::F32,
            Some(Scalar::LiteralInt) => match self.literal_range(id) {
                (least, most) if least >= i32::MIN.into() && most <= i32::MAX.into() => Scalar::I32,
                (least, most) if least >= 0 && most <= u32::MAX.into() => Scalar::U32,
                _ => Scalar::I64,
            },
            _ => return id,
        };
        self.converted(id, &self.ty(id).with_scalar(scalar))
    }

    /// Bounds, with zero between them, on the values of an expression of literal integer type.
    fn literal_range(&self, id: ExprId) -> (i64, i64) {
        let join = |a: (i64, i64), b: (i64, i64)| (a.0.min(b.0), a.1.max(b.1));
        let include =
            |range, value: &Value| if let Value::Int(value) = *value { join(range, (value, value)) } else { range };
        match &self.frame.body[id].kind {
            ExprKind::Literal(value) => include((0, 0), value),
            ExprKind::Constant(values) => values.iter().fold((0, 0), include),
            ExprKind::Conditional { then, otherwise, .. } | ExprKind::Select { then, otherwise, .. } => {
                join(self.literal_range(*then), self.literal_range(*otherwise))
            }
            _ => (0, 0),
        }
    }

    /// The struct inside a `ConstantBuffer` or `TextureBuffer`; anything else as it is.
    pub(super) fn contents(&mut self, id: ExprId) -> ExprId {
        match self.ty(id).as_object().filter(|object| object.kind.has_contents()) {
            Some(object) => self.add(ExprKind::Contents(id), object.element.clone(), self.frame.body[id].offset),
            None => id,
        }
    }
}

/// Whether a constant is in the range of a narrower type.
fn survives(value: Value, from: Scalar, to: Scalar) -> bool {
    match (value, const_eval::convert(value, from, to)) {
        (Value::Int(before), Value::Int(after)) => const_eval::widen(before, from) == const_eval::widen(after, to),
        (_, Value::Float(after)) => after.is_finite(),
        _ => true,
    }
}
