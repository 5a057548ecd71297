//! Unary and binary operators, and selection.

use hlsl_sema::{
    hir::{BinaryOp, UnaryOp, is_comparison},
    types::{Scalar, Type},
};
use hlslc_ir::{self as ir, Value};
use spirv::Op as S;

use crate::{
    context::{Context, Lowered, Typed},
    types::{ir_shape, precision_flags},
};

/// The instruction for floats, signed integers, unsigned integers and bools. `Nop` marks what has none.
#[rustfmt::skip]
fn instructions(op: BinaryOp) -> [S; 4] {
    use BinaryOp::*;
    match op {
        Add => [S::FAdd, S::IAdd, S::IAdd, S::Nop],
        Sub => [S::FSub, S::ISub, S::ISub, S::Nop],
        Mul => [S::FMul, S::IMul, S::IMul, S::Nop],
        Div => [S::FDiv, S::SDiv, S::UDiv, S::Nop],
        Rem => [S::FRem, S::SRem, S::UMod, S::Nop],
        Shl => [S::Nop, S::ShiftLeftLogical, S::ShiftLeftLogical, S::Nop],
        Shr => [S::Nop, S::ShiftRightArithmetic, S::ShiftRightLogical, S::Nop],
        BitAnd | And => [S::Nop, S::BitwiseAnd, S::BitwiseAnd, S::LogicalAnd],
        BitOr | Or => [S::Nop, S::BitwiseOr, S::BitwiseOr, S::LogicalOr],
        BitXor => [S::Nop, S::BitwiseXor, S::BitwiseXor, S::LogicalNotEqual],
        Eq => [S::FOrdEqual, S::IEqual, S::IEqual, S::LogicalEqual],
        Ne => [S::FUnordNotEqual, S::INotEqual, S::INotEqual, S::LogicalNotEqual],
        Lt => [S::FOrdLessThan, S::SLessThan, S::ULessThan, S::Nop],
        Le => [S::FOrdLessThanEqual, S::SLessThanEqual, S::ULessThanEqual, S::Nop],
        Gt => [S::FOrdGreaterThan, S::SGreaterThan, S::UGreaterThan, S::Nop],
        Ge => [S::FOrdGreaterThanEqual, S::SGreaterThanEqual, S::UGreaterThanEqual, S::Nop],
    }
}

fn instruction(op: BinaryOp, scalar: Scalar) -> S {
    let [float, signed, unsigned, boolean] = instructions(op);
    match scalar {
        Scalar::Bool => boolean,
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    }
}

impl Context<'_> {
    pub fn unary(&mut self, op: UnaryOp, operand: Typed) -> Lowered<Typed> {
        let scalar = self.operand_scalar(&operand.ty)?;
        let instruction = match op {
            UnaryOp::Not => S::LogicalNot,
            _ if scalar == Scalar::Bool => {
                let promoted = self.convert(operand.clone(), &operand.ty.with_scalar(Scalar::I32))?;
                let result = self.unary(op, promoted)?;
                return self.convert(result, &operand.ty);
            }
            UnaryOp::Negate if scalar.is_float() => S::FNegate,
            UnaryOp::Negate => S::SNegate,
            UnaryOp::BitNot => S::Not,
        };
        let value = self.with_flags(precision_flags(&operand.ty), |cx| {
            cx.map_rows(&operand.ty, &[operand.value], |cx, ty, row| cx.b.emit(instruction, ty, row))
        });
        Ok(Typed { value, ty: operand.ty })
    }

    /// Applies an operator to each component of two operands of one type.
    pub fn binary(&mut self, op: BinaryOp, lhs: Typed, rhs: Typed) -> Lowered<Typed> {
        let scalar = self.operand_scalar(&lhs.ty)?;
        let result = if is_comparison(op) { lhs.ty.with_scalar(Scalar::Bool) } else { lhs.ty.clone() };
        let instruction = instruction(op, scalar);
        if instruction == S::Nop {
            let promoted = lhs.ty.with_scalar(Scalar::I32);
            let (lhs, rhs) = (self.convert(lhs, &promoted)?, self.convert(rhs, &promoted)?);
            let value = self.binary(op, lhs, rhs)?;
            return self.convert(value, &result);
        }
        let value = self.with_flags(precision_flags(&result), |cx| {
            cx.map_rows(&result, &[lhs.value, rhs.value], |cx, ty, row| cx.apply(instruction, ty, row[0], row[1]))
        });
        Ok(Typed { value, ty: result })
    }

    fn operand_scalar(&mut self, ty: &Type) -> Lowered<Scalar> {
        ty.scalar().ok_or_else(|| self.error(format!("this operator cannot be applied to a '{ty}'")))
    }

    fn apply(&mut self, instruction: S, ty: ir::Type, lhs: Value, mut rhs: Value) -> Value {
        match instruction {
            // Vulkan leaves `OpSRem` undefined if either operand is negative, but not `OpSDiv`.
            S::SRem => {
                let quotient = self.b.emit(S::SDiv, ty, &[lhs, rhs]);
                let multiple = self.b.emit(S::IMul, ty, &[quotient, rhs]);
                return self.b.emit(S::ISub, ty, &[lhs, multiple]);
            }
            // HLSL uses only the low bits of the amount, where SPIR-V leaves a larger one undefined.
            S::ShiftLeftLogical | S::ShiftRightLogical | S::ShiftRightArithmetic => {
                let mask = u64::from(self.b.bit_width(self.b.lanes(ty).0) - 1);
                let amount_type = self.b.ty(rhs);
                rhs = match self.b.as_constant(rhs) {
                    Some(amount) => self.b.constant(amount_type, amount & mask),
                    None => {
                        let mask = self.b.constant(amount_type, mask);
                        self.b.emit(S::BitwiseAnd, amount_type, &[rhs, mask])
                    }
                };
            }
            _ => {}
        }
        self.b.emit(instruction, ty, &[lhs, rhs])
    }

    /// A float vector or matrix times a scalar of its element type.
    pub fn scale(&mut self, scaled: Typed, factor: Value) -> Typed {
        let instruction = if ir_shape(&scaled.ty).0 > 1 { S::MatrixTimesScalar } else { S::VectorTimesScalar };
        let value = self.with_flags(precision_flags(&scaled.ty), |cx| {
            cx.b.emit(instruction, cx.b.ty(scaled.value), &[scaled.value, factor])
        });
        Typed { value, ty: scaled.ty }
    }

    /// Picks between two values by a `bool`, or between their components by as many `bool`s.
    pub fn select(&mut self, condition: &Typed, then: Typed, otherwise: Typed) -> Lowered<Typed> {
        let (rows, lanes) = ir_shape(&then.ty);
        let is_scalar_condition = ir_shape(&condition.ty) == (1, 1);
        let value = if then.ty.scalar().is_none() || (is_scalar_condition && rows > 1) {
            let picked = self.if_else(condition.value, |_| Ok(Some(then.value)), |_| Ok(Some(otherwise.value)))?;
            picked.expect("both branches give a value")
        } else {
            let needs_splat = is_scalar_condition && self.options.target.spirv < (1, 4);
            let condition = if needs_splat { self.b.splat(condition.value, lanes) } else { condition.value };
            let operands = [condition, then.value, otherwise.value];
            self.with_flags(precision_flags(&then.ty), |cx| {
                cx.map_rows(&then.ty, &operands, |cx, ty, row| cx.b.emit(S::Select, ty, row))
            })
        };
        Ok(Typed { value, ty: then.ty })
    }
}
