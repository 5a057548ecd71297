//! Constructors and initialiser lists, which flatten their operands.

use hlsl_syntax::ast;

use super::Operands;
use crate::{
    checker::Checker,
    convert::{Leaf, Style, leaves, leaves_convert},
    hir::{ExprId, ExprKind, Value},
    leniency::Leniency,
    types::{ObjectKind, Scalar, Type},
};

impl Checker<'_> {
    /// Checks the initial value of a `ty`. If that is an unsized array, the result's type has the size.
    pub(crate) fn initializer(&mut self, expr: ast::Expr<'_>, ty: &Type) -> ExprId {
        let ast::Expr::InitList(list) = expr else {
            let value = self.expr(expr);
            self.refuse_mesh_output(value);
            if matches!(self.frame.body[value].kind, ExprKind::Comma { .. }) && ty.flat_len() > 1 {
                self.warn(
                    "comma-in-init",
                    expr.offset(),
                    "comma expression used where a constructor may have been intended",
                );
            }
            return self.coerce(value, ty);
        };
        if self.options.allows(Leniency::ListsByMember) {
            return self.list_by_member(list, ty);
        }
        let mut operands = Operands::new();
        self.list_operands(list, &mut operands);
        let count = self.flat_count(&operands);
        let element_len = ty.as_array().map_or(1, |array| array.element.flat_len().max(1));
        self.construct(sized(ty, count.div_ceil(element_len)), operands, list.offset())
    }

    /// glslang gives each item to one field, element or row. Zeros pad whatever is left short.
    fn list_by_member(&mut self, list: ast::InitList<'_>, ty: &Type) -> ExprId {
        let count = list.items().count();
        let ty = sized(ty, count as u64);
        let mut operands = Operands::new();
        if count > 0 && member_type(&ty, count - 1).is_some() {
            for (index, item) in list.items().enumerate() {
                operands.push(self.member_initializer(item, member_type(&ty, index).unwrap_or(Type::Error)));
            }
        } else {
            self.list_operands(list, &mut operands);
        }
        self.padded(ty, operands, list.offset())
    }

    fn member_initializer(&mut self, item: ast::Expr<'_>, ty: Type) -> ExprId {
        if let ast::Expr::InitList(list) = item {
            return self.list_by_member(list, &ty);
        }
        let value = self.expr(item);
        match self.ty(value).flat_len() < ty.flat_len() {
            true => self.padded(ty, [value].into_iter().collect(), item.offset()),
            false => self.coerce(value, &ty),
        }
    }

    fn padded(&mut self, ty: Type, mut operands: Operands, offset: u32) -> ExprId {
        let missing = ty.flat_len().saturating_sub(self.flat_count(&operands));
        if missing > 0 && !ty.contains_object() {
            operands.push(self.zero(&Type::array(Type::INT, missing.try_into().ok()), offset));
        }
        self.construct(ty, operands, offset)
    }

    /// A value whose every scalar is zero.
    pub(crate) fn zero(&mut self, ty: &Type, offset: u32) -> ExprId {
        let zero = self.add(ExprKind::Literal(Value::Int(0)), Type::INT, offset);
        self.converted(zero, ty)
    }

    /// Inner braces mean nothing.
    fn list_operands(&mut self, list: ast::InitList<'_>, operands: &mut Operands) {
        for item in list.items() {
            match item {
                ast::Expr::InitList(inner) => self.list_operands(inner, operands),
                _ => {
                    let operand = self.expr(item);
                    operands.push(self.contents(operand));
                }
            }
        }
    }

    pub(super) fn constructor(&mut self, construct: ast::Construct<'_>) -> ExprId {
        let ty = self.resolve_type(construct.ty());
        let operands = self.operands(construct.args());
        self.construct_call(ty, operands, construct.offset())
    }

    /// Checks `ty(operands)`.
    pub(super) fn construct_call(&mut self, ty: Type, operands: Operands, offset: u32) -> ExprId {
        let is_loose = self.options.allows(Leniency::LooseConstructors);
        match (&ty, &operands[..]) {
            (Type::Error, _) => self.error_expr(offset),
            (Type::Object(object), []) if object.kind == ObjectKind::RayQuery => {
                let nothing = self.frame.body.expr_list(&[]);
                self.add(ExprKind::Construct(nothing), ty, offset)
            }
            (_, []) => self.fail(offset, format!("a constructor of '{ty}' needs arguments")),
            (Type::Vector(..), &[only]) if is_loose && self.ty(only).flat_len() > 1 => {
                self.construct(ty, operands, offset)
            }
            (_, &[only]) if is_loose || !ty.is_numeric() || (ty.flat_len() == 1 && self.ty(only).flat_len() == 1) => {
                self.convert(only, &ty, Style::Cast, offset)
            }
            _ if is_loose || ty.is_numeric() => self.construct(ty, operands, offset),
            _ => self.fail(offset, format!("'{ty}' has no constructor; use an initializer list")),
        }
    }

    fn flat_count(&self, operands: &[ExprId]) -> u64 {
        operands.iter().fold(0, |count, &id| count.saturating_add(self.ty(id).flat_len()))
    }

    fn construct(&mut self, ty: Type, mut operands: Operands, offset: u32) -> ExprId {
        if ty.is_error() || self.any_error(&operands) {
            return self.error_expr(offset);
        }
        let (count, needed) = (self.flat_count(&operands), ty.flat_len());
        if count < needed || (count > needed && !self.options.allows(Leniency::LooseConstructors)) {
            let fault = if count < needed { "few" } else { "many" };
            return self.fail(offset, format!("too {fault} elements for '{ty}': expected {needed}, have {count}"));
        }
        let types = operands.iter().map(|&id| self.ty(id));
        if types.clone().any(|ty| *ty == Type::Void) || !leaves_convert(types, &ty) {
            return self.fail(offset, format!("the types of the elements do not match those of '{ty}'"));
        }
        self.type_elements(&ty, &mut operands);
        let is_constant = ty.scalar().is_some() && operands.iter().all(|&id| self.is_constant_node(id));
        let kind = ExprKind::Construct(self.frame.body.expr_list(&operands));
        self.add_or_fold(is_constant, kind, ty, offset)
    }

    /// Gives each literal, and each entry of a descriptor heap, the type of what it initialises.
    fn type_elements(&mut self, ty: &Type, operands: &mut [ExprId]) {
        if let Some(scalar) = ty.innermost().scalar() {
            let rounds = self.rounds_constants(scalar);
            for operand in operands {
                if self.ty(*operand).scalar().is_some_and(|own| own.is_literal() || rounds) {
                    *operand = self.converted(*operand, &self.ty(*operand).with_scalar(scalar));
                }
            }
            return;
        }
        let (mut targets, mut skipped) = (leaves(ty), 0);
        for operand in operands {
            let from = self.ty(*operand);
            let len = from.flat_len() as usize;
            if !from.scalar().is_some_and(Scalar::is_literal) && from.as_object().is_none() {
                skipped += len;
                continue;
            }
            *operand = match targets.nth(skipped) {
                Some(Leaf::Number { scalar, .. }) => self.converted(*operand, &from.with_scalar(scalar)),
                Some(Leaf::Other(object)) => self.converted(*operand, object),
                None => self.concrete(*operand),
            };
            skipped = len - 1;
        }
    }
}

/// Gives an array its length if it has none yet.
fn sized(ty: &Type, length: u64) -> Type {
    match ty.as_array() {
        Some(array) if array.length.is_none() => {
            Type::array(array.element.clone(), Some(length.max(1).try_into().unwrap_or(u32::MAX)))
        }
        _ => ty.clone(),
    }
}

/// The type of a field, element or row.
fn member_type(ty: &Type, index: usize) -> Option<Type> {
    match ty {
        Type::Struct(def) => def.fields.get(index).map(|field| field.var.ty.clone()),
        Type::Array(array) => (index < array.length? as usize).then(|| array.element.clone()),
        Type::Matrix(scalar, rows, columns) => (index < (*rows).into()).then_some(Type::Vector(*scalar, *columns)),
        _ => None,
    }
}
