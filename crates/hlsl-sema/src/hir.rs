//! The typed tree: bodies with every name resolved and every conversion written out.
//!
//! Offsets are relative to the body's chunk, so a body does not change when text above it does.

use std::{marker::PhantomData, ops::Index, sync::Arc};

pub use hlsl_syntax::ast::BinaryOp;
use hlsl_syntax::{ChunkKey, Loc};
use la_arena::{Arena, Idx};
use smol_str::SmolStr;

use crate::{
    attribute::Attributes,
    decl::{Function, Global, Modifiers, ParamMode},
    intrinsics::Intrinsic,
    types::{TemplateArg, Type},
};

/// An expression of a [`Body`].
pub type ExprId = Idx<Expr>;
/// A statement of a [`Body`].
pub type StmtId = Idx<Stmt>;
/// A parameter or local variable of a [`Body`].
pub type LocalId = Idx<Local>;

/// The nodes of one function body or [`Fragment`]. Index it with any of its ids or lists.
#[derive(Debug)]
pub struct Body {
    /// What the offsets are relative to.
    pub chunk: ChunkKey,
    /// All expressions, each after its operands. Some may be unreachable from the root.
    pub exprs: Arena<Expr>,
    /// All statements.
    pub stmts: Arena<Stmt>,
    /// The parameters in order, then the local variables.
    pub locals: Arena<Local>,
    expr_lists: Vec<ExprId>,
    stmt_lists: Vec<StmtId>,
}

/// An expression outside any function: an initialiser, a default argument or an attribute's argument.
#[derive(Debug)]
pub struct Fragment {
    /// The nodes.
    pub body: Body,
    /// The whole expression.
    pub root: ExprId,
}

/// A function with its checked body.
#[derive(Debug)]
pub struct Definition {
    /// The declaration that came with the body, which has the parameters' names and the attributes.
    pub function: Arc<Function>,
    /// The nodes.
    pub body: Body,
    /// The outermost block.
    pub root: StmtId,
    /// Each function that the body calls, once, with the offset of the first call.
    pub callees: Vec<(Arc<Function>, u32)>,
    /// Equal in two units only if the body and all that it names are the same.
    pub fingerprint: u64,
}

/// A parameter or local variable.
#[derive(Debug)]
pub struct Local {
    /// Empty for an unnamed parameter.
    pub name: SmolStr,
    /// The type.
    pub ty: Type,
    /// `const`, `precise` and the like.
    pub modifiers: Modifiers,
    /// As written.
    pub attributes: Attributes,
    /// Whether anything but its initialiser may write to it, or needs its address.
    pub is_written: bool,
    /// The value of a `const` variable with a constant initialiser.
    pub value: Option<Constant>,
    /// Where the name stands: in the declaration's chunk for a parameter.
    pub loc: Loc,
}

/// A scalar constant. The type beside it gives the width: integers are kept sign- or zero-extended
/// (a `uint64_t` wraps), and floats are kept rounded to their type.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Value {
    Bool(bool),
    Int(i64),
    Float(f64),
}

/// A constant's scalars in flattened order: fields and elements in turn, and matrices row by row.
pub type Constant = Arc<[Value]>;

/// A typed expression.
#[derive(Debug)]
pub struct Expr {
    /// What it does.
    pub kind: ExprKind,
    /// What it gives.
    pub ty: Type,
    /// Where to report it.
    pub offset: u32,
}

/// The operations. Variables, and the projections of a place, are places; reading one is implicit.
#[derive(Debug)]
#[allow(missing_docs)]
pub enum ExprKind {
    /// Already reported. A program that has one is never lowered.
    Error,
    /// A scalar or enum constant.
    Literal(Value),
    /// A constant vector, matrix, array or struct.
    Constant(Constant),
    String(SmolStr),
    Local(LocalId),
    /// Any variable outside a function, or a `static` one inside.
    Global(Arc<Global>),
    This,
    /// A field of a struct. Bases are fields too, so this also converts to a base.
    Field {
        base: ExprId,
        index: u32,
    },
    /// Components of a scalar or vector, or elements of a matrix, numbered in flattened order.
    Swizzle {
        base: ExprId,
        components: Components,
    },
    /// An element of an array, vector, structured buffer, patch or descriptor heap, or a row of a matrix.
    /// The index is an integer scalar. An entry of a heap gets its type from a [`ExprKind::Convert`] around it.
    Index {
        base: ExprId,
        index: ExprId,
    },
    /// `texture[coordinate]`, `texture.mips[level][coordinate]` or `texture.sample[level][coordinate]`.
    Texel {
        texture: ExprId,
        coordinate: ExprId,
        level: Option<ExprId>,
    },
    /// The place inside a `ConstantBuffer` or `TextureBuffer`, or the one that `vk::BufferPointer::Get` gives.
    Contents(ExprId),
    /// The operand has the result's type.
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    /// Component by component, evaluating both operands, which have one type.
    Binary {
        op: BinaryOp,
        lhs: ExprId,
        rhs: ExprId,
    },
    /// `&&` or `||` on `bool` scalars, which evaluates `rhs` only if it must.
    ShortCircuit {
        op: BinaryOp,
        lhs: ExprId,
        rhs: ExprId,
    },
    /// Evaluates one branch, by a `bool` scalar.
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// Evaluates all three. The condition is a `bool` scalar or has the result's shape.
    Select {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// The value has the target's type.
    Assign {
        target: ExprId,
        value: ExprId,
    },
    /// The operation is done in the value's type: the old value is converted to it, and the result back.
    CompoundAssign {
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
    },
    /// `++` (with `Add`) or `--` (with `Sub`).
    Step {
        op: BinaryOp,
        target: ExprId,
        is_postfix: bool,
    },
    Comma {
        first: ExprId,
        second: ExprId,
    },
    /// Any conversion, decided by the two types. One scalar fills the result; a matrix is cut to its
    /// upper left corner; anything else is flattened, and as many scalars as needed are converted in turn.
    Convert(ExprId),
    /// A constructor or initialiser list: flattens the operands and converts their scalars in turn.
    /// Also `vk::BufferPointer<T>(address)`.
    Construct(List<Expr>),
    /// An `in` argument has its parameter's type, and defaults are filled in. An `out` or `inout`
    /// argument is a place of its own type, converted each way as by [`ExprKind::Convert`].
    /// The receiver has the type of the struct that declares the method.
    Call {
        function: Arc<Function>,
        receiver: Option<ExprId>,
        args: List<Expr>,
    },
    Intrinsic(Box<IntrinsicCall>),
    /// A default argument.
    Fragment(Arc<Fragment>),
}

/// A call of a built-in function or method.
#[derive(Debug)]
pub struct IntrinsicCall {
    /// The row of the table.
    pub intrinsic: Intrinsic,
    /// The object, for a method.
    pub receiver: Option<ExprId>,
    /// The arguments that were written.
    pub args: smallvec::SmallVec<Argument, 4>,
    /// The template arguments that were written.
    pub template_args: Box<[TemplateArg]>,
}

/// An argument of an [`IntrinsicCall`].
#[derive(Debug)]
pub struct Argument {
    /// A value of type `ty` for [`ParamMode::In`], and otherwise a place of its own type.
    pub value: ExprId,
    /// How it is passed.
    pub mode: ParamMode,
    /// The parameter's type.
    pub ty: Type,
}

/// The components that a swizzle picks.
pub type Components = smallvec::SmallVec<u8, 4>;

/// Operators with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum UnaryOp {
    Negate,
    Not,
    BitNot,
}

