//! Where control can go within a checked body.

use crate::{
    const_eval,
    hir::{Body, ExprId, ExprKind, StmtId, StmtKind, Value},
    types::Type,
};

bitflags::bitflags! {
    /// The ways in which control can leave a statement without leaving the function.
    #[derive(Clone, Copy)]
    struct Exits: u8 {
        const END = 1;
        const BREAK = 2;
        const CONTINUE = 4;
    }
}

/// Whether control can reach the end of a statement.
pub(crate) fn can_finish(body: &Body, stmt: StmtId) -> bool {
    exits(body, stmt).contains(Exits::END)
}

/// The value of a condition that is constant.
pub(crate) fn known(body: &Body, condition: ExprId) -> Option<bool> {
    Some(!matches!(const_eval::known_scalar(body, condition)?, Value::Bool(false) | Value::Int(0) | Value::Float(0.0)))
}

fn in_sequence(body: &Body, statements: &[StmtId]) -> Exits {
    let mut all = Exits::END;
    for &stmt in statements {
        if all.contains(Exits::END) {
            all = (all - Exits::END) | exits(body, stmt);
        }
    }
    all
}

/// Follows `else if` in a loop, since a chain can be of any length.
fn exits_of_chain(body: &Body, mut stmt: StmtId) -> Exits {
    let mut all = Exits::empty();
    while let StmtKind::If { condition, then, otherwise } = body[stmt].kind {
        match known(body, condition) {
            Some(true) => return all | exits(body, then),
            Some(false) => {}
            None => all |= exits(body, then),
        }
        let Some(next) = otherwise else { return all | Exits::END };
        stmt = next;
    }
    all | exits(body, stmt)
}

fn exits(body: &Body, stmt: StmtId) -> Exits {
    let ends_if = |condition: bool| if condition { Exits::END } else { Exits::empty() };
    match &body[stmt].kind {
        StmtKind::Block(list) | StmtKind::Group(list) => in_sequence(body, &body[*list]),
        StmtKind::If { .. } => exits_of_chain(body, stmt),
        StmtKind::Loop { condition, body: repeated, tests_last, .. } => {
            let inner = exits(body, *repeated);
            let is_tested = !tests_last || inner.intersects(Exits::END | Exits::CONTINUE);
            let can_fail = condition.is_some_and(|condition| known(body, condition) != Some(true));
            ends_if(inner.contains(Exits::BREAK) || (is_tested && can_fail))
        }
        StmtKind::Switch { selector, cases } => {
            let each: Vec<_> = cases.iter().map(|case| in_sequence(body, &body[case.body])).collect();
            let any = each.iter().fold(Exits::empty(), |all, case| all | *case);
            // A switch on an enum is taken to cover its enumerators.
            let is_enum = matches!(body[*selector].kind, ExprKind::Convert(id) if matches!(body[id].ty, Type::Enum(_)));
            let can_miss = !is_enum && !cases.iter().any(|case| case.is_default);
            let falls_out = each.last().is_none_or(|last| last.contains(Exits::END));
            ends_if(can_miss || falls_out || any.contains(Exits::BREAK)) | (any & Exits::CONTINUE)
        }
        StmtKind::Break => Exits::BREAK,
        StmtKind::Continue => Exits::CONTINUE,
        StmtKind::Return(_) => Exits::empty(),
        StmtKind::Expr(_) | StmtKind::Declare { .. } | StmtKind::DeclareStatic { .. } | StmtKind::Discard => Exits::END,
    }
}
