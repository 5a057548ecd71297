//! What a body does with its parameters, its locals and `this`, which decides how they are held and passed.

use std::rc::Rc;

use hlsl_sema::{
    decl::ParamMode,
    hir::{Body, Definition, ExprId, ExprKind, LocalId},
    types::Type,
};

use crate::{context::Context, types::ir_shape};

/// How far a chain of calls is followed. Beyond it, a callee is assumed to do everything with what it is given.
const MAX_CALL_DEPTH: u32 = 64;

bitflags::bitflags! {
    /// What is done with one variable.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Uses: u8 {
        /// Some of it may be written.
        const WRITTEN = 1;
        /// An array or a matrix in it is indexed by a variable, for which it must be in memory.
        const INDEXED = 1 << 1;
        /// Its address matters, as that of an atomic's target does, so a copy will not do.
        const ADDRESSED = 1 << 2;
    }
}

#[derive(Default)]
pub(crate) struct Usage {
    pub this: Uses,
    locals: Vec<Uses>,
}

impl Usage {
    pub fn of(&self, local: LocalId) -> Uses {
        self.of_param(local.into_raw().into_u32() as usize)
    }

    pub fn of_param(&self, position: usize) -> Uses {
        self.locals.get(position).copied().unwrap_or(Uses::all())
    }

    /// Records a use of the variable that `place` is a part of.
    fn mark(&mut self, body: &Body, mut place: ExprId, uses: Uses) {
        loop {
            place = match &body[place].kind {
                ExprKind::This => return self.this |= uses,
                ExprKind::Local(local) => return self.locals[local.into_raw().into_u32() as usize] |= uses,
                // What a buffer holds is not part of the variable that names the buffer.
                ExprKind::Index { base, .. } if body[*base].ty.object_kind().is_some_and(|kind| kind.is_resource()) => {
                    return;
                }
                ExprKind::Field { base, .. } | ExprKind::Swizzle { base, .. } | ExprKind::Index { base, .. } => *base,
                ExprKind::Convert(inner) | ExprKind::Comma { second: inner, .. } => *inner,
                _ => return,
            }
        }
    }
}

impl Context<'_> {
    pub fn usage(&mut self, definition: &Definition) -> Rc<Usage> {
        self.usage_within(definition, MAX_CALL_DEPTH)
    }

    fn usage_within(&mut self, definition: &Definition, depth: u32) -> Rc<Usage> {
        if let Some(known) = self.usages.get(&definition.function.id) {
            return known.clone();
        }
        let body = &definition.body;
        let mut usage = Usage { this: Uses::empty(), locals: vec![Uses::empty(); body.locals.len()] };
        for expr in body.exprs.values() {
            match &expr.kind {
                ExprKind::Assign { target, .. }
                | ExprKind::CompoundAssign { target, .. }
                | ExprKind::Step { target, .. } => usage.mark(body, *target, Uses::WRITTEN),
                ExprKind::Index { base, index } if needs_memory(body, *base, *index) => {
                    usage.mark(body, *base, Uses::INDEXED);
                }
                ExprKind::Intrinsic(call) => {
                    if let Some(object) = call.receiver.filter(|&object| !body[object].ty.contains_resource()) {
                        usage.mark(body, object, Uses::WRITTEN);
                    }
                    call.args.iter().for_each(|arg| usage.mark(body, arg.value, uses_by_mode(arg.mode)));
                }
                ExprKind::Call { function, receiver, args } => {
                    let callee = self.program.definition(function.id).filter(|_| depth > 0);
                    let callee = callee.map(|callee| self.usage_within(callee, depth - 1));
                    if let Some(receiver) = receiver {
                        usage.mark(body, *receiver, callee.as_ref().map_or(Uses::all(), |callee| callee.this));
                    }
                    for (position, (param, &arg)) in function.params.iter().zip(&body[*args]).enumerate() {
                        let inner = callee.as_ref().map_or(Uses::empty(), |callee| callee.of_param(position));
                        let passed_on = if param.mode() == ParamMode::In { Uses::INDEXED } else { Uses::ADDRESSED };
                        usage.mark(body, arg, uses_by_mode(param.mode()) | (inner & passed_on));
                    }
                }
                _ => {}
            }
        }
        let usage = Rc::new(usage);
        self.usages.insert(definition.function.id, usage.clone());
        usage
    }
}

fn uses_by_mode(mode: ParamMode) -> Uses {
    match mode {
        ParamMode::In => Uses::empty(),
        ParamMode::Out | ParamMode::InOut => Uses::WRITTEN,
        ParamMode::Reference => Uses::WRITTEN | Uses::ADDRESSED,
    }
}

fn needs_memory(body: &Body, base: ExprId, index: ExprId) -> bool {
    let is_indexed_in_memory = match &body[base].ty {
        Type::Array(_) => true,
        Type::Object(object) => !object.kind.is_resource(),
        ty => ir_shape(ty).0 > 1,
    };
    is_indexed_in_memory && !matches!(body[index].kind, ExprKind::Literal(_))
}
