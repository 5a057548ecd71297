//! The scopes and variables that a debugger shows. Nothing here happens without [`Options::debug_scopes`].
//!
//! [`Options::debug_scopes`]: crate::Options::debug_scopes

use hlsl_sema::{decl::Function, hir::Local};
use hlslc_ir::{
    self as ir, Value,
    debug::{Scope, ScopeId, ScopeKind, Site, Variable},
};
use rustc_hash::FxHashMap;
use smol_str::format_smolstr;
use spirv::StorageClass;

use crate::{
    context::Context,
    locals::Binding,
    place::{Place, Repr},
};

#[derive(Default)]
pub(crate) struct Scopes {
    /// The innermost scope, and the call that its function is lowered in place of.
    pub within: Option<(ScopeId, ir::Location)>,
    /// The variable of the source that each of the IR's was made for.
    variables: FxHashMap<Value, Value>,
}

impl Context<'_> {
    /// A bare position, seen from the current scope.
    #[inline]
    pub fn in_scope(&mut self, source: ir::Location) -> ir::Location {
        self.debug
            .within
            .map_or(source, |(scope, inlined_at)| self.b.debug.add_site(Site { source, scope, inlined_at }))
    }

    /// Goes into the scope of a function, whose code replaces the call at `inlined_at` unless that is zero.
    pub fn enter_function_scope(
        &mut self,
        function: &Function,
        result: ir::Type,
        params: &[Binding],
        inlined_at: ir::Location,
    ) {
        if !self.options.debug_scopes {
            return;
        }
        let param_type = |param: &Binding| match param {
            Binding::Copy(value) => Some(self.b.ty(value.value)),
            Binding::Alias(place) => place.backing().map(|memory| memory.pointee),
        };
        let signature = [result].into_iter().chain(params.iter().filter_map(param_type)).collect();
        let kind = ScopeKind::Function { name: format_smolstr!("{}{}", function.prefix, function.name()), signature };
        self.locate(function.result.loc);
        self.enter_scope(kind, inlined_at);
    }

    /// Runs `lower` in a scope of its own, which begins at the current location.
    #[inline]
    pub fn in_block_scope<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.debug.within;
        if let Some((parent, inlined_at)) = outer {
            self.enter_scope(ScopeKind::Block(parent), inlined_at);
        }
        let result = lower(self);
        self.debug.within = outer;
        result
    }

    fn enter_scope(&mut self, kind: ScopeKind, inlined_at: ir::Location) {
        let location = self.b.debug.source(self.b.location);
        self.debug.within = Some((self.b.debug.scopes.alloc(Scope { location, kind }), inlined_at));
        self.b.location = self.in_scope(location);
    }

    /// Says that a local, or parameter number `argument`, is at `place`.
    pub fn describe_local(&mut self, local: &Local, place: &Place, argument: Option<u32>) {
        if self.debug.within.is_some() && !local.name.is_empty() {
            let location = self.location(local.loc);
            self.describe_variable(&local.name, location, place, argument);
        }
    }

    /// Says that a method's object is at `place`.
    pub fn describe_this(&mut self, place: &Place) {
        self.describe_variable("this", self.b.debug.source(self.b.location), place, Some(1));
    }

    fn describe_variable(&mut self, name: &str, location: ir::Location, place: &Place, argument: Option<u32>) {
        // Resources are resolved at compile time, and leave nothing to show.
        let Some((scope, _)) = self.debug.within.filter(|_| !place.ty.contains_object()) else { return };
        let (subject, ty, is_memory) = match &place.repr {
            Repr::Value(value) => (*value, self.b.ty(*value), false),
            Repr::Memory(memory) if memory.indices.is_empty() && memory.class(&self.b) == StorageClass::Function => {
                (memory.root, memory.pointee, true)
            }
            _ => return,
        };
        let variable = self.b.debug.add_variable(Variable { name: name.into(), ty, location, scope, argument });
        if is_memory {
            self.debug.variables.entry(subject).or_insert(variable);
        }
        self.b.emit(ir::Op::Describe, ir::Type::VOID, &[variable, subject]);
    }

    /// Gives variables their own names back after a call in which they were the callee's parameters.
    pub fn describe_again(&mut self, pointers: &[Value]) {
        for pointer in pointers {
            if let Some(&variable) = self.debug.variables.get(pointer) {
                self.b.emit(ir::Op::Describe, ir::Type::VOID, &[variable, *pointer]);
            }
        }
    }
}
