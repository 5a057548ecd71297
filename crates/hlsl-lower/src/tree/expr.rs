//! Expressions.

use hlsl_sema::decl::{Global, Modifiers, ParamMode, Storage};
use hlsl_sema::hir::{BinaryOp, ExprId, ExprKind, LocalId, UnaryOp};
use hlsl_sema::types::Type;
use hlsl_syntax::Loc;

use super::Printer;
use super::node::{Line, Node, Scope};
use super::types::{Spelled, constructor_name, scalar_name};

pub(super) const MOVE: &str = "move second child to first child";

impl<'a> Printer<'a> {
    pub(super) fn expr(&self, scope: Scope<'a>, id: ExprId) -> Line<'a> {
        let (body, expr) = (scope.body, &scope.body[id]);
        let (loc, ty) = (body.loc(expr.offset), &expr.ty);
        let operand = |id: ExprId| Node::Expr(scope, id);
        let operation = |name: &str, operands: &[ExprId]| {
            Line::operation(loc, name, ty).with(operands.iter().map(|&id| operand(id)))
        };
        match expr.kind {
            ExprKind::Error => Line::new(loc, "ERROR"),
            ExprKind::Literal(value) => Line::constant(loc, ty, &[value]),
            ExprKind::Constant(ref values) => Line::constant(loc, ty, values),
            ExprKind::String(ref text) => Line::new(loc, "Constant:").with([Line::new(loc, format!("{text:?}"))]),
            ExprKind::Local(local) => local_variable(scope, local, loc),
            ExprKind::Global(ref global) => global_variable(global, loc),
            ExprKind::This => Line::variable(loc, "@this", "temp", ty),
            ExprKind::Field { base, index } => member(loc, &body[base].ty, operand(base), index, ty),
            ExprKind::Swizzle { base, ref components } => swizzle(loc, &body[base].ty, operand(base), components, ty),
            ExprKind::Index { base, index } => {
                let is_direct = matches!(body[index].kind, ExprKind::Literal(_));
                operation(if is_direct { "direct index" } else { "indirect index" }, &[base, index])
            }
            ExprKind::Texel { texture, coordinate, level } => {
                operation("texel", &[texture, coordinate]).with(level.map(operand))
            }
            ExprKind::Contents(buffer) => operation("contents", &[buffer]),
            ExprKind::Unary { op, operand } => operation(unary_name(op), &[operand]),
            ExprKind::Binary { op, lhs, rhs } | ExprKind::ShortCircuit { op, lhs, rhs } => {
                operation(binary_names(op).0, &[lhs, rhs])
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                selection(loc, ty, operand(condition), operand(then), Some(operand(otherwise)))
            }
            ExprKind::Select { condition, then, otherwise } => {
                let line = selection(loc, ty, operand(condition), operand(then), Some(operand(otherwise)));
                Line { text: line.text + ": no shortcircuit", ..line }
            }
            ExprKind::Assign { target, value } => operation(MOVE, &[target, value]),
            ExprKind::CompoundAssign { op, target, value } => {
                operation(&format!("{} second child into first child", binary_names(op).1), &[target, value])
            }
            ExprKind::Step { op, target, is_postfix } => {
                let direction = if op == BinaryOp::Add { "Increment" } else { "Decrement" };
                operation(&format!("{}-{direction}", if is_postfix { "Post" } else { "Pre" }), &[target])
            }
            ExprKind::Comma { first, second } => operation("Comma", &[first, second]),
            ExprKind::Convert(source) if body[source].ty == *ty => self.expr(scope, source),
            ExprKind::Convert(source)
                if let ExprKind::Literal(value) = body[source].kind
                    && ty.is_numeric()
                    && ty.scalar() == body[source].ty.scalar() =>
            {
                Line::constant(loc, ty, &vec![value; ty.flat_len() as usize])
            }
            ExprKind::Convert(source) => operation(&conversion_name(&body[source].ty, ty), &[source]),
            ExprKind::Construct(parts) => operation(&format!("Construct {}", constructor_name(ty)), &body[parts]),
            ExprKind::Call { ref function, receiver, args } => {
                let name = format!("Function Call: {}", self.function_name(function));
                operation(&name, receiver.as_slice()).with(body[args].iter().map(|&arg| operand(arg)))
            }
            ExprKind::Intrinsic(ref call) => operation(call.intrinsic.name(), call.receiver.as_slice())
                .with(call.args.iter().map(|arg| operand(arg.value))),
            ExprKind::Fragment(ref fragment) => self.expr(Scope { body: &fragment.body, params: &[] }, fragment.root),
        }
    }
}

pub(super) fn local_variable<'a>(scope: Scope<'a>, id: LocalId, loc: Loc) -> Line<'a> {
    let local = &scope.body[id];
    let qualifier = match scope.params.get(id.into_raw().into_u32() as usize).map(|param| param.mode()) {
        Some(ParamMode::In) => "in",
        Some(ParamMode::Out) => "out",
        Some(ParamMode::InOut | ParamMode::Reference) => "inout",
        None if local.modifiers.contains(Modifiers::CONST) => "const",
        None => "temp",
    };
    Line::variable(loc, &local.name, qualifier, &local.ty)
}

