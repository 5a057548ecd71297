//! Checks statements.

use std::mem;

use hlsl_syntax::ast::{self, Condition, Decl, JumpKind};
use rustc_hash::FxHashSet;

use crate::{
    Dialect,
    attribute::Attributes,
    checker::Checker,
    const_eval,
    declare::Target,
    hir::{Case, ExprId, ExprKind, Stmt, StmtId, StmtKind, Value},
    types::{Scalar, Type},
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

    fn group(&mut self, statements: &[StmtId]) -> StmtKind {
        StmtKind::Group(self.frame.body.stmt_list(statements))
    }

    fn block_contents(&mut self, block: ast::Block<'_>) -> StmtKind {
        let mut statements = Vec::new();
        block.statements().for_each(|stmt| self.append(stmt, &mut statements));
        StmtKind::Block(self.frame.body.stmt_list(&statements))
    }

    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let block = self.frame.locals.open();
        let result = check(self);
        self.frame.locals.close(block);
        result
    }

    /// A statement that is part of another.
    fn substatement(&mut self, stmt: ast::Stmt<'_>) -> StmtId {
        let mut statements = Vec::new();
        self.scoped(|checker| checker.append(stmt, &mut statements));
        self.joined(&statements, stmt.offset())
    }

    fn joined(&mut self, statements: &[StmtId], offset: u32) -> StmtId {
        if let [only] = statements {
            return *only;
        }
        let kind = self.group(statements);
        self.statement(kind, offset)
    }

    fn append(&mut self, stmt: ast::Stmt<'_>, statements: &mut Vec<StmtId>) {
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
    fn tested(&mut self, condition: Condition<'_>, declared: &mut Vec<StmtId>) -> ExprId {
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

    fn if_statement(&mut self, node: ast::If<'_>, declared: &mut Vec<StmtId>) -> StmtKind {
        let tested = self.tested(node.condition(), declared);
        let condition = self.condition(tested, "if");
        let mut branch = |wanted, stmt| self.guarded(condition, wanted, |checker| checker.substatement(stmt));
        StmtKind::If {
            condition,
            then: branch(true, node.then_branch()),
            otherwise: node.else_branch().map(|stmt| branch(false, stmt)),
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
    fn keep_in_memory(&mut self, statements: &[StmtId]) {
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

    fn selector(&mut self, tested: ExprId) -> (ExprId, Scalar) {
        let (ty, offset) = (self.frame.body[tested].ty.clone(), self.frame.body[tested].offset);
        let scalar = match ty.scalar().filter(|_| ty.flat_len() == 1) {
            Some(scalar @ (Scalar::I64 | Scalar::U64 | Scalar::U32)) => scalar,
            Some(scalar) if scalar.is_unsigned() && scalar.bits() == 32 => Scalar::U32,
            Some(_) => Scalar::I32,
            None => {
                if !ty.is_error() {
                    self.error(offset, format!("a switch needs an integer scalar, not '{ty}'"));
                }
                return (tested, Scalar::I32);
            }
        };
        match ty {
            Type::Enum(_) => (self.add(ExprKind::Convert(tested), Type::Scalar(scalar), offset), scalar),
            _ => (self.coerce(tested, &Type::Scalar(scalar)), scalar),
        }
    }

    fn switch(&mut self, node: ast::Switch<'_>, declared: &mut Vec<StmtId>) -> StmtKind {
        let tested = self.tested(node.condition(), declared);
        let (selector, scalar) = self.selector(tested);
        let outer = mem::replace(&mut self.frame.can_break, true);
        let mut members = Vec::new();
        match node.body() {
            ast::Stmt::Block(block) => _ = splice_labelled_blocks(block, &mut members),
            other => members.push(other),
        }
        let is_label = |stmt: &ast::Stmt<'_>| matches!(stmt, ast::Stmt::Case(_));
        let mut cases = Vec::new();
        let mut seen = FxHashSet::default();
        for run in members.chunk_by(|before, after| is_label(before) || !is_label(after)) {
            let (labels, rest) = run.split_at(run.iter().take_while(|stmt| is_label(stmt)).count());
            let mut statements = Vec::new();
            let values = self.labels(labels, scalar, &mut seen);
            rest.iter().for_each(|&stmt| self.append(stmt, &mut statements));
            self.keep_in_memory(&statements);
            self.hoist_declarations(&statements, declared);
            if !labels.is_empty() {
                let (is_default, body) = (values.contains(&None), self.frame.body.stmt_list(&statements));
                cases.push(Case { values: values.into_iter().flatten().collect(), is_default, body });
            }
        }
        self.frame.can_break = outer;
        StmtKind::Switch { selector, cases: cases.into() }
    }

    /// Declares the variables of a case before the switch, since a later case sees them too.
    fn hoist_declarations(&mut self, statements: &[StmtId], declared: &mut Vec<StmtId>) {
        for &stmt in statements {
            let Stmt { kind: StmtKind::Declare { local, init }, offset, .. } = self.frame.body[stmt] else { continue };
            declared.push(self.statement(StmtKind::Declare { local, init: None }, offset));
            let ty = self.frame.body[local].ty.clone();
            self.frame.body.stmts[stmt].kind = match init {
                Some(value) => {
                    let target = self.add(ExprKind::Local(local), ty.clone(), offset);
                    StmtKind::Expr(self.add(ExprKind::Assign { target, value }, ty, offset))
                }
                None => self.group(&[]),
            };
        }
    }

    /// The labels' values, with `None` for `default`.
    fn labels(
        &mut self,
        labels: &[ast::Stmt<'_>],
        scalar: Scalar,
        seen: &mut FxHashSet<Option<i64>>,
    ) -> Vec<Option<i64>> {
        let mut values = Vec::new();
        for label in labels {
            let ast::Stmt::Case(case) = label else { continue };
            let value = match case.value().map(|value| self.integer_constant(value, "a case label")) {
                Some(None) => continue,
                value => value.flatten(),
            };
            let value = value.map(|value| match const_eval::convert(Value::Int(value), Scalar::I64, scalar) {
                Value::Int(converted) => converted,
                _ => value,
            });
            if !seen.insert(value) {
                self.error(
                    case.offset(),
                    value.map_or("multiple default labels in one switch".into(), |value| {
                        format!("duplicate case value '{value}'")
                    }),
                );
            }
            values.push(value);
        }
        values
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

/// Lists the statements of a switch. An inner block that holds a label gives its own statements instead.
fn splice_labelled_blocks<'t>(block: ast::Block<'t>, members: &mut Vec<ast::Stmt<'t>>) -> bool {
    let mut has_label = false;
    for stmt in block.statements() {
        let start = members.len();
        if matches!(stmt, ast::Stmt::Block(inner) if splice_labelled_blocks(inner, members)) {
            has_label = true;
        } else {
            has_label |= matches!(stmt, ast::Stmt::Case(_));
            members.truncate(start);
            members.push(stmt);
        }
    }
    has_label
}
