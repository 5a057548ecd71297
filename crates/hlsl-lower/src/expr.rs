//! Expressions.

use std::rc::Rc;

use hlsl_sema::{
    decl::Storage,
    hir::{BinaryOp, Body, Expr, ExprId, ExprKind, Fragment},
    types::{ObjectKind, Type},
};
use smallvec::SmallVec;

use crate::{
    context::{Context, Lowered, Typed},
    function::Frame,
    interface, intrinsics,
    limits::EXPRESSION_LEVELS,
    place::{Place, Repr, Texel},
    types::{ir_shape, is_ray_query},
};

/// How many nodes an operand of `?:`, `&&` or `||` may have and still be evaluated without a branch.
const MAX_SPECULATED_NODES: u32 = 8;

impl<'a> Context<'a> {
    /// Evaluates an expression. One of type `void` gives an undefined value.
    pub fn value(&mut self, id: ExprId) -> Lowered<Typed> {
        let expr = &self.body()[id];
        match &expr.kind {
            ExprKind::Literal(scalar) => Ok(Typed::new(self.literal(&expr.ty, *scalar), &expr.ty)),
            ExprKind::Local(local) => match self.frame.locals.get(*local) {
                Some(Place { repr: Repr::Value(value), .. }) => Ok(Typed::new(*value, &expr.ty)),
                _ => self.nested(EXPRESSION_LEVELS, expr.offset, |cx| cx.read(expr)),
            },
            _ => self.nested(EXPRESSION_LEVELS, expr.offset, |cx| cx.evaluate(expr)),
        }
    }

    /// Evaluates an expression as far as finding where its value is.
    pub fn place(&mut self, id: ExprId) -> Lowered<Place> {
        let expr = &self.body()[id];
        self.nested(EXPRESSION_LEVELS, expr.offset, |cx| cx.find(expr))
    }

    /// Evaluates an initialiser, a default argument or the argument of an attribute.
    pub fn fragment(&mut self, fragment: &'a Fragment) -> Lowered<Typed> {
        self.with_frame(Frame::new(&fragment.body), |cx| cx.value(fragment.root))
    }

    fn read(&mut self, expr: &'a Expr) -> Lowered<Typed> {
        let place = self.find(expr)?;
        self.load(&place)
    }

    fn find(&mut self, expr: &'a Expr) -> Lowered<Place> {
        match &expr.kind {
            ExprKind::Local(local) => self.local(*local),
            ExprKind::Global(global) => self.global(global),
            ExprKind::This => self.frame.this.clone().ok_or_else(|| self.error("there is no 'this' here")),
            ExprKind::Field { base, index } => {
                let base = self.place(*base)?;
                self.field(base, *index)
            }
            ExprKind::Swizzle { base, components } => {
                let base = self.place(*base)?;
                self.swizzle(base, components, &expr.ty)
            }
            ExprKind::Index { base, index } => {
                let (base, index) = (self.place(*base)?, self.value(*index)?);
                self.index(base, index.value)
            }
            ExprKind::Texel { texture, coordinate, level } => self.texel(*texture, *coordinate, *level, &expr.ty),
            ExprKind::Contents(object) => {
                let object = self.place(*object)?;
                match object.ty.object_kind() {
                    Some(ObjectKind::BufferPointer) => self.dereference(&object, &expr.ty),
                    _ => self.buffer_contents(object, &expr.ty),
                }
            }
            ExprKind::Convert(operand) => self.find_converted(*operand, &expr.ty),
            ExprKind::Assign { .. } | ExprKind::CompoundAssign { .. } | ExprKind::Step { is_postfix: false, .. } => {
                self.assigned_place(expr)
            }
            ExprKind::Comma { first, second } => {
                self.discard_value(*first)?;
                self.place(*second)
            }
            ExprKind::Call { function, receiver, args } if is_ray_query(&expr.ty) => {
                let query = self.call(function, *receiver, &self.body()[*args])?;
                Ok(Place::memory(&self.b, query, &expr.ty))
            }
            _ => Ok(self.evaluate(expr)?.into()),
        }
    }

    fn texel(&mut self, texture: ExprId, coordinate: ExprId, level: Option<ExprId>, ty: &Type) -> Lowered<Place> {
        let source = self.place(texture)?;
        let texture = self.load(&source)?;
        let level = level.map(|level| self.value(level)).transpose()?;
        let texel = Texel { texture, source, coordinate: self.value(coordinate)?, level };
        Ok(Place { ty: ty.clone(), repr: Repr::Texel(Rc::new(texel)) })
    }

