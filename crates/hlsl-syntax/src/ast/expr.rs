//! Expressions and their operators.

use super::{Element, Path, TemplateArgs, Token, Type, TypeId, View};
use crate::{
    SyntaxKind,
    literal::{self, LiteralError, LiteralValue},
};

view_enum! {
    /// An expression.
    Expr {
        Name(Path): NameRef | Path,
        Literal(Literal): Number | Char | String | StringList | TrueKw | FalseKw,
        This(Element): ThisKw,
        Paren(Paren): Paren,
        Unary(Unary): Prefix | Postfix,
        Binary(Binary): Binary,
        Conditional(Conditional): Conditional,
        Call(Call): Call,
        Construct(Construct): Construct,
        Cast(Cast): Cast,
        Member(Member): Member,
        Index(Index): Index,
        Sizeof(Sizeof): Sizeof,
        InitList(InitList): InitList,
        Error(Element): MissingExpr,
    }
}

views! {
    /// A number, a character, `true`, `false`, or adjacent strings.
    Literal: Number | Char | String | StringList | TrueKw | FalseKw;
    /// `(e)`.
    Paren: Paren;
    /// `-e`, `++e`, `e++`.
    Unary: Prefix | Postfix;
    /// `a + b`, `a = b`, `a += b`, `a, b`.
    Binary: Binary;
    /// `c ? a : b`.
    Conditional: Conditional;
    /// `f(a)`; a method call has a [`Member`] as its callee.
    Call: Call;
    /// `float2(a, b)`: a call of what the oracle knew as a type.
    Construct: Construct;
    /// `(T)e`.
    Cast: Cast;
    /// `e.name`, `e.Load<T>`, `e.Base::name`.
    Member: Member;
    /// `e[i]`.
    Index: Index;
    /// `sizeof(T)`, `sizeof e`.
    Sizeof: Sizeof;
    /// `{ a, b }`.
    InitList: InitList;
}

/// An operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum UnaryOp {
    Plus,
    Neg,
    Not,
    BitNot,
    PreInc,
    PreDec,
    PostInc,
    PostDec,
}

/// An operator that computes a value from two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    Shr,
    And,
    Or,
    Lt,
    Gt,
    Le,
    Ge,
    Eq,
    Ne,
}

/// What stands between the operands of a [`Binary`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Infix {
    /// `a + b`.
    Op(BinaryOp),
    /// `a = b`, or with an operator `a += b`.
    Assign(Option<BinaryOp>),
    /// `a, b`.
    Comma,
}

impl BinaryOp {
    /// The operators in the order of their tokens, which start at `+`; the first ten also have a `+=` form.
    const BY_TOKEN: [Self; 18] = {
        use BinaryOp::*;
        [Add, Sub, Mul, Div, Rem, BitAnd, BitOr, BitXor, Shl, Shr, And, Or, Lt, Gt, Le, Ge, Eq, Ne]
    };

    /// How tightly it binds, from 1 for `||`.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::And => 2,
            Self::BitOr => 3,
            Self::BitXor => 4,
            Self::BitAnd => 5,
            Self::Eq | Self::Ne => 6,
            Self::Lt | Self::Gt | Self::Le | Self::Ge => 7,
            Self::Shl | Self::Shr => 8,
            Self::Add | Self::Sub => 9,
            Self::Mul | Self::Div | Self::Rem => 10,
        }
    }

    /// Its spelling.
    pub fn text(self) -> &'static str {
        SyntaxKind::ALL[SyntaxKind::Plus as usize + self as usize].fixed_text().unwrap_or_default()
    }
}

impl UnaryOp {
    /// Its spelling.
    pub fn text(self) -> &'static str {
        match self {
            Self::Plus => "+",
            Self::Neg => "-",
            Self::Not => "!",
            Self::BitNot => "~",
            Self::PreInc | Self::PostInc => "++",
            Self::PreDec | Self::PostDec => "--",
        }
    }
}

impl Infix {
    /// The operator that a token spells.
    pub fn from_kind(kind: SyntaxKind) -> Option<Self> {
        use SyntaxKind::*;
        let counted_from = |first: SyntaxKind| BinaryOp::BY_TOKEN[kind as usize - first as usize];
        match kind {
            Comma => Some(Self::Comma),
            Eq => Some(Self::Assign(None)),
            _ if (Plus..=BangEq).contains(&kind) => Some(Self::Op(counted_from(Plus))),
            _ if (PlusEq..=ShrEq).contains(&kind) => Some(Self::Assign(Some(counted_from(PlusEq)))),
            _ => None,
        }
    }
}

impl<'a> Expr<'a> {
    /// The expression at an index among a node's children.
    #[inline]
    pub(super) fn nth(node: Element<'a>, index: usize) -> Self {
        node.all().nth(index).unwrap_or(Self::Error(node))
    }

    /// Where a diagnostic about it points: at the operator or member name if it has one, else at its start.
    pub fn caret(self) -> u32 {
        match self {
            Self::Unary(unary) => unary.op_token().offset(),
            Self::Binary(binary) => binary.op_token().offset(),
            Self::Conditional(node) => node.0.child(SyntaxKind::Question).unwrap_or(node.0).offset(),
            Self::Member(member) => member.name().unwrap_or(member.0).offset(),
            Self::Call(call) => call.callee().caret(),
            _ => self.offset(),
        }
    }
}