pub(super) fn global_variable<'a>(global: &Global, loc: impl Into<Option<Loc>>) -> Line<'a> {
    let qualifier = match global.storage {
        Storage::Uniform | Storage::BufferMember { .. } => "uniform",
        Storage::Static if global.constant().is_some() => "const",
        Storage::Static => "global",
        Storage::GroupShared => "shared",
    };
    Line::variable(loc, &format!("{}{}", global.prefix, global.var.name), qualifier, &global.var.ty)
}

fn member<'a>(loc: Loc, whole: &Type, base: Node<'a>, index: u32, ty: &Type) -> Line<'a> {
    let field = whole.as_struct().and_then(|def| def.fields.get(index as usize));
    let name = field.map_or("", |field| &field.var.name);
    Line::operation(loc, format_args!("{name}: direct index for structure"), ty)
        .with([base, Line::index(loc, index).into()])
}

fn swizzle<'a>(loc: Loc, whole: &Type, base: Node<'a>, components: &[u8], ty: &Type) -> Line<'a> {
    let (name, indices) = match (whole, components) {
        (&Type::Matrix(_, _, columns), _) => {
            ("matrix swizzle", components.iter().flat_map(|at| [at / columns, at % columns]).collect())
        }
        (_, &[only]) => return Line::operation(loc, "direct index", ty).with([base, Line::index(loc, only).into()]),
        _ => ("vector swizzle", components.to_vec()),
    };
    let selectors = Line::new(loc, "Sequence").with(indices.into_iter().map(|index| Line::index(loc, index)));
    Line::operation(loc, name, ty).with([base, selectors.into()])
}

pub(super) fn selection<'a>(
    loc: Loc,
    ty: &Type,
    condition: Node<'a>,
    then: Node<'a>,
    otherwise: Option<Node<'a>>,
) -> Line<'a> {
    let parts = [("Condition", Some(condition)), ("true case", Some(then)), ("false case", otherwise)];
    Line::operation(loc, "Test condition and select", ty).with(labelled(loc, parts))
}

/// The parts that are present, each after its label.
pub(super) fn labelled<'a>(loc: Loc, parts: [(&'static str, Option<Node<'a>>); 3]) -> impl Iterator<Item = Node<'a>> {
    parts.into_iter().filter_map(move |(label, part)| Some([Line::new(loc, label).into(), part?])).flatten()
}

fn conversion_name(from: &Type, to: &Type) -> String {
    match (from.scalar(), to.scalar()) {
        (Some(old), Some(new)) if from.with_scalar(new) == *to => {
            format!("Convert {} to {}", scalar_name(old), scalar_name(new))
        }
        _ if to.as_object().is_some() => format!("Convert {} to {}", Spelled(from), Spelled(to)),
        _ => format!("Construct {}", constructor_name(to)),
    }
}

fn unary_name(op: UnaryOp) -> &'static str {
    match op {
        UnaryOp::Negate => "Negate value",
        UnaryOp::Not => "Negate conditional",
        UnaryOp::BitNot => "Bitwise not",
    }
}

/// The operator's name, and the verb of its compound assignment.
fn binary_names(op: BinaryOp) -> (&'static str, &'static str) {
    match op {
        BinaryOp::Add => ("add", "add"),
        BinaryOp::Sub => ("subtract", "subtract"),
        BinaryOp::Mul => ("component-wise multiply", "multiply"),
        BinaryOp::Div => ("divide", "divide"),
        BinaryOp::Rem => ("mod", "mod"),
        BinaryOp::Shl => ("left-shift", "left shift"),
        BinaryOp::Shr => ("right-shift", "right shift"),
        BinaryOp::BitAnd => ("bitwise and", "and"),
        BinaryOp::BitOr => ("inclusive-or", "or"),
        BinaryOp::BitXor => ("exclusive-or", "exclusive or"),
        BinaryOp::And => ("logical-and", ""),
        BinaryOp::Or => ("logical-or", ""),
        BinaryOp::Eq => ("Compare Equal", ""),
        BinaryOp::Ne => ("Compare Not Equal", ""),
        BinaryOp::Lt => ("Compare Less Than", ""),
        BinaryOp::Le => ("Compare Less Than or Equal", ""),
        BinaryOp::Gt => ("Compare Greater Than", ""),
        BinaryOp::Ge => ("Compare Greater Than or Equal", ""),
    }
}
