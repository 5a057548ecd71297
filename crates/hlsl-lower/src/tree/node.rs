//! The lines of the printed tree.

use std::fmt::{Display, Write};

use hlsl_sema::hir::{Body, ExprId, StmtId, Value};
use hlsl_sema::types::{Scalar, Type};
use hlsl_syntax::Loc;

use super::Printer;
use super::types::{Spelled, scalar_name};

/// A subtree. Those of bodies are expanded only as they are printed, so long chains need no recursion.
pub(super) enum Node<'a> {
    Line(Line<'a>),
    Expr(Scope<'a>, ExprId),
    Stmt(Scope<'a>, StmtId),
}

/// The body that an id belongs to.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub body: &'a Body,
    pub params: &'a [hlsl_sema::decl::Param],
}

pub(super) struct Line<'a> {
    pub loc: Option<Loc>,
    pub text: String,
    pub children: Vec<Node<'a>>,
}

impl<'a> From<Line<'a>> for Node<'a> {
    fn from(line: Line<'a>) -> Node<'a> {
        Node::Line(line)
    }
}

impl<'a> Line<'a> {
    pub fn new(loc: impl Into<Option<Loc>>, text: impl Into<String>) -> Line<'a> {
        Line { loc: loc.into(), text: text.into(), children: Vec::new() }
    }

    /// An operation that gives a temporary value.
    pub fn operation(loc: impl Into<Option<Loc>>, name: impl Display, ty: &Type) -> Line<'a> {
        Line::new(loc, format!("{name} ( temp {})", Spelled(ty)))
    }

    pub fn variable(loc: impl Into<Option<Loc>>, name: &str, qualifier: &str, ty: &Type) -> Line<'a> {
        Line::new(loc, format!("'{name}' ( {qualifier} {})", Spelled(ty)))
    }

    pub fn constant(loc: Loc, ty: &Type, values: &[Value]) -> Line<'a> {
        Line::new(loc, "Constant:").with(Line::scalars(loc, ty, values))
    }

    /// One line for each scalar of a constant.
    pub fn scalars(loc: impl Into<Option<Loc>>, ty: &Type, values: &[Value]) -> Vec<Line<'a>> {
        let (loc, mut scalars) = (loc.into(), Vec::new());
        flatten(ty, &mut scalars, values.len());
        let line = |(value, scalar): (&Value, Scalar)| match *value {
            Value::Float(number) if number == 0.0 || (1e-5..1e12).contains(&number.abs()) => format!("{number:.6}"),
            Value::Float(number) => format!("{number:.13e}"),
            Value::Bool(truth) => format!("{truth} (const bool)"),
            Value::Int(bits) if scalar == Scalar::U64 => format!("{} (const uint64_t)", bits.cast_unsigned()),
            Value::Int(number) => format!("{number} (const {})", scalar_name(scalar)),
        };
        values.iter().zip(scalars).map(|pair| Line::new(loc, line(pair))).collect()
    }

    /// The number of a member, an element or a component.
    pub fn index(loc: Loc, index: impl Into<i64>) -> Line<'a> {
        Line::constant(loc, &Type::INT, &[Value::Int(index.into())])
    }

    pub fn with(mut self, children: impl IntoIterator<Item = impl Into<Node<'a>>>) -> Line<'a> {
        self.children.extend(children.into_iter().map(Into::into));
        self
    }
}

fn flatten(ty: &Type, scalars: &mut Vec<Scalar>, limit: usize) {
    match ty {
        _ if scalars.len() >= limit || ty.flat_len() == 0 => {}
        Type::Array(array) => (0..array.length.unwrap_or(0)).for_each(|_| flatten(&array.element, scalars, limit)),
        Type::Struct(def) => def.fields.iter().for_each(|field| flatten(&field.var.ty, scalars, limit)),
        _ => scalars.extend((0..ty.flat_len()).map(|_| ty.scalar().unwrap_or(Scalar::U32))),
    }
}

impl<'a> Printer<'a> {
    pub(super) fn write(&self, root: Line<'a>, out: &mut String) {
        let mut pending = vec![(0, Node::Line(root))];
        while let Some((depth, node)) = pending.pop() {
            let line = match node {
                Node::Line(line) => line,
                Node::Expr(scope, id) => self.expr(scope, id),
                Node::Stmt(scope, id) => super::stmt::stmt(scope, id),
            };
            let number = line.loc.and_then(self.line_of).map_or("? ".to_owned(), |number| number.to_string());
            writeln!(out, "0:{number}{:depth$}{}", "", line.text).expect("writing to a string cannot fail");
            pending.extend(line.children.into_iter().rev().map(|child| (depth + 2, child)));
        }
    }
}