/// Whether the operator gives a `bool` from two numbers.
pub fn is_comparison(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Lt | Gt | Le | Ge | Eq | Ne)
}

/// A statement.
#[derive(Debug)]
pub struct Stmt {
    /// What it does.
    pub kind: StmtKind,
    /// `[unroll]`, `[branch]` and the like.
    pub attributes: Attributes,
    /// Where it starts.
    pub offset: u32,
}

/// The statements. Conditions are `bool` scalars.
#[derive(Debug)]
#[allow(missing_docs)]
pub enum StmtKind {
    /// `{ ... }`.
    Block(List<Stmt>),
    /// Statements that open no scope: several declarators, or nothing at all.
    Group(List<Stmt>),
    Expr(ExprId),
    /// Before HLSL 2021, and between the cases of a switch, a variable is visible beyond the statement
    /// around its declaration. Such a variable has [`Local::is_written`] set.
    Declare {
        local: LocalId,
        init: Option<ExprId>,
    },
    /// A `static` local, initialised when control first passes here. `init` is absent if the variable
    /// starts as [`Global::value`] or as zero.
    DeclareStatic {
        global: Arc<Global>,
        init: Option<ExprId>,
    },
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    /// `for` and `while`, or `do` if `tests_last`.
    Loop {
        init: Option<StmtId>,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
        tests_last: bool,
    },
    /// The selector is an integer scalar of 32 bits or more. Control falls from each case into the next.
    Switch {
        selector: ExprId,
        cases: Box<[Case]>,
    },
    Break,
    Continue,
    Discard,
    Return(Option<ExprId>),
}

/// Adjacent labels of a switch, and the statements up to the next label.
#[derive(Debug)]
pub struct Case {
    /// The labels' values, in the selector's type.
    pub values: smallvec::SmallVec<i64, 2>,
    /// Whether `default` is among the labels.
    pub is_default: bool,
    /// The statements.
    pub body: List<Stmt>,
}

/// A run of ids, kept in the body so that a node needs no allocation.
#[derive(Debug)]
pub struct List<T> {
    start: u32,
    end: u32,
    of: PhantomData<fn() -> T>,
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T> List<T> {
    fn append(pool: &mut Vec<Idx<T>>, ids: &[Idx<T>]) -> List<T> {
        let start = pool.len() as u32;
        pool.extend_from_slice(ids);
        List { start, end: pool.len() as u32, of: PhantomData }
    }
}

impl Body {
    /// An empty body.
    pub fn new(chunk: ChunkKey) -> Body {
        let (exprs, stmts, locals) = Default::default();
        Body { chunk, exprs, stmts, locals, expr_lists: Vec::new(), stmt_lists: Vec::new() }
    }

    /// The position of an offset in this body.
    pub fn loc(&self, offset: u32) -> Loc {
        Loc { chunk: self.chunk, offset }
    }

    pub(crate) fn expr_list(&mut self, ids: &[ExprId]) -> List<Expr> {
        List::append(&mut self.expr_lists, ids)
    }

    pub(crate) fn stmt_list(&mut self, ids: &[StmtId]) -> List<Stmt> {
        List::append(&mut self.stmt_lists, ids)
    }
}

macro_rules! index_body {
    ($($arena:ident: $node:ty $(, $pool:ident)?;)*) => {$(
        impl Index<Idx<$node>> for Body {
            type Output = $node;

            fn index(&self, id: Idx<$node>) -> &$node {
                &self.$arena[id]
            }
        }

        $(impl Index<List<$node>> for Body {
            type Output = [Idx<$node>];

            fn index(&self, list: List<$node>) -> &[Idx<$node>] {
                &self.$pool[list.start as usize..list.end as usize]
            }
        })?
    )*};
}

index_body! {
    exprs: Expr, expr_lists;
    stmts: Stmt, stmt_lists;
    locals: Local;
}
