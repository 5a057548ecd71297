//! The result of checking a unit.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Diagnostic,
    decl::{BufferBlock, DeclId, Function, Global, StructDef},
    env::SymbolTable,
    hir::{Definition, Fragment},
    mention::Mention,
    scope::Symbol,
};

/// A checked unit. It may be lowered if [`Program::has_errors`] is false: then no type or expression is
/// `Error`, and no expression that is reachable from a root has a literal type.
#[derive(Debug, Default)]
pub struct Program {
    /// The variables and buffers outside functions, in source order. A buffer comes before the
    /// resources and statics between its braces.
    pub globals: Vec<GlobalItem>,
    /// The functions that have a body, in source order, followed by the instances of templates in use.
    pub definitions: Vec<Arc<Definition>>,
    /// The functions declared without a body, in source order.
    pub prototypes: Vec<Arc<Function>>,
    /// Errors and warnings, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// What names stand for, one list for each chunk or instance. At one place, the first is the name's own.
    pub mentions: Vec<Arc<[Mention]>>,
    pub(crate) table: SymbolTable,
    pub(crate) namespaces: FxHashSet<DeclId>,
    pub(crate) definition_of: FxHashMap<DeclId, u32>,
    pub(crate) blocks: FxHashMap<DeclId, Arc<BufferBlock>>,
    pub(crate) initializers: FxHashMap<DeclId, Arc<Fragment>>,
    pub(crate) completed: FxHashMap<DeclId, Arc<StructDef>>,
}

/// An entry of [`Program::globals`].
#[derive(Clone, Debug)]
pub enum GlobalItem {
    /// Any variable that is not in a buffer.
    Variable(Arc<Global>),
    /// A `cbuffer` or `tbuffer`.
    Block(Arc<BufferBlock>),
}

impl Program {
    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Every name declared outside a function, in no particular order.
    pub fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.table.symbols()
    }

    /// The body of a function, unless it was only declared.
    pub fn definition(&self, function: DeclId) -> Option<&Arc<Definition>> {
        self.definition_of.get(&function).map(|&index| &self.definitions[index as usize])
    }

    /// The functions with a body that an entry point of this name could mean, `a::b` included.
    pub fn functions_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Arc<Definition>> {
        self.definitions.iter().filter(move |definition| {
            let function = &definition.function;
            let prefix = name.strip_suffix(function.name().as_str());
            function.receiver.is_none() && prefix.is_some_and(|prefix| prefix.is_empty() || prefix == function.prefix)
        })
    }

    /// The buffer that [`crate::decl::Storage::BufferMember`] names.
    pub fn block(&self, id: DeclId) -> Option<&Arc<BufferBlock>> {
        self.blocks.get(&id)
    }

    /// The initialiser of a variable in [`Program::globals`], if it has one that [`Global::value`] does not give.
    pub fn initializer(&self, global: DeclId) -> Option<&Arc<Fragment>> {
        self.initializers.get(&global)
    }

    /// The full definition of a struct that may have been named before it was complete.
    pub fn complete<'a>(&'a self, def: &'a Arc<StructDef>) -> &'a Arc<StructDef> {
        if def.is_complete { def } else { self.completed.get(&def.id).unwrap_or(def) }
    }
}
