//! Unary, binary, assignment and conditional operators.

use hlsl_syntax::ast::{self, Infix};
use smallvec::SmallVec;

use crate::{
    checker::Checker,
    const_eval,
    convert::{Style, common_scalar, common_shape, dimensions},
    hir::{BinaryOp, ExprId, ExprKind, UnaryOp, Value},
    leniency::Leniency,
    types::{Scalar, Type},
};

impl Checker<'_> {
    pub(super) fn unary(&mut self, unary: ast::Unary<'_>) -> ExprId {
        let (operand, offset) = (self.expr(unary.operand()), unary.op_token().offset());
        if let Some(call) = self.overloaded_operator(unary.op().text(), operand, &[], offset) {
            return call;
        }
        let op = match unary.op() {
            ast::UnaryOp::Plus => None,
            ast::UnaryOp::Neg => Some(UnaryOp::Negate),
            ast::UnaryOp::Not => Some(UnaryOp::Not),
            ast::UnaryOp::BitNot => Some(UnaryOp::BitNot),
            step => return self.step(step, operand, offset),
        };
        let operand = if op == Some(UnaryOp::Not) && self.ty(operand).as_object().is_some() {
            self.truth(operand)
        } else {
            operand
        };
        let operand = if self.is_constant_node(operand) { operand } else { self.concrete(operand) };
        let scalar = match (op, self.operand_scalar(operand, op == Some(UnaryOp::BitNot), offset)) {
            (_, None) => return self.error_expr(offset),
            (Some(UnaryOp::Not), _) => Scalar::Bool,
            (_, Some(Scalar::Bool)) => Scalar::I32,
            (_, Some(scalar)) => scalar,
        };
        let ty = self.ty(operand).with_scalar(scalar);
        let operand = self.converted(operand, &ty);
        op.map_or(operand, |op| self.add_or_fold(self.is_known(operand), ExprKind::Unary { op, operand }, ty, offset))
    }

    fn step(&mut self, op: ast::UnaryOp, target: ExprId, offset: u32) -> ExprId {
        use ast::UnaryOp::*;
        let ty = self.ty(target).clone();
        match self.operand_scalar(target, false, offset) {
            Some(scalar) if scalar == Scalar::Bool || !ty.is_numeric() => {
                self.fail(offset, format!("operator '{}' cannot be used on '{ty}'", op.text()))
            }
            Some(_) if let Some(target) = self.writable(target, offset) => {
                let is_postfix = matches!(op, PostInc | PostDec);
                let op = if matches!(op, PreInc | PostInc) { BinaryOp::Add } else { BinaryOp::Sub };
                self.add(ExprKind::Step { op, target, is_postfix }, ty, offset)
            }
            _ => self.error_expr(offset),
        }
    }

    /// The element type of a built-in operator's operand, if it can be one.
    fn operand_scalar(&mut self, operand: ExprId, needs_integer: bool, offset: u32) -> Option<Scalar> {
        let ty = self.ty(operand);
        let message = match ty.scalar() {
            Some(scalar) if needs_integer && scalar.is_float() => format!("an integer operand is required, not '{ty}'"),
            None if !ty.is_error() => format!("scalar, vector, or matrix expected, not '{ty}'"),
            scalar => return scalar,
        };
        self.error(offset, message);
        None
    }

    /// Checks `a + b + c + ...` in a loop, since such a tree can be deep on its left.
    pub(super) fn binary_chain(&mut self, binary: ast::Binary<'_>) -> ExprId {
        let mut links = SmallVec::<ast::Binary<'_>, 4>::new();
        let mut first = ast::Expr::Binary(binary);
        while let ast::Expr::Binary(link) = first {
            links.push(link);
            first = link.lhs();
        }
        let mut lhs = self.expr(first);
        for link in links.into_iter().rev() {
            let (op, offset) = (link.op(), link.op_token().offset());
            let rhs = match link.rhs() {
                list @ ast::Expr::InitList(_) if op == Infix::Assign(None) => {
                    self.initializer(list, &self.ty(lhs).clone())
                }
                rhs => self.expr(rhs),
            };
            lhs = self.infix(op, lhs, rhs, offset);
        }
        lhs
    }

    fn infix(&mut self, op: Infix, lhs: ExprId, rhs: ExprId, offset: u32) -> ExprId {
        if self.any_error(&[lhs, rhs]) {
            return self.error_expr(offset);
        }
        if let (Infix::Op(op), Type::Struct(_)) = (op, self.ty(lhs))
            && let Some(call) = self.overloaded_operator(op.text(), lhs, &[rhs], offset)
        {
            return call;
        }
        let checked = match op {
            Infix::Op(op @ (BinaryOp::And | BinaryOp::Or)) if !self.has_vector_logic() => {
                self.short_circuit(op, lhs, rhs, offset)
            }
            Infix::Op(op @ (BinaryOp::Eq | BinaryOp::Ne))
                if self.options.allows(Leniency::AggregateOperands) && self.ty(lhs).scalar().is_none() =>
            {
                self.compare_aggregates(op, lhs, rhs, offset)
            }
            Infix::Op(op) => self.binary(op, lhs, rhs, offset),
            Infix::Assign(op) => self.assignment(op, lhs, rhs, offset),
            Infix::Comma => self.overloaded_operator(",", lhs, &[rhs], offset).or_else(|| {
                let (first, second) = (self.concrete(lhs), self.concrete(rhs));
                Some(self.add(ExprKind::Comma { first, second }, self.ty(second).clone(), offset))
            }),
        };
        checked.unwrap_or_else(|| self.error_expr(offset))
    }

    /// Whether `&&`, `||` and `?:` work component by component, and so evaluate all their operands.
    fn has_vector_logic(&self) -> bool {
        self.options.version < 2021 || self.options.allows(Leniency::VectorLogic)
    }

    fn short_circuit(&mut self, op: BinaryOp, lhs: ExprId, rhs: ExprId, offset: u32) -> Option<ExprId> {
        if [lhs, rhs].iter().any(|&id| matches!(self.ty(id), Type::Vector(..) | Type::Matrix(..))) {
            let function = if op == BinaryOp::And { "and" } else { "or" };
            self.error(
                offset,
                format!("the operands of '{}' must be scalars; use {function}() for vectors", op.text()),
            );
            return None;
        }
        let (lhs, rhs) = (self.truth(lhs), self.truth(rhs));
        let kind = ExprKind::ShortCircuit { op, lhs, rhs };
        (!self.any_error(&[lhs, rhs]))
            .then(|| self.add_or_fold(self.is_known(lhs) && self.is_known(rhs), kind, Type::BOOL, offset))
    }

    /// The element type in which an operator computes.
    fn computation_scalar(&mut self, op: BinaryOp, lhs: ExprId, rhs: ExprId, offset: u32) -> Option<Scalar> {
        use BinaryOp::*;
        let needs_integer = matches!(op, BitAnd | BitOr | BitXor | Shl | Shr);
        let left = self.operand_scalar(lhs, needs_integer, offset)?;
        let right = self.operand_scalar(rhs, needs_integer, offset)?;
        let scalar = match op {
            And | Or => return Some(Scalar::Bool),
            Shl | Shr if left.is_literal() && right == Scalar::U32 => Scalar::U32,
            Shl | Shr if left.is_literal() && !right.is_literal() => Scalar::I32,
            Shl | Shr => left,
            _ => common_scalar(left, right),
        };
        let problem = match (op, scalar) {
            (Eq | Ne, _) => return Some(scalar),
            (_, Scalar::Bool) => return Some(Scalar::I32),
            _ if self.options.allows(Leniency::AnyArithmetic) => return Some(scalar),
            (Div | Rem, Scalar::Min12Int | Scalar::Min16Int) => "signed minimum-precision integers; cast to int first",
            (Rem, Scalar::F64) => "doubles; cast to float first",
            _ => return Some(scalar),
        };
        self.error(offset, format!("operator '{}' cannot be used on {problem}", op.text()));
        None
    }

    pub(super) fn binary(&mut self, op: BinaryOp, lhs: ExprId, rhs: ExprId, offset: u32) -> Option<ExprId> {
        let mut scalar = self.computation_scalar(op, lhs, rhs, offset)?;
        let divides_by_zero = matches!(op, BinaryOp::Div | BinaryOp::Rem)
            && !scalar.is_float()
            && const_eval::known_scalar(&self.frame.body, rhs) == Some(Value::Int(0));
        let is_constant = self.is_constant_node(lhs) && self.is_constant_node(rhs) && !divides_by_zero;
        if !is_constant {
            scalar = scalar.concrete();
        }
        let (left, right) = (self.ty(lhs), self.ty(rhs));
        let ty = common_shape(left, right).unwrap_or(left).with_scalar(scalar);
        let result = match left {
            _ if crate::hir::is_comparison(op) => ty.with_scalar(Scalar::Bool),
            Type::Enum(def) if left == right && def.underlying == scalar => left.clone(),
            _ => ty.clone(),
        };
        let are_alike = left == right;
        let (lhs, rhs) = (self.operand(lhs, &ty, are_alike)?, self.operand(rhs, &ty, are_alike || is_shift(op))?);
        let value = self.binary_node(op, lhs, rhs, ty.with_scalar(result.scalar()?), offset);
        Some(self.converted(value, &result))
    }

    fn binary_node(&mut self, op: BinaryOp, lhs: ExprId, rhs: ExprId, ty: Type, offset: u32) -> ExprId {
        let kind = ExprKind::Binary { op, lhs, rhs };
        let id = self.add_or_fold(self.is_known(rhs) && self.is_known(lhs), kind, ty, offset);
        match self.ty(id).scalar() {
            Some(Scalar::LiteralInt) if !self.is_constant_node(id) => self.fail(offset, "division by zero"),
            _ => id,
        }
    }

    fn is_known(&self, id: ExprId) -> bool {
        self.is_constant_node(id) || const_eval::known_scalar(&self.frame.body, id).is_some()
    }

    /// Converts an operand to the type of the computation; as a cast would if `is_exempt` from the implicit rules.
    fn operand(&mut self, id: ExprId, ty: &Type, is_exempt: bool) -> Option<ExprId> {
        if self.ty(id) == ty {
            return Some(id);
        }
        let id =
            self.convert(id, ty, if is_exempt { Style::Cast } else { Style::Implicit }, self.frame.body[id].offset);
        (!self.ty(id).is_error()).then_some(id)
    }

    fn assignment(&mut self, op: Option<BinaryOp>, target: ExprId, value: ExprId, offset: u32) -> Option<ExprId> {
        use BinaryOp::*;
        let target = self.writable(target, offset)?;
        let ty = self.ty(target).clone();
        self.refuse_mesh_output(value);
        let Some(op) = op else {
            let value = if *self.ty(value) == ty { value } else { self.convert(value, &ty, Style::Implicit, offset) };
            return Some(self.add(ExprKind::Assign { target, value }, ty, offset));
        };
        let computed = ty.with_scalar(self.computation_scalar(op, target, value, offset)?);
        if ty.scalar() == Some(Scalar::Bool)
            && !matches!(op, BitAnd | BitOr | BitXor)
            && !self.options.allows(Leniency::AnyArithmetic)
        {
            self.error(offset, format!("operator '{}=' cannot be used on '{ty}'", op.text()));
            return None;
        }
        let value = self.operand(value, &computed, is_shift(op) || *self.ty(value) == ty)?;
        self.warn_of_loss(&computed, None, &ty, offset);
        Some(self.add(ExprKind::CompoundAssign { op, target, value }, ty, offset))
    }

    pub(super) fn conditional(&mut self, conditional: ast::Conditional<'_>) -> ExprId {
        let offset = ast::Expr::Conditional(conditional).caret();
        let condition = self.expr(conditional.condition());
        let mut branch = |wanted, expr| self.guarded(condition, wanted, |checker| checker.expr(expr));
        let operands @ [_, then, otherwise] =
            [condition, branch(true, conditional.then_expr()), branch(false, conditional.else_expr())];
        if self.any_error(&operands) {
            return self.error_expr(offset);
        }
        if let (&Type::Scalar(a), &Type::Scalar(b), 2022..) = (self.ty(then), self.ty(otherwise), self.options.version)
        {
            let condition = self.truth(condition);
            return self.choice([condition, then, otherwise], Type::Scalar(common_scalar_in_cpp(a, b)), offset);
        }
        match self.choice_type(operands) {
            Ok(ty) => self.choice(operands, ty, offset),
            Err(message) => self.fail(offset, message),
        }
    }

    fn choice_type(&self, operands: [ExprId; 3]) -> Result<Type, String> {
        let [condition, then, otherwise] = operands.map(|id| self.ty(id));
        if matches!(condition, Type::Vector(..) | Type::Matrix(..)) && !self.has_vector_logic() {
            return Err("the condition of '?:' must be a scalar; use select() for vectors".into());
        }
        let mismatch = || format!("operator '?:' cannot choose between '{then}' and '{otherwise}' by a '{condition}'");
        let (Some(a), Some(b)) = (then.scalar(), otherwise.scalar()) else {
            let is_allowed = then.as_object().is_some() || self.options.allows(Leniency::AggregateOperands);
            return if then == otherwise && is_allowed { Ok(then.clone()) } else { Err(mismatch()) };
        };
        let shape = common_shape(then, otherwise).ok_or_else(mismatch)?;
        match condition.flat_len() {
            1 if then == otherwise => Ok(then.clone()),
            1 => Ok(shape.with_scalar(common_scalar(a, b))),
            _ if shape.flat_len() == 1 => Ok(condition.with_scalar(common_scalar(a, b))),
            _ if dimensions(condition) == dimensions(shape) => Ok(shape.with_scalar(common_scalar(a, b))),
            _ => Err(mismatch()),
        }
    }

    fn choice(&mut self, [condition, then, otherwise]: [ExprId; 3], ty: Type, offset: u32) -> ExprId {
        let condition = match self.ty(condition).flat_len() {
            2.. if ty.is_numeric() => self.coerce(condition, &ty.with_scalar(Scalar::Bool)),
            _ => self.truth(condition),
        };
        let (then, otherwise) = (self.coerce(then, &ty), self.coerce(otherwise, &ty));
        if self.any_error(&[condition, then, otherwise]) {
            return self.error_expr(offset);
        }
        let kind = match self.has_vector_logic() && ty.scalar().is_some() {
            true => ExprKind::Select { condition, then, otherwise },
            false => ExprKind::Conditional { condition, then, otherwise },
        };
        self.add_or_fold([condition, then, otherwise].iter().all(|&id| self.is_constant_node(id)), kind, ty, offset)
    }
}

/// The type of a choice between scalars in HLSL 202x. As in C++, narrow integers become `int`, and the wider wins.
fn common_scalar_in_cpp(a: Scalar, b: Scalar) -> Scalar {
    use Scalar::*;
    match (a.min(b), a.max(b)) {
        _ if a == b => a,
        (Bool | I16 | U16, I16 | U16) => I32,
        (U16, I32) => I32,
        (U16 | U32, I64) => I64,
        _ => common_scalar(a, b),
    }
}

fn is_shift(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Shl | BinaryOp::Shr)
}