    /// A conversion that only drops trailing components, or gives a heap's entry its type, still has a place.
    fn find_converted(&mut self, operand: ExprId, ty: &Type) -> Lowered<Place> {
        let inner = &self.body()[operand];
        match (&inner.kind, inner.ty.object_kind()) {
            (ExprKind::Index { index, .. }, Some(kind @ (ObjectKind::HeapResource | ObjectKind::HeapSampler))) => {
                let heap = interface::heap_array(self, kind == ObjectKind::HeapSampler, ty)?;
                let index = self.value(*index)?;
                self.index(heap, index.value)
            }
            _ if inner.ty == *ty => self.place(operand),
            _ if is_truncation(&inner.ty, ty) => {
                let whole = self.place(operand)?;
                self.swizzle(whole, &[0, 1, 2, 3][..ty.flat_len() as usize], ty)
            }
            _ => {
                let value = self.value(operand)?;
                Ok(self.convert(value, ty)?.into())
            }
        }
    }

    fn evaluate(&mut self, expr: &'a Expr) -> Lowered<Typed> {
        let (body, ty) = (self.body(), &expr.ty);
        let value = match &expr.kind {
            ExprKind::Literal(scalar) => self.literal(ty, *scalar),
            ExprKind::Constant(scalars) => self.constant(ty, scalars)?,
            ExprKind::String(text) => self.b.string(text),
            ExprKind::Swizzle { base, components } if ir_shape(&body[*base].ty).0 == 1 => {
                let vector = self.value(*base)?;
                self.swizzle_vector(&vector, components)
            }
            ExprKind::Convert(operand) if body[*operand].ty.as_object().is_none() => {
                let operand = self.value(*operand)?;
                return self.convert(operand, ty);
            }
            ExprKind::Unary { op, operand } => {
                let operand = self.value(*operand)?;
                return self.unary(*op, operand);
            }
            ExprKind::Binary { .. } | ExprKind::ShortCircuit { .. } => return self.operator_chain(expr),
            ExprKind::Conditional { condition, then, otherwise }
                if ir_shape(ty).0 > 1 || !is_cheap(body, *then) || !is_cheap(body, *otherwise) =>
            {
                return self.conditional(*condition, *then, *otherwise, ty);
            }
            ExprKind::Conditional { condition, then, otherwise } | ExprKind::Select { condition, then, otherwise } => {
                let (condition, then, otherwise) =
                    (self.value(*condition)?, self.value(*then)?, self.value(*otherwise)?);
                return self.select(&condition, then, otherwise);
            }
            ExprKind::Assign { .. } | ExprKind::CompoundAssign { .. } | ExprKind::Step { .. } => {
                return self.assigned_value(expr);
            }
            ExprKind::Construct(operands) => return self.construct(ty, &body[*operands]),
            ExprKind::Call { function, receiver, args } if !is_ray_query(ty) => {
                self.call(function, *receiver, &body[*args])?
            }
            ExprKind::Intrinsic(call) => match intrinsics::lower_call(self, call, ty)? {
                Some(result) => return Ok(result),
                None => self.undefined(ty)?,
            },
            ExprKind::Fragment(fragment) => return self.fragment(fragment),
            ExprKind::Error => return Err(self.error("cannot compile an expression that has errors")),
            _ => return self.read(expr),
        };
        Ok(Typed::new(value, ty))
    }

    /// Evaluates an expression for its effects alone.
    pub fn discard_value(&mut self, id: ExprId) -> Lowered<()> {
        let (body, mut waiting) = (self.body(), SmallVec::<ExprId, 4>::from_elem(id, 1));
        while let Some(id) = waiting.pop() {
            match body[id].kind {
                ExprKind::Comma { first, second } => waiting.extend([second, first]),
                ExprKind::Convert(operand) if body[id].ty == Type::Void => waiting.push(operand),
                _ => drop(self.place(id)?),
            }
        }
        Ok(())
    }

    fn construct(&mut self, ty: &Type, operands: &[ExprId]) -> Lowered<Typed> {
        let values = operands.iter().map(|&operand| self.value(operand)).collect::<Lowered<SmallVec<Typed, 4>>>()?;
        self.assemble(ty, values)
    }

    /// Evaluates `a + b + c + ...` in a loop, since such a chain may be far longer than anything nests.
    fn operator_chain(&mut self, last: &'a Expr) -> Lowered<Typed> {
        let body = self.body();
        let mut links = SmallVec::<(&Expr, BinaryOp, ExprId, ExprId), 8>::new();
        let mut link = last;
        while let ExprKind::Binary { op, lhs, rhs } | ExprKind::ShortCircuit { op, lhs, rhs } = link.kind {
            links.push((link, op, lhs, rhs));
            link = &body[lhs];
        }
        let (_, op, first, second) = *links.last().expect("the chain has an operator");
        let mut total = match self.scaling_factor(op, first) {
            Some(factor) => {
                links.pop();
                let (factor, scaled) = (self.value_as_element(factor, first)?, self.value(second)?);
                self.scale(scaled, factor.value)
            }
            None => self.value(first)?,
        };
        for (link, op, _, rhs) in links.into_iter().rev() {
            self.locate(body.loc(link.offset));
            total = if matches!(link.kind, ExprKind::ShortCircuit { .. }) {
                self.short_circuit(op, total, rhs)?
            } else {
                let operand = self.right_operand(op, rhs)?;
                self.combine(op, total, operand)?
            };
        }
        Ok(total)
    }

