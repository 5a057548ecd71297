//! `__decltype`, by C++'s rules.

use hlsl_syntax::ast;

use super::place::{Category, Reason};
use crate::{checker::Checker, decl::Modifiers, hir::ExprKind, types::Type};

impl Checker<'_> {
    /// The declared type of a variable or field, a reference for any other place, and else the type of the value.
    pub(crate) fn declared_type(&mut self, decltype: ast::Decltype<'_>) -> (Type, Modifiers) {
        let id = self.unevaluated(|checker| checker.expr(decltype.expr()));
        let id = self.concrete(id);
        // DXC takes `object.staticMember` for a place like any other, and libraries' traits rely on that.
        let is_variable = matches!(decltype.expr(), ast::Expr::Name(_));
        let is_name = is_variable || matches!(decltype.expr(), ast::Expr::Member(_));
        let body = &self.frame.body;
        let modifiers = match &body[id].kind {
            ExprKind::Local(local) if is_name => body[*local].modifiers & Modifiers::CONST,
            ExprKind::Global(_) if is_variable && matches!(self.category(id), Category::ReadOnly(_)) => {
                Modifiers::CONST
            }
            ExprKind::Global(_) if is_variable => Modifiers::empty(),
            ExprKind::Field { base, index } if is_name && let Some(def) = body[*base].ty.as_struct() => {
                def.fields[*index as usize].var.modifiers & Modifiers::CONST
            }
            // These are values in DXC, though hlslc can assign to them.
            ExprKind::Assign { .. } | ExprKind::Comma { .. } => Modifiers::empty(),
            _ => match self.category(id) {
                Category::Value | Category::ReadOnly(Reason::RepeatedComponent) => Modifiers::empty(),
                Category::Writable(_) => Modifiers::REFERENCE,
                Category::ReadOnly(_) => Modifiers::REFERENCE | Modifiers::CONST,
            },
        };
        (body[id].ty.clone(), modifiers)
    }
}
