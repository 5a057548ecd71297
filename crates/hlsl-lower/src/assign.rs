//! Assignments, increments and decrements.

use hlsl_sema::{
    hir::{self, Expr, ExprKind},
    types::Type,
};

use crate::{
    context::{Context, Lowered, Typed},
    place::{Place, Repr},
    types::is_ray_query,
};

impl Context<'_> {
    /// Carries out an assignment whose value is not needed, and gives its target.
    pub fn assigned_place(&mut self, expr: &Expr) -> Lowered<Place> {
        match expr.kind {
            ExprKind::Assign { target, value } if self.is_idle_ray_query(value) => self.place(target),
            ExprKind::Assign { target, value } if is_ray_query(&expr.ty) => self.rename_ray_query(target, value),
            ExprKind::Assign { target, value } if matches!(expr.ty, Type::Struct(_) | Type::Array(_)) => {
                let source = self.place(value)?;
                let source = self.load_as_stored(&source)?;
                let target = self.place(target)?;
                self.store(&target, source).map(|()| target)
            }
            _ => Ok(self.assign(expr)?.0),
        }
    }

    /// Carries out an assignment, and gives its value.
    pub fn assigned_value(&mut self, expr: &Expr) -> Lowered<Typed> {
        let (target, value) = self.assign(expr)?;
        let gives_old_value = matches!(expr.kind, ExprKind::Step { is_postfix: true, .. });
        // A bit-field may not hold all that it was given.
        if matches!(target.repr, Repr::BitField(..)) && !gives_old_value { self.load(&target) } else { Ok(value) }
    }

    fn assign(&mut self, expr: &Expr) -> Lowered<(Place, Typed)> {
        let (target, stored, old) = match expr.kind {
            ExprKind::Assign { target, value } => {
                let value = self.value(value)?;
                (self.place(target)?, value, None)
            }
            ExprKind::CompoundAssign { op, target, value } => {
                let operand = self.right_operand(op, value)?;
                let target = self.place(target)?;
                let old = self.load(&target)?;
                let old = self.convert(old, &self.body()[value].ty)?;
                (target, self.combine(op, old, operand)?, None)
            }
            ExprKind::Step { op, target, is_postfix } => {
                let target = self.place(target)?;
                let old = self.load(&target)?;
                let one = Typed::new(self.literal(&old.ty, hir::Value::Int(1)), &old.ty);
                (target, self.binary(op, old.clone(), one)?, is_postfix.then_some(old))
            }
            _ => unreachable!("only assignments come here"),
        };
        let stored = self.convert(stored, &target.ty)?;
        self.store(&target, stored.clone())?;
        Ok((target, old.unwrap_or(stored)))
    }
}
