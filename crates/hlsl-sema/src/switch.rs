//! Checks `switch` statements.

use crate::{
    checker::Checker,
    const_eval,
    hir::{Case, ExprId, ExprKind, Stmt, StmtId, StmtKind, Value},
    types::{Scalar, Type},
};
use hlsl_syntax::ast::{self};
use rustc_hash::FxHashSet;
use std::mem;

impl Checker<'_> {
    pub(crate) fn switch(&mut self, node: ast::Switch<'_>, declared: &mut Vec<StmtId>) -> StmtKind {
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
