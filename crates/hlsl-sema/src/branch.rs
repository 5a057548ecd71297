//! Checks `if` statements. An `else if` chain may be of any length: it is read in a loop, and a long one is cut up.

use hlsl_syntax::ast::{self, Condition};

use crate::{
    checker::Checker,
    decl::Variable,
    declare::Target,
    flow,
    hir::{ExprId, ExprKind, LocalId, Stmt, StmtId, StmtKind, Value},
    types::Type,
};

/// The most arms that later stages see nested. SPIR-V allows 1,023 levels in all, and generated code has longer chains.
const MAX_NESTED_ARMS: usize = 64;

impl Checker<'_> {
    pub(crate) fn if_statement(&mut self, node: ast::If<'_>, declared: &mut Vec<StmtId>) -> StmtKind {
        let mut later = node.arms().skip(1).peekable();
        self.chain(node, &mut later, node.else_branch(), declared)
    }

    fn chain<'t>(
        &mut self,
        first: ast::If<'t>,
        later: &mut std::iter::Peekable<impl Iterator<Item = ast::If<'t>>>,
        last: Option<ast::Stmt<'t>>,
        declared: &mut Vec<StmtId>,
    ) -> StmtKind {
        let was_unreachable = self.frame.is_unreachable;
        let (condition, then) = self.arm(first, declared);
        let mut arms = Vec::new();
        while let Some(arm) = later.next_if(|arm| matches!(arm.condition(), Condition::Expr(_))) {
            let (condition, then) = self.arm(arm, declared);
            arms.push(self.arm_statement(arm, StmtKind::If { condition, then, otherwise: None }));
        }
        let mut otherwise = match later.next() {
            // An arm that declares a variable opens a scope around the rest.
            Some(arm) => self.nested(arm.offset(), |checker| {
                let mut statements = Vec::new();
                let kind = checker.scoped(|checker| checker.chain(arm, later, last, &mut statements));
                statements.push(checker.arm_statement(arm, kind));
                checker.joined(&statements, arm.offset())
            }),
            None => last.map(|stmt| self.substatement(stmt)),
        };
        for &arm in arms.iter().rev() {
            self.set_otherwise(arm, otherwise.replace(arm));
        }
        if arms.len() > MAX_NESTED_ARMS {
            self.frame.long_chains.push(arms);
        }
        self.frame.is_unreachable = was_unreachable;
        StmtKind::If { condition, then, otherwise }
    }

    /// Checks a condition and what it guards. The code checked next is that for a false condition.
    fn arm(&mut self, arm: ast::If<'_>, declared: &mut Vec<StmtId>) -> (ExprId, StmtId) {
        let tested = self.tested(arm.condition(), declared);
        let condition = self.condition(tested, "if");
        let then = self.guarded(condition, true, |checker| checker.substatement(arm.then_branch()));
        self.frame.is_unreachable |= flow::known(&self.frame.body, condition) == Some(true);
        (condition, then)
    }

    fn arm_statement(&mut self, arm: ast::If<'_>, kind: StmtKind) -> StmtId {
        let attributes = self.attributes(arm.attributes(), Target::If);
        self.frame.body.stmts.alloc(Stmt { kind, attributes, offset: arm.offset() })
    }

    /// Gives an arm another `else`, and returns the one that it had.
    fn set_otherwise(&mut self, arm: StmtId, new: Option<StmtId>) -> Option<StmtId> {
        let StmtKind::If { otherwise, .. } = &mut self.frame.body.stmts[arm].kind else { return None };
        std::mem::replace(otherwise, new)
    }

    /// Cuts each long chain into runs of arms that follow each other. This hides whether every arm returns, so it
    /// comes after the checks of control flow.
    ///
    /// ```text
    /// bool pending = true;
    /// if (pending) { pending = false; if (a) ... else if (b) ... else pending = true; }
    /// if (pending) { pending = false; if (c) ... else if (d) ... else ... }
    /// ```
    pub(crate) fn cut_long_chains(&mut self) {
        for mut arms in std::mem::take(&mut self.frame.long_chains) {
            // The first arm stays, since the statement around the chain refers to it.
            let head = arms.remove(0);
            let offset = self.frame.body[head].offset;
            let pending = self.new_local(Variable::new("", Type::BOOL, self.loc(offset)));
            self.frame.body.locals[pending].is_written = true;
            let init = Some(self.add(ExprKind::Literal(Value::Bool(true)), Type::BOOL, offset));
            let mut statements = vec![self.statement(StmtKind::Declare { local: pending, init }, offset)];
            for run in arms.chunks(MAX_NESTED_ARMS) {
                if let Some(&end) = run.last().filter(|&end| Some(end) != arms.last()) {
                    let go_on = self.set_flag(pending, true, offset);
                    self.set_otherwise(end, Some(go_on));
                }
                let steps = [self.set_flag(pending, false, offset), run[0]];
                let (condition, then) =
                    (self.add(ExprKind::Local(pending), Type::BOOL, offset), self.block(&steps, offset));
                statements.push(self.statement(StmtKind::If { condition, then, otherwise: None }, offset));
            }
            let runs = self.block(&statements, offset);
            self.set_otherwise(head, Some(runs));
        }
    }

    fn block(&mut self, statements: &[StmtId], offset: u32) -> StmtId {
        let kind = StmtKind::Block(self.frame.body.stmt_list(statements));
        self.statement(kind, offset)
    }

    fn set_flag(&mut self, flag: LocalId, value: bool, offset: u32) -> StmtId {
        let target = self.add(ExprKind::Local(flag), Type::BOOL, offset);
        let value = self.add(ExprKind::Literal(Value::Bool(value)), Type::BOOL, offset);
        let assignment = self.add(ExprKind::Assign { target, value }, Type::BOOL, offset);
        self.statement(StmtKind::Expr(assignment), offset)
    }
}
