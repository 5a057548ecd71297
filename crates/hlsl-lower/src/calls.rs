//! Calls of the user's functions.
//!
//! `out` and `inout` arguments are copied to a temporary and back, unless the argument is a local variable for which
//! nothing could tell. Where a copy would race or cannot exist, the callee must work on the place itself. SPIR-V cannot
//! pass such places, so the callee's body is lowered in place of the call.

use std::{rc::Rc, sync::Arc};

use hlsl_sema::{
    attribute::AttributeKind,
    decl::{Function, ParamMode},
    hir::{Definition, ExprId, Local},
    types::{ObjectKind, Type},
};
use hlslc_ir::{self as ir, Value};
use smallvec::SmallVec;
use spirv::StorageClass;

use crate::{
    context::{Context, Lowered, Typed},
    locals::Binding,
    place::{Memory, Place, Repr},
    types::{holds_ray_query, is_ray_query},
    usage::{Usage, Uses},
};

/// A call whose arguments are being gathered.
struct Call<'a> {
    definition: &'a Arc<Definition>,
    usage: Rc<Usage>,
    this: Option<Place>,
    bindings: Vec<Binding>,
    /// Temporaries, each with the place that gets its value after the call.
    write_backs: SmallVec<(Place, Place), 1>,
    /// The local variables that the callee can already write to.
    lent: SmallVec<Value, 4>,
    /// Whether the body has to be lowered in place.
    in_place: bool,
}

impl<'a> Context<'a> {
    /// Evaluates a call expression. A `void` function gives an undefined value, and a ray query is its address.
    pub fn call(&mut self, function: &'a Arc<Function>, receiver: Option<ExprId>, args: &[ExprId]) -> Lowered<Value> {
        let attributes = &function.result.attributes;
        if attributes.has(AttributeKind::VkExtInstruction) || attributes.has(AttributeKind::VkExtTypeDef) {
            return self.call_inline_spirv(function, args);
        }
        let Some(definition) = self.program.definition(function.id) else {
            let (prefix, name) = (&function.prefix, function.name());
            return Err(self.error(format!("function '{prefix}{name}' is called but never defined")));
        };
        if holds_ray_query(&function.result.ty) && !is_ray_query(&function.result.ty) {
            return Err(self.error(
                "a function cannot return a struct with a ray query in SPIR-V; pass it as an 'inout' argument",
            ));
        }
        let mut call = self.begin_call(definition)?;
        if let Some(receiver) = receiver {
            let receiver = self.place(receiver)?;
            self.pass_receiver(&mut call, receiver)?;
        }
        for &arg in args {
            let place = self.place(arg)?;
            self.pass(&mut call, place)?;
        }
        self.finish_call(call)
    }

    /// Calls a function that is not a method, with a place for each parameter.
    pub fn call_with_places(&mut self, definition: &'a Arc<Definition>, args: &[Place]) -> Lowered<Option<Typed>> {
        let mut call = self.begin_call(definition)?;
        args.iter().try_for_each(|place| self.pass(&mut call, place.clone()))?;
        let (value, ty) = (self.finish_call(call)?, &definition.function.result.ty);
        Ok((*ty != Type::Void).then(|| Typed::new(value, ty)))
    }

    /// Reports a cycle among the calls that `root` leads to.
    pub fn check_for_recursion(&mut self, root: &Definition) -> Lowered<()> {
        self.program.recursion([root]).map_or(Ok(()), |cycle| Err(self.report(cycle)))
    }