impl Literal<'_> {
    /// Its value. The parser does not report malformed literals; the caller does.
    pub fn value(self) -> Result<LiteralValue, LiteralError> {
        match self.0.kind() {
            SyntaxKind::TrueKw => Ok(LiteralValue::Bool(true)),
            SyntaxKind::FalseKw => Ok(LiteralValue::Bool(false)),
            SyntaxKind::Number => literal::number(self.0.text()),
            SyntaxKind::Char => literal::character(self.0.text()),
            SyntaxKind::String => Ok(LiteralValue::String(literal::string(self.0.text()))),
            _ => {
                let parts = self.0.children().filter(|part| part.kind() == SyntaxKind::String);
                Ok(LiteralValue::String(parts.map(|part| literal::string(part.text())).collect()))
            }
        }
    }
}

impl<'a> Paren<'a> {
    /// The expression inside.
    pub fn inner(self) -> Expr<'a> {
        Expr::nth(self.0, 0)
    }
}

fn operator_token(node: Element<'_>) -> Token<'_> {
    node.children().find(|child| child.kind() <= SyntaxKind::MinusMinus).unwrap_or(node)
}

impl<'a> Unary<'a> {
    /// The operator.
    pub fn op(self) -> UnaryOp {
        match (self.0.kind(), self.op_token().kind()) {
            (SyntaxKind::Postfix, SyntaxKind::PlusPlus) => UnaryOp::PostInc,
            (SyntaxKind::Postfix, _) => UnaryOp::PostDec,
            (_, SyntaxKind::PlusPlus) => UnaryOp::PreInc,
            (_, SyntaxKind::MinusMinus) => UnaryOp::PreDec,
            (_, SyntaxKind::Minus) => UnaryOp::Neg,
            (_, SyntaxKind::Bang) => UnaryOp::Not,
            (_, SyntaxKind::Tilde) => UnaryOp::BitNot,
            _ => UnaryOp::Plus,
        }
    }

    /// The operator's token.
    pub fn op_token(self) -> Token<'a> {
        operator_token(self.0)
    }

    /// The operand.
    pub fn operand(self) -> Expr<'a> {
        Expr::nth(self.0, 0)
    }
}

impl<'a> Binary<'a> {
    /// The operator.
    pub fn op(self) -> Infix {
        Infix::from_kind(self.op_token().kind()).unwrap_or(Infix::Comma)
    }

    /// The operator's token.
    pub fn op_token(self) -> Token<'a> {
        operator_token(self.0)
    }

    /// The left operand.
    pub fn lhs(self) -> Expr<'a> {
        Expr::nth(self.0, 0)
    }

    /// The right operand.
    pub fn rhs(self) -> Expr<'a> {
        Expr::nth(self.0, 1)
    }
}

impl<'a> Conditional<'a> {
    /// The expression before `?`.
    pub fn condition(self) -> Expr<'a> {
        Expr::nth(self.0, 0)
    }

    /// The expression after `?`.
    pub fn then_expr(self) -> Expr<'a> {
        Expr::nth(self.0, 1)
    }

    /// The expression after `:`.
    pub fn else_expr(self) -> Expr<'a> {
        Expr::nth(self.0, 2)
    }
}

impl<'a> Call<'a> {
    /// What is called.
    pub fn callee(self) -> Expr<'a> {
        Expr::nth(self.0, 0)
    }

    /// The arguments.
    pub fn args(self) -> impl Iterator<Item = Expr<'a>> + Clone {
        self.0.all().skip(1)
    }
}

impl<'a> Construct<'a> {
    /// The type that is built.
    pub fn ty(self) -> Type<'a> {
        Type::of(self.0)
    }

    /// The arguments.
    pub fn args(self) -> impl Iterator<Item = Expr<'a>> + Clone {
        self.0.all()
    }
}

impl<'a> Cast<'a> {
    /// The type in parentheses.
    pub fn ty(self) -> Option<TypeId<'a>> {
        self.0.first()
    }

    /// The operand.
    pub fn operand(self) -> Expr<'a> {
        Expr::nth(self.0, 0)
    }
}

impl<'a> Member<'a> {
    /// The expression before the dot.
    pub fn base(self) -> Expr<'a> {
        Expr::nth(self.0, 0)
    }

    /// The member's name; absent in half-typed code. For `e.operator()` it is one token, spelled `operator()`.
    pub fn name(self) -> Option<Token<'a>> {
        self.0.child(SyntaxKind::Ident)
    }

    /// `Base` in `e.Base::name`.
    pub fn qualifier(self) -> Option<Type<'a>> {
        self.0.first()
    }

    /// The arguments in `e.Load<T>`.
    pub fn template_args(self) -> Option<TemplateArgs<'a>> {
        self.0.first()
    }
}

impl<'a> Index<'a> {
    /// What is indexed.
    pub fn base(self) -> Expr<'a> {
        Expr::nth(self.0, 0)
    }

    /// The expression in brackets.
    pub fn index(self) -> Expr<'a> {
        Expr::nth(self.0, 1)
    }
}

impl<'a> Sizeof<'a> {
    /// The type, if the operand is one.
    pub fn ty(self) -> Option<TypeId<'a>> {
        self.0.first()
    }

    /// The operand, if [`Self::ty`] gives none.
    pub fn operand(self) -> Expr<'a> {
        Expr::nth(self.0, 0)
    }
}

impl<'a> InitList<'a> {
    /// The elements.
    pub fn items(self) -> impl Iterator<Item = Expr<'a>> + Clone {
        self.0.all()
    }
}
