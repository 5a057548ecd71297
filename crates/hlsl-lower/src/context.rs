//! The state that every part of lowering shares.

use std::{collections::VecDeque, rc::Rc, sync::Arc};

use hlsl_sema::{
    Diagnostic, Program,
    decl::DeclId,
    hir::{Body, Definition},
    types::Type,
};
use hlsl_syntax::Loc;
use hlslc_ir::{self as ir, Builder, Flags, Func, Value};
use rustc_hash::FxHashMap;

use crate::{
    Output, bit_fields::Slot, debug::Scopes, function::Frame, inline_spirv::InlineSpirv, interface::Interface,
    limits::MAX_EXPANSION, options::Options, statics::Statics, usage::Usage,
};

/// Proof that an error is among the diagnostics.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reported(());

/// The result of anything that can meet an error in the program.
pub(crate) type Lowered<T> = Result<T, Reported>;

/// An IR value with the HLSL type that it stands for.
#[derive(Clone, Debug)]
pub(crate) struct Typed {
    pub value: Value,
    pub ty: Type,
}

impl Typed {
    pub fn new(value: Value, ty: &Type) -> Typed {
        Typed { value, ty: ty.clone() }
    }
}

/// A module under construction. Each file of the crate adds the methods for its own concept.
pub(crate) struct Context<'a> {
    pub program: &'a Program,
    pub options: &'a Options,
    /// The module, and the point at which code is added to it.
    pub b: Builder,
    pub interface: Interface,
    /// The body being lowered.
    pub frame: Frame<'a>,
    pub diagnostics: Vec<Diagnostic>,
    /// What each [`ir::Location`] stands for.
    locations: Vec<Loc>,
    pub struct_types: FxHashMap<DeclId, ir::Type>,
    pub struct_slots: FxHashMap<DeclId, Rc<[Slot]>>,
    pub object_types: FxHashMap<Type, ir::Type>,
    /// Whether two aggregates differ only in layout.
    pub logical_matches: FxHashMap<(ir::Type, ir::Type), bool>,
    pub functions: FxHashMap<DeclId, Func>,
    /// The functions that were called and are not lowered yet. They wait here so that long call chains need no stack.
    pub pending: VecDeque<(Func, &'a Arc<Definition>)>,
    pub usages: FxHashMap<DeclId, Rc<Usage>>,
    pub statics: Statics<'a>,
    pub inline_spirv: InlineSpirv,
    /// Whether a load from a structured or byte-address buffer gives a status.
    pub has_buffer_status: bool,
    pub debug: Scopes,
    /// How deep lowering has recursed, through expressions, statements and bodies lowered in place.
    pub depth: u32,
    /// How much of [`MAX_EXPANSION`] is spent.
    expansion: u64,
}

impl<'a> Context<'a> {
    pub fn new(program: &'a Program, options: &'a Options) -> Context<'a> {
        Context {
            program,
            options,
            b: Builder::new(ir::Module::default()),
            interface: Interface::default(),
            frame: Frame::default(),
            diagnostics: Vec::new(),
            locations: vec![Loc::default()],
            struct_types: FxHashMap::default(),
            struct_slots: FxHashMap::default(),
            object_types: FxHashMap::default(),
            logical_matches: FxHashMap::default(),
            functions: FxHashMap::default(),
            pending: VecDeque::new(),
            usages: FxHashMap::default(),
            statics: Statics::default(),
            inline_spirv: InlineSpirv::default(),
            has_buffer_status: false,
            debug: Scopes::default(),
            depth: 0,
            expansion: 0,
        }
    }

    pub fn into_output(self) -> Output {
        let failed = self.diagnostics.iter().any(Diagnostic::is_error);
        Output {
            module: (!failed).then(|| self.b.finish()),
            interface: self.interface.description,
            locations: self.locations,
            diagnostics: self.diagnostics,
        }
    }

    /// The nodes of the body being lowered.
    pub fn body(&self) -> &'a Body {
        self.frame.body.expect("an expression belongs to a body")
    }

    /// The IR's name for a position.
    pub fn location(&mut self, loc: Loc) -> ir::Location {
        if self.locations.last() != Some(&loc) {
            self.locations.push(loc);
        }
        self.locations.len() as u32 - 1
    }

    /// Attributes the code that follows, and errors in it, to `loc`. Gives the previous value of `b.location`.
    pub fn locate(&mut self, loc: Loc) -> ir::Location {
        let source = self.location(loc);
        let location = self.in_scope(source);
        std::mem::replace(&mut self.b.location, location)
    }

    /// The position of the code being lowered.
    pub fn loc(&self) -> Option<Loc> {
        (self.b.location != 0).then(|| self.locations[self.b.debug.source(self.b.location) as usize])
    }

    /// Reports an error in the code being lowered.
    pub fn error(&mut self, message: impl Into<String>) -> Reported {
        self.error_at(self.loc(), message)
    }

    pub fn error_at(&mut self, loc: impl Into<Option<Loc>>, message: impl Into<String>) -> Reported {
        self.report(Diagnostic::error(loc, message))
    }

    /// Reports an error, unless it has just been reported.
    pub fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        if self.diagnostics.last() != Some(&diagnostic) {
            self.diagnostics.push(diagnostic);
        }
        Reported(())
    }

    /// Accounts for code that is about to be made and is not in the source.
    pub fn expand(&mut self, amount: u64) -> Lowered<()> {
        self.expansion = self.expansion.saturating_add(amount);
        if self.expansion > MAX_EXPANSION {
            return Err(
                self.error(format!("calls and copies of aggregates expand to more than {MAX_EXPANSION} operations"))
            );
        }
        Ok(())
    }

    /// Runs `emit` with `flags` on every instruction that it adds.
    pub fn with_flags<T>(&mut self, flags: Flags, emit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.b.flags;
        self.b.flags |= flags;
        let result = emit(self);
        self.b.flags = outer;
        result
    }

    /// Runs one of two pieces of code, each of which gives a value of the same type or nothing.
    pub fn if_else(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Lowered<Option<Value>>,
        otherwise: impl FnOnce(&mut Self) -> Lowered<Option<Value>>,
    ) -> Lowered<Option<Value>> {
        if let Some(bits) = self.b.as_constant(condition) {
            return if bits != 0 { then(self) } else { otherwise(self) };
        }
        let branch = self.b.begin_if(condition, Flags::empty());
        let first = then(self)?;
        self.b.exit(branch, first.as_slice());
        self.b.begin_else(branch);
        let second = otherwise(self)?;
        self.b.exit(branch, second.as_slice());
        self.b.end(branch);
        Ok(first.map(|value| self.b.result(branch, self.b.ty(value))))
    }
}
