//! Local variables and parameters.
//!
//! One that is never written after its initialiser is just its value, so that later passes have less to undo.

use hlsl_sema::{
    decl::Modifiers,
    hir::{ExprId, ExprKind, Local, LocalId},
};
use hlslc_ir::Value;

use crate::{
    context::{Context, Lowered, Typed},
    place::{Place, Repr},
    types::{is_ray_query, precise_flag, precision_flags},
    usage::Uses,
};

/// What a local or a parameter starts as.
pub(crate) enum Binding {
    /// It starts with this value.
    Copy(Typed),
    /// It is this place.
    Alias(Place),
}

impl<'a> Context<'a> {
    pub fn local(&mut self, id: LocalId) -> Lowered<Place> {
        match self.frame.locals.get(id) {
            Some(place) => Ok(place.clone()),
            // A switch jumped over its declaration.
            None => self.bind(id, None, None).and_then(|()| self.local(id)),
        }
    }

    pub fn declare(&mut self, id: LocalId, init: Option<ExprId>) -> Lowered<()> {
        let local = &self.body()[id];
        let Some(init) = init.filter(|&init| !self.is_idle_ray_query(init)) else { return self.bind(id, None, None) };
        let binding = if is_ray_query(&local.ty) {
            // Both names then stand for one query.
            Binding::Alias(self.place(init)?)
        } else if self.may_alias(local, self.uses(id)) && !self.may_outlive_values(local) {
            let source = self.place(init)?;
            if self.is_immutable(&source) { Binding::Alias(source) } else { Binding::Copy(self.load(&source)?) }
        } else {
            Binding::Copy(self.value(init)?)
        };
        self.bind(id, Some(binding), None)
    }

    /// Whether an expression is a ray query that is never started, so that a copy of it is just another new query.
    pub fn is_idle_ray_query(&self, id: ExprId) -> bool {
        let expr = &self.body()[id];
        is_ray_query(&expr.ty)
            && match expr.kind {
                ExprKind::Local(local) => {
                    let place = self.frame.locals.get(local);
                    let root = place.and_then(Place::backing).map(|memory| memory.root);
                    self.uses(local).is_empty() && root.is_some_and(|root| root.is_inst() && !self.b.is_used(root))
                }
                ExprKind::Construct(operands) => self.body()[operands].iter().all(|&part| self.is_idle_ray_query(part)),
                _ => false,
            }
    }

    fn uses(&self, id: LocalId) -> Uses {
        self.frame.usage.as_ref().map_or(Uses::all(), |usage| usage.of(id))
    }

    /// Whether a variable had better stand for what it is initialised from, if that never changes, than be a copy.
    pub fn may_alias(&self, local: &Local, uses: Uses) -> bool {
        let is_resource_array = local.ty.as_array().is_some() && local.ty.contains_resource();
        !uses.contains(Uses::WRITTEN) && (is_resource_array || uses == Uses::INDEXED && !self.options.keep_variables)
    }

    pub fn is_immutable(&self, place: &Place) -> bool {
        match &place.repr {
            Repr::Memory(memory) => memory.is_read_only(&self.b) || self.is_descriptor(place),
            Repr::Split(parts) => parts.iter().all(|part| self.is_immutable(part)),
            _ => false,
        }
    }

    /// Says where a local, or parameter number `argument`, is from now on. Without a binding, it starts undefined.
    pub fn bind(&mut self, id: LocalId, binding: Option<Binding>, argument: Option<u32>) -> Lowered<()> {
        let local = &self.body()[id];
        self.require_declared(&local.attributes);
        let place = match binding {
            Some(Binding::Alias(mut place)) => {
                if let Repr::Memory(memory) = &mut place.repr {
                    memory.flags |= precise_flag(local.modifiers);
                }
                place
            }
            Some(Binding::Copy(value)) if !self.needs_variable(local, self.uses(id), value.value) => value.into(),
            Some(Binding::Copy(value)) => self.local_variable(local, Some(value))?,
            None => self.local_variable(local, None)?,
        };
        self.describe_local(local, &place, argument);
        self.frame.locals.insert(id, place);
        Ok(())
    }

    /// A value does not outlive its case of a switch, but a name declared there does.
    fn may_outlive_values(&self, local: &Local) -> bool {
        local.is_written && self.frame.jumps.in_switch
    }

    fn needs_variable(&self, local: &Local, uses: Uses, value: Value) -> bool {
        let is_constant = self.b.is_constant(value);
        uses.contains(Uses::WRITTEN)
            || local.modifiers.contains(Modifiers::PRECISE)
            || !local.attributes.is_empty()
            || (self.options.keep_variables && !local.ty.contains_object())
            || (!is_constant && (self.may_outlive_values(local) || uses.contains(Uses::INDEXED)))
    }

    fn local_variable(&mut self, local: &'a Local, init: Option<Typed>) -> Lowered<Place> {
        let (pointee, ty) = match &init {
            Some(init) => (self.b.ty(init.value), &init.ty),
            None => (self.ir_type(&local.ty)?, &local.ty),
        };
        let pointer = match self.requested_storage_class(&local.attributes)? {
            Some(class) => self.b.add_global(class, pointee, None),
            None => self.b.variable(pointee),
        };
        self.b.add_flags(pointer, precision_flags(&local.ty) | precise_flag(local.modifiers));
        if self.options.keep_variables {
            self.b.set_name(pointer, local.name.clone());
        }
        self.decorate_as_declared(pointer, &local.attributes)?;
        if let Some(init) = &init {
            self.b.store(pointer, init.value);
        }
        Ok(Place::memory(&self.b, pointer, ty))
    }
}
