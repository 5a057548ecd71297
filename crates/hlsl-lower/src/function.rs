//! Functions and their parameters.

use std::{rc::Rc, sync::Arc};

use hlsl_sema::{
    attribute::AttributeKind,
    decl::ParamMode,
    hir::{Body, Definition, LocalId},
    types::Type,
};
use hlslc_ir::{self as ir, Flags, Func, Value};
use la_arena::ArenaMap;
use smol_str::{SmolStr, format_smolstr};
use spirv::StorageClass;

use crate::{
    context::{Context, Lowered, Typed},
    limits::{EXPRESSION_LEVELS, MAX_NESTING},
    locals::Binding,
    place::Place,
    stmt::Jumps,
    types::{precise_flag, precision_flags},
    usage::Usage,
};

/// The state of one body while it is lowered.
#[derive(Default)]
pub(crate) struct Frame<'a> {
    pub body: Option<&'a Body>,
    /// Where each parameter and local is, once it is declared.
    pub locals: ArenaMap<LocalId, Place>,
    pub this: Option<Place>,
    pub jumps: Jumps,
    pub usage: Option<Rc<Usage>>,
    /// The block that `return` leaves, if the body is lowered in place of a call.
    return_block: Option<Value>,
    return_flags: Flags,
}

impl<'a> Frame<'a> {
    pub fn new(body: &'a Body) -> Frame<'a> {
        Frame { body: Some(body), locals: ArenaMap::with_capacity(body.locals.len()), ..Frame::default() }
    }

    /// Whether this is one of the user's functions, rather than a wrapper or an initialiser.
    pub fn is_function(&self) -> bool {
        self.usage.is_some()
    }
}

impl<'a> Context<'a> {
    /// Runs `lower` some levels deeper, for the node at `offset` in the current body.
    pub fn nested<T>(&mut self, levels: u32, offset: u32, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        let outer = self.locate(self.body().loc(offset));
        if self.depth + levels > MAX_NESTING {
            let most = MAX_NESTING / EXPRESSION_LEVELS;
            let message = format!("with the calls that must be inlined, expressions are nested more than {most} deep");
            return Err(self.error(message));
        }
        self.depth += levels;
        let result = lower(self);
        self.depth -= levels;
        self.b.location = outer;
        result
    }

    pub fn with_frame<T>(&mut self, frame: Frame<'a>, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = lower(self);
        self.frame = outer;
        result
    }

