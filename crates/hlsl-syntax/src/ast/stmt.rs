//! Statements.

use super::{Attribute, Decl, Element, Expr, VarDecl, View};
use crate::SyntaxKind;

view_enum! {
    /// A statement.
    Stmt {
        Block(Block): Block,
        Expr(ExprStmt): ExprStmt,
        If(If): If,
        For(For): For,
        While(While): While,
        DoWhile(While): DoWhile,
        Switch(Switch): Switch,
        Case(Case): Case,
        Jump(Jump): Jump,
        Return(Return): Return,
        Empty(Element): EmptyStmt,
    } else Decl(Decl)
}

view_enum! {
    /// What an `if`, a loop or a `switch` tests.
    Condition {
        Decl(VarDecl): VarDecl,
    } else Expr(Expr)
}

views! {
    /// `{ ... }`.
    Block: Block;
    /// `e;`.
    ExprStmt: ExprStmt;
    /// `if (c) a else if (d) b else c`, or one of the arms after its first.
    If: If | ElseIf;
    /// `for (init; c; step) body`.
    For: For;
    /// `while (c) body` or `do body while (c);`.
    While: While | DoWhile;
    /// `switch (e) body`.
    Switch: Switch;
    /// `case e:` or `default:`. It is a statement of its own; what it labels follows it.
    Case: Case;
    /// `break;`, `continue;` or `discard;`.
    Jump: Jump;
    /// `return e;`.
    Return: Return;
}

with_attributes!(Stmt, If, For, While, Switch);

/// Which [`Jump`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum JumpKind {
    Break,
    Continue,
    Discard,
}

fn condition(node: Element<'_>) -> Condition<'_> {
    node.after(SyntaxKind::LParen).find_map(View::cast).unwrap_or(Condition::Expr(Expr::Error(node)))
}

/// The statement that follows a token.
fn statement_after(node: Element<'_>, token: SyntaxKind) -> Stmt<'_> {
    node.after(token).find_map(View::cast).unwrap_or(Stmt::Empty(node))
}

impl<'a> Block<'a> {
    /// Its statements.
    pub fn statements(self) -> impl Iterator<Item = Stmt<'a>> + Clone {
        self.0.all()
    }

    /// Where its closing brace is.
    pub fn end_offset(self) -> u32 {
        self.0.range().end.saturating_sub(1)
    }
}

impl<'a> ExprStmt<'a> {
    /// The expression.
    pub fn expr(self) -> Expr<'a> {
        Expr::nth(self.0, 0)
    }
}

impl<'a> If<'a> {
    /// What it tests.
    pub fn condition(self) -> Condition<'a> {
        condition(self.0)
    }

    /// The statement for a true condition.
    pub fn then_branch(self) -> Stmt<'a> {
        statement_after(self.0, SyntaxKind::RParen)
    }

    /// Itself, and then each `else if`. The arms of a chain lie side by side, however long it is.
    pub fn arms(self) -> impl Iterator<Item = If<'a>> {
        std::iter::once(self).chain(self.0.children().filter(|child| child.kind() == SyntaxKind::ElseIf).map(If))
    }

    /// The statement after the `else` that ends the chain.
    pub fn else_branch(self) -> Option<Stmt<'a>> {
        self.0.after(SyntaxKind::ElseKw).find_map(View::cast)
    }
}

impl<'a> For<'a> {
    /// The first clause: a declaration, an expression statement or an empty one.
    pub fn init(self) -> Stmt<'a> {
        statement_after(self.0, SyntaxKind::LParen)
    }

    /// The second clause.
    pub fn condition(self) -> Option<Condition<'a>> {
        self.0.child(SyntaxKind::ForCondition)?.first()
    }

    /// The third clause.
    pub fn step(self) -> Option<Expr<'a>> {
        self.0.child(SyntaxKind::ForStep)?.first()
    }

    /// The statement that is repeated.
    pub fn body(self) -> Stmt<'a> {
        statement_after(self.0, SyntaxKind::RParen)
    }
}

impl<'a> While<'a> {
    /// What it tests.
    pub fn condition(self) -> Condition<'a> {
        condition(self.0)
    }

    /// The statement that is repeated.
    pub fn body(self) -> Stmt<'a> {
        let before = if self.0.kind() == SyntaxKind::DoWhile { SyntaxKind::DoKw } else { SyntaxKind::RParen };
        statement_after(self.0, before)
    }
}

impl<'a> Switch<'a> {
    /// The selector.
    pub fn condition(self) -> Condition<'a> {
        condition(self.0)
    }

    /// The body: normally a block with [`Case`] statements among the others.
    pub fn body(self) -> Stmt<'a> {
        statement_after(self.0, SyntaxKind::RParen)
    }
}

impl<'a> Case<'a> {
    /// The label's value; none for `default`.
    pub fn value(self) -> Option<Expr<'a>> {
        self.0.first()
    }
}

impl Jump<'_> {
    /// Which keyword it has.
    pub fn kind(self) -> JumpKind {
        if self.0.has(SyntaxKind::BreakKw) {
            JumpKind::Break
        } else if self.0.has(SyntaxKind::ContinueKw) {
            JumpKind::Continue
        } else {
            JumpKind::Discard
        }
    }
}

impl<'a> Return<'a> {
    /// What is returned.
    pub fn value(self) -> Option<Expr<'a>> {
        self.0.first()
    }
}
