//! Checks expressions into typed nodes.
//!
//! An unsuffixed literal keeps a literal type until it meets another operand or a destination. Arithmetic on scalar
//! constants is folded at once, so only constants, and choices between them, ever have a literal type.

mod call;
mod candidates;
mod conversion;
mod decltype;
mod equality;
mod index;
mod init;
mod literal;
mod member;
mod name;
mod operator;
mod place;
mod size;

use hlsl_syntax::ast;
use smallvec::SmallVec;

pub(crate) use self::name::TypeOrValue;
use crate::{
    checker::Checker,
    const_eval,
    convert::Style,
    hir::{Constant, ExprId, ExprKind},
    types::Type,
};

/// The checked arguments of a call or constructor.
type Operands = SmallVec<ExprId, 8>;

impl Checker<'_> {
    /// Checks an expression whose context will convert it, so the result may have a literal type.
    pub(crate) fn expr(&mut self, expr: ast::Expr<'_>) -> ExprId {
        self.nested(expr.offset(), |checker| checker.dispatch(expr)).unwrap_or_else(|| self.error_expr(expr.offset()))
    }

    fn dispatch(&mut self, expr: ast::Expr<'_>) -> ExprId {
        match expr {
            ast::Expr::Name(path) => self.name_expr(path),
            ast::Expr::Literal(literal) => self.literal(literal),
            ast::Expr::This(token) => self.this_expr(token.offset()),
            ast::Expr::Paren(paren) => self.expr(paren.inner()),
            ast::Expr::Unary(unary) => self.unary(unary),
            ast::Expr::Binary(binary) => self.binary_chain(binary),
            ast::Expr::Conditional(conditional) => self.conditional(conditional),
            ast::Expr::Call(call) => self.call(call),
            ast::Expr::Construct(construct) => self.constructor(construct),
            ast::Expr::Cast(cast) => self.cast_expr(cast),
            ast::Expr::Member(member) => self.member_expr(member),
            ast::Expr::Index(index) => self.index_expr(index),
            ast::Expr::Sizeof(sizeof) => self.sizeof(sizeof),
            ast::Expr::InitList(list) => self.fail(list.offset(), "an initializer list is not allowed here"),
            ast::Expr::Error(missing) => self.error_expr(missing.offset()),
        }
    }

    /// Checks an expression whose context gives it no type.
    pub(crate) fn discarded(&mut self, expr: ast::Expr<'_>) -> ExprId {
        let id = self.expr(expr);
        self.concrete(id)
    }

    /// Checks an expression for its type alone, so that its calls need no bodies.
    pub(crate) fn unevaluated<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.is_unevaluated, true);
        let result = check(self);
        self.frame.is_unevaluated = outer;
        result
    }

    /// Checks the condition of a statement, giving a `bool`.
    pub(crate) fn condition(&mut self, id: ExprId, statement: &str) -> ExprId {
        let ty = self.ty(id);
        match ty {
            Type::Vector(..) | Type::Matrix(..) if ty.flat_len() > 1 => self.fail(
                self.frame.body[id].offset,
                format!("the condition of '{statement}' must be a scalar, not '{ty}'; use any() or all()"),
            ),
            _ => self.truth(id),
        }
    }

    /// The value of a checked expression, if it is known at compile time.
    pub(crate) fn constant(&self, id: ExprId) -> Option<Constant> {
        const_eval::evaluate(&self.frame.body, id)
    }

    /// Stands in for an expression whose fault has been reported.
    pub(crate) fn error_expr(&mut self, offset: u32) -> ExprId {
        self.add(ExprKind::Error, Type::Error, offset)
    }

    /// Reports a fault and stands in for the expression.
    #[cold]
    fn fail(&mut self, offset: u32, message: impl Into<String>) -> ExprId {
        self.error(offset, message);
        self.error_expr(offset)
    }

    fn ty(&self, id: ExprId) -> &Type {
        &self.frame.body[id].ty
    }

    fn any_error(&self, ids: &[ExprId]) -> bool {
        ids.iter().any(|&id| self.ty(id).is_error())
    }

    fn operands<'t>(&mut self, exprs: impl Iterator<Item = ast::Expr<'t>>) -> Operands {
        exprs.map(|expr| self.expr(expr)).collect()
    }

    /// Adds a node, as a constant if its operands are.
    fn folded(&mut self, kind: ExprKind, ty: Type, offset: u32) -> ExprId {
        let id = self.add(kind, ty, offset);
        if let Some(values) = const_eval::values(&self.frame.body, id) {
            let is_scalar = matches!(self.ty(id), Type::Scalar(_) | Type::Enum(_));
            self.frame.body.exprs[id].kind =
                if is_scalar { ExprKind::Literal(values[0]) } else { ExprKind::Constant(values.as_slice().into()) };
        }
        id
    }

    fn add_or_fold(&mut self, is_constant: bool, kind: ExprKind, ty: Type, offset: u32) -> ExprId {
        if !is_constant {
            return self.add(kind, ty, offset);
        }
        let id = self.folded(kind, ty.clone(), offset);
        match ty {
            Type::Scalar(scalar) if self.rounds_constants(scalar) => {
                let rounded = self.rounded_to_16_bits(id, scalar);
                self.folded(ExprKind::Convert(rounded), ty, offset)
            }
            _ => id,
        }
    }

    fn is_constant_node(&self, id: ExprId) -> bool {
        matches!(self.frame.body[id].kind, ExprKind::Literal(_) | ExprKind::Constant(_))
    }

    fn cast_expr(&mut self, cast: ast::Cast<'_>) -> ExprId {
        let to = cast.ty().map_or(Type::Error, |ty| self.resolve_type_id(ty));
        if let ast::Expr::InitList(_) = cast.operand() {
            return self.initializer(cast.operand(), &to);
        }
        let operand = self.expr(cast.operand());
        self.convert(operand, &to, Style::Cast, cast.offset())
    }
}