    /// Adds a function without parameters or result, whose code `fill` emits. Lowering then goes on where it was.
    pub fn build_function(
        &mut self,
        name: impl Into<SmolStr>,
        fill: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<Func> {
        let function = self.b.add_function(name, ir::Type::VOID);
        self.b.function_mut(function).location = self.b.location;
        let cursor = self.b.enter_function(function);
        let result = self.with_frame(Frame::default(), fill);
        self.b.ret(None);
        self.b.restore(cursor);
        result.map(|()| function)
    }

    /// The IR function for a definition. Its body is lowered by [`Context::lower_pending`].
    pub fn function(&mut self, definition: &'a Arc<Definition>) -> Lowered<Func> {
        let declared = &definition.function;
        if let Some(&known) = self.functions.get(&declared.id) {
            return Ok(known);
        }
        let return_type = self.ir_type(&declared.result.ty)?;
        let name = if self.options.is_glslang() && self.options.keep_variables {
            crate::tree::mangled_name(declared, self.interface.is_entry_point(declared)).into()
        } else if self.interface.is_entry_point(declared) {
            // The wrapper has the plain name.
            format_smolstr!("src.{}", declared.name())
        } else {
            format_smolstr!("{}{}", declared.prefix, declared.name())
        };
        let function = self.b.add_function(name, return_type);
        let location = self.location(declared.result.loc);
        let decorations = self.function_decorations(declared)?;
        let data = self.b.function_mut(function);
        data.decorations = decorations;
        data.location = location;
        data.no_inline = declared.result.attributes.has(AttributeKind::NoInline);
        self.functions.insert(declared.id, function);
        self.pending.push_back((function, definition));
        Ok(function)
    }

    /// Completes an entry point: lowers every function that it calls, and the initialisers of the statics that they use.
    /// The next one starts afresh, since what an intrinsic becomes depends on the entry point that reaches it.
    pub fn lower_pending(&mut self) {
        loop {
            while let Some((function, definition)) = self.pending.pop_front() {
                let cursor = self.b.enter_function(function);
                self.b.location = self.b.function(function).location;
                // An error is already among the diagnostics, and other functions may have more.
                let _ = self.define(function, definition);
                (self.debug.within, self.b.location) = (None, self.b.debug.source(self.b.location));
                self.b.restore(cursor);
            }
            if !self.lower_next_initialiser() {
                break;
            }
        }
        self.call_initialisers();
        self.functions.clear();
    }

    /// Whether the IR function of a method takes `this` as a value rather than as a pointer to a local variable.
    pub fn takes_this_by_value(&self, usage: &Usage) -> bool {
        usage.this.is_empty() && !self.options.keep_variables
    }

    fn define(&mut self, handle: Func, definition: &'a Definition) -> Lowered<()> {
        let (function, usage) = (&definition.function, self.usage(definition));
        let mut this = None;
        if let Some(receiver) = &function.receiver {
            let ty = Type::Struct(self.program.complete(receiver).clone());
            let name = if self.options.is_glslang() { "@this" } else { "this" };
            this = Some(match self.parameter(&ty, !self.takes_this_by_value(&usage), name)? {
                Binding::Copy(value) => value.into(),
                Binding::Alias(place) => place,
            });
        }
        let mut bindings = Vec::with_capacity(function.params.len());
        for param in &function.params {
            bindings.push(self.parameter(&param.var.ty, param.mode() != ParamMode::In, &param.var.name)?);
        }
        self.enter_function_scope(function, self.b.function(handle).return_type, &bindings, 0);
        self.b.function_mut(handle).location = self.b.location;
        self.run_body(definition, this, bindings, None)
    }

    fn parameter(&mut self, ty: &Type, is_pointer: bool, name: &str) -> Lowered<Binding> {
        let pointee = self.ir_type(ty)?;
        let lowered = if is_pointer { self.b.pointer_type(StorageClass::Function, pointee) } else { pointee };
        let param = self.b.param(lowered);
        self.b.add_flags(param, precision_flags(ty));
        if self.options.keep_variables {
            self.b.set_name(param, name);
        }
        Ok(if is_pointer {
            Binding::Alias(Place::memory(&self.b, param, ty))
        } else {
            Binding::Copy(Typed::new(param, ty))
        })
    }

    /// Lowers a body at the cursor. It returns by leaving `return_block` if there is one.
    pub fn run_body(
        &mut self,
        definition: &'a Definition,
        this: Option<Place>,
        bindings: Vec<Binding>,
        return_block: Option<Value>,
    ) -> Lowered<()> {
        let result = &definition.function.result;
        self.require_declared(&result.attributes);
        let (usage, return_flags) = (Some(self.usage(definition)), precise_flag(result.modifiers));
        this.iter().for_each(|this| self.describe_this(this));
        let arguments = 1 + u32::from(this.is_some())..;
        let frame = Frame { this, usage, return_block, return_flags, ..Frame::new(&definition.body) };
        self.with_frame(frame, |cx| {
            for (((local, _), binding), number) in definition.body.locals.iter().zip(bindings).zip(arguments) {
                cx.bind(local, Some(binding), Some(number))?;
            }
            cx.statement(definition.root)?;
            if cx.b.is_reachable() {
                let value = (result.ty != Type::Void).then(|| cx.zero(&result.ty)).transpose()?;
                cx.leave(value);
            }
            Ok(())
        })
    }

    /// Returns from the current body.
    pub fn leave(&mut self, value: Option<Value>) {
        self.with_flags(self.frame.return_flags, |cx| match cx.frame.return_block {
            Some(block) => cx.b.exit(block, value.as_slice()),
            None => cx.b.ret(value),
        });
    }
}