    fn begin_call(&mut self, definition: &'a Arc<Definition>) -> Lowered<Call<'a>> {
        if !self.frame.is_function() {
            self.check_for_recursion(definition)?;
        }
        Ok(Call {
            definition,
            usage: self.usage(definition),
            this: None,
            bindings: Vec::with_capacity(definition.function.params.len()),
            write_backs: SmallVec::new(),
            lent: SmallVec::new(),
            in_place: is_ray_query(&definition.function.result.ty),
        })
    }

    fn pass_receiver(&mut self, call: &mut Call<'a>, receiver: Place) -> Lowered<()> {
        let root = self.local_root(&receiver);
        call.lent.extend(root);
        let (is_local, is_value) = (root.is_some(), matches!(receiver.repr, Repr::Value(_)));
        call.this = Some(if !(is_local || is_value) || (is_local && holds_ray_query(&receiver.ty)) {
            call.in_place = true;
            receiver
        } else if self.takes_this_by_value(&call.usage) {
            // Read once the arguments are evaluated, which may change it.
            receiver
        } else if is_value {
            let value = self.load(&receiver)?;
            self.spill(&value)
        } else {
            call.in_place |= self.whole_local(&receiver).is_none();
            receiver
        });
        Ok(())
    }

    /// Binds the next parameter to `arg`.
    fn pass(&mut self, call: &mut Call<'a>, arg: Place) -> Lowered<()> {
        let (definition, position) = (call.definition, call.bindings.len());
        let local = definition.body.locals.values().nth(position).expect("parameters are the first locals");
        let (mode, uses) = (definition.function.params[position].mode(), call.usage.of_param(position));
        let binding = if self.must_alias(&arg, local, mode, uses) {
            call.in_place = true;
            Binding::Alias(arg)
        } else if local.ty.as_array().is_some_and(|array| array.length.is_none()) {
            // The parameter takes its length from the argument.
            call.in_place = true;
            if mode == ParamMode::In { Binding::Copy(self.load(&arg)?) } else { Binding::Alias(arg) }
        } else if mode == ParamMode::In {
            let value = self.load(&arg)?;
            let value = self.convert(value, &local.ty)?;
            // An image's own type may have a format that the parameter's lacks.
            call.in_place |= local.ty.contains_resource() && self.ir_type(&local.ty)? != self.b.ty(value.value);
            Binding::Copy(value)
        } else {
            Binding::Alias(self.pass_out(call, arg, &local.ty, mode)?)
        };
        call.bindings.push(binding);
        Ok(())
    }

    /// Whether the parameter has to be the argument's own place, or saves a large copy by being that.
    fn must_alias(&self, arg: &Place, param: &Local, mode: ParamMode, uses: Uses) -> bool {
        let is_same_type = arg.ty == param.ty;
        let is_shared = |memory: &Memory| match memory.class(&self.b) {
            StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT | StorageClass::Output => true,
            // A shader may end without returning, and what it wrote to its payload must stay.
            StorageClass::IncomingRayPayloadKHR | StorageClass::IncomingCallableDataKHR => true,
            _ => uses.contains(Uses::ADDRESSED) && !memory.is_private(&self.b),
        };
        match (mode, &arg.repr) {
            _ if holds_ray_query(&param.ty) || mode == ParamMode::Reference => true,
            _ if matches!(param.ty.object_kind(), Some(ObjectKind::Stream(_))) => true,
            (ParamMode::In, Repr::Stage(_)) => is_same_type && !uses.contains(Uses::WRITTEN),
            (ParamMode::In, _) => self.may_alias(param, uses) && self.is_immutable(arg),
            // Decorations such as `Aliased` describe a pointer to the argument itself.
            _ if param.attributes.has(AttributeKind::VkExtDecorate) => is_same_type,
            (_, Repr::Stage(_) | Repr::Split(_)) => is_same_type,
            (_, Repr::Texel(_)) => is_same_type && uses.contains(Uses::ADDRESSED),
            _ => is_same_type && (self.is_descriptor(arg) || arg.backing().is_some_and(is_shared)),
        }
    }

    /// The variable that the callee gets for an `out` or `inout` argument.
    fn pass_out(&mut self, call: &mut Call<'a>, arg: Place, ty: &Type, mode: ParamMode) -> Lowered<Place> {
        let is_lendable = arg.ty == *ty && self.whole_local(&arg).is_some_and(|root| !call.lent.contains(&root));
        call.lent.extend(self.local_root(&arg));
        if is_lendable {
            return Ok(arg);
        }
        let temporary = self.temporary(ty)?;
        // Shaders rely on the parts of an `out` argument that are never written staying as they were.
        if mode == ParamMode::InOut || (arg.ty == *ty && arg.backing().is_some()) {
            let value = self.load(&arg)?;
            self.store(&temporary, value)?;
        }
        call.write_backs.push((temporary.clone(), arg));
        Ok(temporary)
    }

    /// The local variable that a place lies in.
    fn local_root(&self, place: &Place) -> Option<Value> {
        place.backing().filter(|memory| memory.class(&self.b) == StorageClass::Function).map(|memory| memory.root)
    }

    /// The local variable that a place is all of.
    fn whole_local(&self, place: &Place) -> Option<Value> {
        self.local_root(place).filter(|_| matches!(&place.repr, Repr::Memory(memory) if memory.indices.is_empty()))
    }

    fn finish_call(&mut self, mut call: Call<'a>) -> Lowered<Value> {
        let (write_backs, lent) = (std::mem::take(&mut call.write_backs), std::mem::take(&mut call.lent));
        let result = if call.in_place { self.lower_in_place(call) } else { self.emit_call(call) }?;
        self.describe_again(&lent);
        for (temporary, target) in write_backs {
            let value = self.load(&temporary)?;
            self.store(&target, value)?;
        }
        Ok(result)
    }

    fn emit_call(&mut self, call: Call<'a>) -> Lowered<Value> {
        let mut operands = SmallVec::<Value, 8>::new();
        if let Some(this) = &call.this {
            operands.push(if self.takes_this_by_value(&call.usage) {
                self.load(this)?.value
            } else {
                self.pointer(this)?
            });
        }
        for binding in &call.bindings {
            operands.push(match binding {
                Binding::Copy(value) => value.value,
                Binding::Alias(place) => self.pointer(place)?,
            });
        }
        let function = self.function(call.definition)?;
        Ok(self.b.call(function, &operands))
    }

    fn lower_in_place(&mut self, call: Call<'a>) -> Lowered<Value> {
        let definition = call.definition;
        self.expand(definition.body.exprs.len() as u64 + 1)?;
        let result_type = self.ir_type(&definition.function.result.ty)?;
        let block = self.b.begin_block();
        let caller = (self.debug.within, self.b.location);
        self.enter_function_scope(&definition.function, result_type, &call.bindings, self.b.location);
        let outcome = self.run_body(definition, call.this, call.bindings, Some(block));
        (self.debug.within, self.b.location) = caller;
        outcome?;
        self.b.end(block);
        if is_ray_query(&definition.function.result.ty) {
            return self.returned_ray_query(block, result_type);
        }
        Ok(if result_type == ir::Type::VOID { self.b.undef(result_type) } else { self.b.result(block, result_type) })
    }
}
