//! Non-semantic descriptions of functions, blocks and inlined calls.

use hlslc_ir::debug::{ScopeId, ScopeKind};
use hlslc_ir::{Func, Location, Type};
use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Word};

use super::COMPILER;
use super::entities::FLAG_PUBLIC;
use crate::emitter::Emitter;

#[derive(Default)]
pub(super) struct Scopes {
    /// The scope that the open block has last named, and its inlined call.
    pub in_force: Option<(Word, Option<Word>)>,
    /// The function being written, which is the scope of a bare location.
    function: Word,
    described: FxHashMap<ScopeId, Word>,
    /// The `DebugInlinedAt` of each call in the function being written.
    calls: FxHashMap<Location, Word>,
}

impl Emitter<'_> {
    /// Describes a function whose first block has just been opened.
    pub fn describe_function(&mut self, handle: Func) {
        self.debug.forget_position();
        if !self.options.debug.non_semantic {
            return;
        }
        let (module, function) = (self.module, self.module.function(handle));
        let id = if let Some(site) = module.debug.site(function.location) {
            self.scope(site.scope)
        } else {
            let held_type = |param| if self.is_storage(param) { module.pointee(param) } else { module.ty(param) };
            let signature: Vec<Type> =
                [function.return_type].into_iter().chain(module.params(function.body).map(held_type)).collect();
            self.debug_function(&function.name, &signature, function.location)
        };
        if module.entry_points.iter().any(|entry| entry.function == handle) {
            let (compiler, arguments) = (self.debug_string(COMPILER), self.debug_string(&self.options.command_line));
            self.debug_declaration(DebugOp::DebugEntryPoint, &[id, self.debug.entities.unit, compiler, arguments]);
        }
        self.debug.scopes.function = id;
        self.debug.scopes.calls = FxHashMap::default();
        self.move_to(function.location);
        self.debug_statement(DebugOp::DebugFunctionDefinition, &[id, Self::function_id(handle)]);
    }

    /// Names the scope of the current location, unless the open block is already in it.
    pub(super) fn enter_scope(&mut self) {
        if !self.options.debug.non_semantic {
            return;
        }
        let (scope, call) = (self.scope_at(self.location), self.inlined_at(self.call_around(self.location)));
        if self.debug.scopes.in_force.replace((scope, call)) != Some((scope, call)) {
            self.debug_statement(DebugOp::DebugScope, &[&[scope], call.as_slice()].concat());
        }
    }

    fn scope_at(&mut self, location: Location) -> Word {
        self.module.debug.site(location).map_or(self.debug.scopes.function, |site| self.scope(site.scope))
    }

    fn call_around(&self, location: Location) -> Option<Location> {
        self.module.debug.site(location).map(|site| site.inlined_at).filter(|&call| call != 0)
    }

    /// The `DebugInlinedAt` of a call. Chains of calls can be very long, so this does not recurse.
    fn inlined_at(&mut self, call: Option<Location>) -> Option<Word> {
        let new_calls: Vec<Location> = std::iter::successors(call, |&call| self.call_around(call))
            .take_while(|call| !self.debug.scopes.calls.contains_key(call))
            .collect();
        for call in new_calls.into_iter().rev() {
            let [_, line, _] = self.place(call);
            let mut operands = vec![line, self.scope_at(call)];
            operands.extend(self.call_around(call).map(|outer| self.debug.scopes.calls[&outer]));
            let id = self.debug_declaration(DebugOp::DebugInlinedAt, &operands);
            self.debug.scopes.calls.insert(call, id);
        }
        call.map(|call| self.debug.scopes.calls[&call])
    }

    pub(super) fn scope(&mut self, handle: ScopeId) -> Word {
        if let Some(&id) = self.debug.scopes.described.get(&handle) {
            return id;
        }
        let scope = &self.module.debug.scopes[handle];
        let id = match &scope.kind {
            ScopeKind::Function { name, signature } => self.debug_function(name, signature, scope.location),
            ScopeKind::Block(parent) => {
                let (parent, [source, line, column]) = (self.scope(*parent), self.place(scope.location));
                self.debug_declaration(DebugOp::DebugLexicalBlock, &[source, line, column, parent])
            }
        };
        self.debug.scopes.described.insert(handle, id);
        id
    }

    fn debug_function(&mut self, name: &str, signature: &[Type], location: Location) -> Word {
        let (flags, unit) = (self.uint(FLAG_PUBLIC), self.debug.entities.unit);
        let types: Vec<Word> = [flags].into_iter().chain(signature.iter().map(|&ty| self.debug_type(ty))).collect();
        let ty = self.debug_declaration(DebugOp::DebugTypeFunction, &types);
        let (name, [source, line, column]) = (self.debug_string(name), self.place(location));
        self.debug_declaration(DebugOp::DebugFunction, &[name, ty, source, line, column, unit, name, flags, line])
    }
}
