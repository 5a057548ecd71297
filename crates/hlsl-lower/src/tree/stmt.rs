//! Statements.

use hlsl_sema::hir::{Case, ExprId, StmtId, StmtKind, Value};
use hlsl_sema::types::Type;
use hlsl_syntax::Loc;

use super::expr::{MOVE, global_variable, labelled, local_variable, selection};
use super::node::{Line, Node, Scope};

pub(super) fn stmt<'a>(scope: Scope<'a>, id: StmtId) -> Line<'a> {
    let (body, stmt) = (scope.body, &scope.body[id]);
    let loc = body.loc(stmt.offset);
    let expr = |id: ExprId| Node::Expr(scope, id);
    match stmt.kind {
        StmtKind::Block(list) => Line::new(None, "Sequence").with(statements(scope, &body[list])),
        StmtKind::Group(list) => {
            Line::new(loc, "Sequence").with(body[list].iter().filter_map(|&id| declarator(scope, id)))
        }
        StmtKind::Declare { .. } | StmtKind::DeclareStatic { .. } | StmtKind::Expr(_) => {
            Line::new(loc, "Sequence").with(declarator(scope, id))
        }
        StmtKind::If { condition, then, otherwise } => {
            selection(loc, &Type::Void, expr(condition), node(scope, then), otherwise.map(|id| node(scope, id)))
        }
        StmtKind::Loop { init, condition, step, body, tests_last } => {
            let parts = [
                ("Loop Condition", condition.map(expr)),
                ("Loop Body", Some(node(scope, body))),
                ("Loop Terminal Expression", step.map(expr)),
            ];
            let text =
                if tests_last { "Loop with condition not tested first" } else { "Loop with condition tested first" };
            let line = Line::new(loc, text).with(labelled(loc, parts));
            match init {
                Some(init) => Line::new(loc, "Sequence").with(declarator(scope, init)).with([line]),
                None => line,
            }
        }
        StmtKind::Switch { selector, ref cases } => {
            let cases = cases.iter().flat_map(|case| switch_case(scope, loc, &body[selector].ty, case));
            let parts = [
                Line::new(loc, "condition").with([expr(selector)]),
                Line::new(loc, "body").with([Line::new(loc, "Sequence").with(cases)]),
            ];
            Line::new(loc, "switch").with(parts)
        }
        StmtKind::Break => Line::new(loc, "Branch: Break"),
        StmtKind::Continue => Line::new(loc, "Branch: Continue"),
        StmtKind::Discard => Line::new(loc, "Branch: Kill"),
        StmtKind::Return(None) => Line::new(loc, "Branch: Return"),
        StmtKind::Return(Some(value)) => Line::new(loc, "Branch: Return with expression").with([expr(value)]),
    }
}

fn node<'a>(scope: Scope<'a>, id: StmtId) -> Node<'a> {
    match scope.body[id].kind {
        StmtKind::Expr(expr) => Node::Expr(scope, expr),
        _ => Node::Stmt(scope, id),
    }
}

/// Whether a statement does nothing: a declaration without an initialiser has no node.
fn is_silent(scope: Scope<'_>, id: StmtId) -> bool {
    match scope.body[id].kind {
        StmtKind::Declare { init, .. } | StmtKind::DeclareStatic { init, .. } => init.is_none(),
        StmtKind::Group(list) => scope.body[list].iter().all(|&id| is_silent(scope, id)),
        _ => false,
    }
}

fn statements<'a>(scope: Scope<'a>, ids: &'a [StmtId]) -> impl Iterator<Item = Node<'a>> {
    ids.iter().filter(move |&&id| !is_silent(scope, id)).map(move |&id| node(scope, id))
}

/// A statement as part of a sequence that is already open, where a declaration is just its assignment.
fn declarator<'a>(scope: Scope<'a>, id: StmtId) -> Option<Node<'a>> {
    let loc = scope.body.loc(scope.body[id].offset);
    let (variable, value) = match &scope.body[id].kind {
        StmtKind::Declare { local, init } => (local_variable(scope, *local, loc), (*init)?),
        StmtKind::DeclareStatic { global, init } => (global_variable(global, loc), (*init)?),
        _ => return (!is_silent(scope, id)).then(|| node(scope, id)),
    };
    Some(Line::operation(loc, MOVE, &scope.body[value].ty).with([variable.into(), Node::Expr(scope, value)]).into())
}

fn switch_case<'a>(scope: Scope<'a>, loc: Loc, ty: &'a Type, case: &'a Case) -> impl Iterator<Item = Line<'a>> {
    let label = move |&value: &i64| {
        Line::new(loc, "case:  with expression").with([Line::constant(loc, ty, &[Value::Int(value)])])
    };
    let default = case.is_default.then(|| Line::new(loc, "default: "));
    let sequence = Line::new(None, "Sequence").with(statements(scope, &scope.body[case.body]));
    case.values.iter().map(label).chain(default).chain([sequence])
}