    /// The value of an operand, which stays a scalar if it only scales the other.
    pub fn right_operand(&mut self, op: BinaryOp, operand: ExprId) -> Lowered<Typed> {
        match self.scaling_factor(op, operand) {
            Some(factor) => self.value_as_element(factor, operand),
            None => self.value(operand),
        }
    }

    /// Applies an operator to what [`Context::right_operand`] gave.
    pub fn combine(&mut self, op: BinaryOp, lhs: Typed, rhs: Typed) -> Lowered<Typed> {
        if lhs.ty.flat_len() > rhs.ty.flat_len() { Ok(self.scale(lhs, rhs.value)) } else { self.binary(op, lhs, rhs) }
    }

    /// The scalar that `operand` spreads over a float vector or matrix, if it is a factor of a product.
    fn scaling_factor(&self, op: BinaryOp, operand: ExprId) -> Option<ExprId> {
        let body = self.body();
        let Expr { kind: ExprKind::Convert(scalar), ty, .. } = &body[operand] else { return None };
        let is_spread = matches!(body[*scalar].ty, Type::Scalar(_)) && ty.flat_len() > 1;
        (op == BinaryOp::Mul && is_spread && ty.scalar()?.is_float()).then_some(*scalar)
    }

    fn value_as_element(&mut self, scalar: ExprId, spread: ExprId) -> Lowered<Typed> {
        let element = self.body()[spread].ty.scalar().expect("a numeric type");
        let value = self.value(scalar)?;
        self.convert(value, &Type::Scalar(element))
    }

    fn short_circuit(&mut self, op: BinaryOp, first: Typed, rhs: ExprId) -> Lowered<Typed> {
        if is_cheap(self.body(), rhs) {
            let second = self.value(rhs)?;
            return self.binary(op, first, second);
        }
        let second = |cx: &mut Self| Ok(Some(cx.value(rhs)?.value));
        let decided = |cx: &mut Self| Ok(Some(cx.b.const_bool(op == BinaryOp::Or)));
        let result = match op {
            BinaryOp::Or => self.if_else(first.value, decided, second)?,
            _ => self.if_else(first.value, second, decided)?,
        };
        Ok(Typed { value: result.expect("both branches give a value"), ty: Type::BOOL })
    }

    fn conditional(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId, ty: &Type) -> Lowered<Typed> {
        let condition = self.value(condition)?.value;
        let branch = |id| move |cx: &mut Self| Ok((*ty != Type::Void).then_some(cx.value(id)?.value));
        let value = match self.if_else(condition, branch(then), branch(otherwise))? {
            Some(value) => value,
            None => self.undefined(ty)?,
        };
        Ok(Typed::new(value, ty))
    }
}

/// Whether `to` is the first lanes of the vector `from`.
fn is_truncation(from: &Type, to: &Type) -> bool {
    let same_elements = from.is_numeric() && to.is_numeric() && from.scalar() == to.scalar();
    same_elements && ir_shape(from).0 == 1 && ir_shape(to).0 == 1 && to.flat_len() <= from.flat_len()
}

/// Whether a numeric expression is small, has no effects and cannot fault, so that it needs no branch around it.
fn is_cheap(body: &Body, id: ExprId) -> bool {
    fn fits(body: &Body, id: ExprId, budget: &mut u32) -> bool {
        let Some(left) = budget.checked_sub(1) else { return false };
        *budget = left;
        match &body[id].kind {
            ExprKind::Literal(_) | ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::This => true,
            ExprKind::Global(global) => global.storage != Storage::GroupShared && !global.var.ty.contains_object(),
            ExprKind::Field { base, .. } | ExprKind::Swizzle { base, .. } => fits(body, *base, budget),
            ExprKind::Unary { operand, .. } | ExprKind::Convert(operand) => fits(body, *operand, budget),
            ExprKind::Binary { op: BinaryOp::Div | BinaryOp::Rem, .. } => false,
            ExprKind::Binary { lhs, rhs, .. } | ExprKind::ShortCircuit { lhs, rhs, .. } => {
                fits(body, *lhs, budget) && fits(body, *rhs, budget)
            }
            _ => false,
        }
    }
    body[id].ty.scalar().is_some() && fits(body, id, &mut { MAX_SPECULATED_NODES })
}
