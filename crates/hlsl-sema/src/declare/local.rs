//! Variables inside functions.

use std::sync::Arc;

use hlsl_syntax::ast;

use super::Role;
use crate::{
    checker::Checker,
    decl::{Global, Modifiers, Storage, Variable},
    hir::{ExprKind, Local, LocalId, StmtId, StmtKind},
    leniency::Leniency,
    scope::Entity,
};

impl Checker<'_> {
    /// Declares variables inside a function, and appends a statement for each.
    pub(crate) fn declare_locals(&mut self, decl: ast::VarDecl<'_>, statements: &mut Vec<StmtId>) {
        if self.is_effect_state(decl) {
            return;
        }
        let shared = self.shared_parts(decl);
        for declarator in decl.declarators() {
            let (var, _) = self.variable(&shared, declarator, Role::Local);
            let offset = var.loc.offset;
            self.check_rules(&var, Role::Local);
            self.require_storable(&var, "variable");
            if declarator.initializer().is_none() {
                self.require_sized(&var);
            }
            let kind = match var.modifiers.contains(Modifiers::STATIC) {
                true => self.static_local(var, declarator.initializer()),
                false => self.local(var, declarator.initializer()),
            };
            statements.push(self.statement(kind, offset));
        }
    }

    fn static_local(&mut self, mut var: Variable, initializer: Option<ast::Expr<'_>>) -> StmtKind {
        let init = initializer.map(|expr| self.sizing_initializer(expr, &mut var.ty));
        let value = init.and_then(|init| self.constant(init));
        let (id, init) = (self.new_id(&var.name, var.loc.offset), init.filter(|_| value.is_none()));
        let global = Arc::new(Global { id, var, prefix: Default::default(), storage: Storage::Static, value });
        self.bind(&global.var.name, Entity::Global(global.clone()), global.var.loc);
        StmtKind::DeclareStatic { global, init }
    }

    pub(crate) fn new_local(&mut self, var: Variable) -> LocalId {
        let Variable { name, ty, modifiers, attributes, loc, .. } = var;
        self.frame.body.locals.alloc(Local { name, ty, modifiers, attributes, is_written: false, value: None, loc })
    }

    fn local(&mut self, var: Variable, initializer: Option<ast::Expr<'_>>) -> StmtKind {
        let (name, mut ty, loc, is_const) =
            (var.name.clone(), var.ty.clone(), var.loc, var.modifiers.contains(Modifiers::CONST));
        let local = self.new_local(var);
        // As in C++, the name is visible in its own initialiser; glslang still sees the outer one there.
        let binds_first = !self.options.allows(Leniency::LateNames);
        if binds_first {
            self.bind(&name, Entity::Local(local), loc);
        }
        let first_expr = self.frame.body.exprs.len();
        let init = initializer.map(|expr| self.sizing_initializer(expr, &mut ty));
        let init =
            init.or_else(|| (is_const && !ty.contains_object() && !ty.is_error()).then(|| self.zero(&ty, loc.offset)));
        if !binds_first {
            self.bind(&name, Entity::Local(local), loc);
        }
        let value = init.filter(|_| is_const).and_then(|init| self.constant(init));
        let mut own_exprs = self.frame.body.exprs.values().rev().take(self.frame.body.exprs.len() - first_expr);
        let reads_itself = own_exprs.any(|expr| matches!(expr.kind, ExprKind::Local(read) if read == local));
        drop(own_exprs);
        let declared = &mut self.frame.body.locals[local];
        (declared.ty, declared.value) = (ty, value);
        declared.is_written |= reads_itself;
        StmtKind::Declare { local, init }
    }
}
