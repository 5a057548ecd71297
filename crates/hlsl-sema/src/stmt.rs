//! Checks statements.

use std::mem;

use hlsl_syntax::ast::{self, Condition, Decl, JumpKind};

use crate::{
    Dialect,
    attribute::Attributes,
    checker::Checker,
    declare::Target,
    hir::{ExprId, ExprKind, Stmt, StmtId, StmtKind},
    types::Type,
};

impl Checker<'_> {
    /// The outermost block, which shares its scope with the parameters.
    pub(crate) fn function_block(&mut self, block: ast::Block<'_>) -> StmtId {
        let kind = self.block_contents(block);
        self.statement(kind, block.offset())
    }

    pub(crate) fn statement(&mut self, kind: StmtKind, offset: u32) -> StmtId {
        self.frame.body.stmts.alloc(Stmt { kind, attributes: Attributes::default(), offset })
    }

    pub(crate) fn group(&mut self, statements: &[StmtId]) -> StmtKind {
        StmtKind::Group(self.frame.body.stmt_list(statements))
    }

    fn block_contents(&mut self, block: ast::Block<'_>) -> StmtKind {
        let mut statements = Vec::new();
        block.statements().for_each(|stmt| self.append(stmt, &mut statements));
        StmtKind::Block(self.frame.body.stmt_list(&statements))
    }

    pub(crate) fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let block = self.frame.locals.open();
        let result = check(self);
        self.frame.locals.close(block);
        result
    }

    /// A statement that is part of another.
    pub(crate) fn substatement(&mut self, stmt: ast::Stmt<'_>) -> StmtId {
        let mut statements = Vec::new();
        self.scoped(|checker| checker.append(stmt, &mut statements));
        self.joined(&statements, stmt.offset())
    }

    pub(crate) fn joined(&mut self, statements: &[StmtId], offset: u32) -> StmtId {
        if let [only] = statements {
            return *only;
        }
        let kind = self.group(statements);
        self.statement(kind, offset)
    }

    pub(crate) fn append(&mut self, stmt: ast::Stmt<'_>, statements: &mut Vec<StmtId>) {
        let offset = stmt.offset();
        let mut declared = Vec::new();
        let checked = self.nested(offset, |checker| {
            Some(match stmt {
                ast::Stmt::Decl(Decl::Var(decl)) => {
                    checker.declare_locals(decl, statements);
                    return None;
                }
                ast::Stmt::Decl(decl) => {
                    checker.declare(decl);
                    return None;
                }
                ast::Stmt::Empty(_) => return None,
                ast::Stmt::Case(_) => {
                    checker.error(offset, "a case label must stand directly inside the block of a switch");
                    return None;
                }
                ast::Stmt::Block(block) => {
                    (checker.scoped(|checker| checker.block_contents(block)), Target::OtherStatement)
                }
                ast::Stmt::Expr(stmt) => (StmtKind::Expr(checker.discarded(stmt.expr())), Target::OtherStatement),
                ast::Stmt::If(node) => {
                    (checker.scoped(|checker| checker.if_statement(node, &mut declared)), Target::If)
                }
                ast::Stmt::For(node) => (checker.for_loop(node), Target::Loop),
                ast::Stmt::While(node) => {
                    (checker.loop_statement(None, Some(node.condition()), None, node.body()), Target::Loop)
                }
                ast::Stmt::DoWhile(node) => (checker.do_loop(node), Target::Loop),
                ast::Stmt::Switch(node) => {
                    (checker.scoped(|checker| checker.switch(node, &mut declared)), Target::Switch)
                }
                ast::Stmt::Jump(jump) => (checker.jump(jump), Target::OtherStatement),
                ast::Stmt::Return(node) => (checker.return_statement(node), Target::OtherStatement),
            })
        });
        if let Some((kind, target)) = checked.flatten() {
            let attributes = self.attributes(stmt.attributes(), target);
            statements.append(&mut declared);
            statements.push(self.frame.body.stmts.alloc(Stmt { kind, attributes, offset }));
        }
    }

    /// The value of a condition. A variable that it declares is appended to `declared`.
    pub(crate) fn tested(&mut self, condition: Condition<'_>, declared: &mut Vec<StmtId>) -> ExprId {
        let decl = match condition {
            Condition::Expr(expr) => return self.expr(expr),
            Condition::Decl(decl) => decl,
        };
        self.declare_locals(decl, declared);
        match declared.last().map(|&stmt| &self.frame.body[stmt].kind) {
            Some(&StmtKind::Declare { local, init: Some(_) }) => {
                self.add(ExprKind::Local(local), self.frame.body[local].ty.clone(), decl.offset())
            }
            _ => {
                self.error(decl.offset(), "a variable declared in a condition must be a local with an initialiser");
                self.add(ExprKind::Error, Type::Error, decl.offset())
            }
        }
    }

    fn loop_body(&mut self, body: ast::Stmt<'_>) -> StmtId {
        let outer = (mem::replace(&mut self.frame.can_break, true), mem::replace(&mut self.frame.can_continue, true));
        let body = self.substatement(body);
        (self.frame.can_break, self.frame.can_continue) = outer;
        body
    }

    fn for_loop(&mut self, node: ast::For<'_>) -> StmtKind {
        let block = self.frame.locals.open();
        let mut statements = Vec::new();
        self.append(node.init(), &mut statements);
        let init = (!statements.is_empty()).then(|| self.joined(&statements, node.offset()));
        let kind = self.loop_statement(init, node.condition(), node.step(), node.body());
        if self.options.version < 2021 && self.options.dialect == Dialect::Dxc {
            self.keep_in_memory(&statements);
            self.frame.locals.merge(block);
        } else {
            self.frame.locals.close(block);
        }
        kind
    }

    /// Marks the variables that these statements declare as visible outside the region that holds them.
    pub(crate) fn keep_in_memory(&mut self, statements: &[StmtId]) {
        for &stmt in statements {
            if let StmtKind::Declare { local, .. } = self.frame.body[stmt].kind {
                self.frame.body.locals[local].is_written = true;
            }
        }
    }

    fn loop_statement(
        &mut self,
        init: Option<StmtId>,
        condition: Option<Condition<'_>>,
        step: Option<ast::Expr<'_>>,
        body: ast::Stmt<'_>,
    ) -> StmtKind {
        self.scoped(|checker| {
            let mut statements = Vec::new();
            let tested = condition.map(|condition| checker.tested(condition, &mut statements));
            let mut condition = tested.map(|tested| checker.condition(tested, "loop"));
            let step = step.map(|step| checker.discarded(step));
            let offset = body.offset();
            let mut body = checker.loop_body(body);
            // A variable in the condition is declared anew each time round, so the test moves into the body.
            if let Some(condition) = condition.take_if(|_| !statements.is_empty()) {
                checker.keep_in_memory(&statements);
                let otherwise = Some(checker.statement(StmtKind::Break, offset));
                statements.push(checker.statement(StmtKind::If { condition, then: body, otherwise }, offset));
                body = checker.joined(&statements, offset);
            }
            StmtKind::Loop { init, condition, step, body, tests_last: false }
        })
    }

    fn do_loop(&mut self, node: ast::While<'_>) -> StmtKind {
        let body = self.loop_body(node.body());
        if let Condition::Decl(decl) = node.condition() {
            self.error(decl.offset(), "the condition of a do loop cannot declare a variable");
        }
        let tested = self.scoped(|checker| checker.tested(node.condition(), &mut Vec::new()));
        StmtKind::Loop {
            init: None,
            condition: Some(self.condition(tested, "do-while")),
            step: None,
            body,
            tests_last: true,
        }
    }

    fn jump(&mut self, jump: ast::Jump<'_>) -> StmtKind {
        let (kind, fault) = match jump.kind() {
            JumpKind::Break => {
                (StmtKind::Break, (!self.frame.can_break).then_some("'break' is not in a loop or switch"))
            }
            JumpKind::Continue => {
                (StmtKind::Continue, (!self.frame.can_continue).then_some("'continue' is not in a loop"))
            }
            JumpKind::Discard => (StmtKind::Discard, None),
        };
        if let Some(fault) = fault {
            self.error(jump.offset(), fault);
        }
        kind
    }

    fn return_statement(&mut self, node: ast::Return<'_>) -> StmtKind {
        let result = self.frame.function.as_ref().map_or(Type::Error, |function| function.result.ty.clone());
        match (node.value(), self.complete(&result)) {
            (None, Type::Void | Type::Error) => StmtKind::Return(None),
            (None, _) => {
                self.error(node.offset(), format!("this function must return a value of type '{result}'"));
                StmtKind::Return(None)
            }
            (Some(value), Type::Void) => {
                let value = self.discarded(value);
                if !matches!(self.frame.body[value].ty, Type::Void | Type::Error) {
                    self.error(node.offset(), "a void function cannot return a value");
                }
                let steps =
                    [StmtKind::Expr(value), StmtKind::Return(None)].map(|kind| self.statement(kind, node.offset()));
                self.group(&steps)
            }
            (Some(value), result) => StmtKind::Return(Some(self.initializer(value, &result))),
        }
    }
}
