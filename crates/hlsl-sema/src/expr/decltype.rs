//! `__decltype`, by C++'s rules.

use hlsl_syntax::ast;

use super::place::Category;
use crate::{checker::Checker, decl::Modifiers, hir::ExprKind, types::Type};

impl Checker<'_> {
    /// The declared type of a variable or field, a reference for any other place, and else the type of the value.
    pub(crate) fn declared_type(&mut self, decltype: ast::Decltype<'_>) -> (Type, Modifiers) {
        let id = self.unevaluated(decltype.expr());
        let id = self.concrete(id);
        let is_name = matches!(decltype.expr(), ast::Expr::Name(_) | ast::Expr::Member(_));
        let body = &self.frame.body;
        let modifiers = match &body[id].kind {
            ExprKind::Local(local) if is_name => body[*local].modifiers & Modifiers::CONST,
            ExprKind::Global(global) if is_name => global.var.modifiers & Modifiers::CONST,
            ExprKind::Field { base, index } if is_name && let Some(def) = body[*base].ty.as_struct() => {
                def.fields[*index as usize].var.modifiers & Modifiers::CONST
            }
            _ => match self.category(id) {
                Category::Writable(_) => Modifiers::REFERENCE,
                Category::ReadOnly(_) => Modifiers::REFERENCE | Modifiers::CONST,
                Category::Value => Modifiers::empty(),
            },
        };
        (body[id].ty.clone(), modifiers)
    }
}
