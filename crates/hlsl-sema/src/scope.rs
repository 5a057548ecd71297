//! Scopes, and the things that names stand for.

use std::sync::Arc;

use hlsl_syntax::{ChunkKey, Loc};
use smol_str::{SmolStr, format_smolstr};

use crate::{
    decl::{DeclId, Function, Global, Modifiers, StructDef},
    fingerprint::fingerprint,
    hir::{LocalId, Value},
    templates::Template,
    types::Type,
};

/// What a name stands for.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Entity {
    Local(LocalId),
    Global(Arc<Global>),
    /// An enumerator or a template's value parameter.
    Constant(Type, Value),
    /// A struct, an enum or a typedef, with the modifiers that the typedef adds.
    Type(Type, Modifiers),
    Namespace(Scope),
    /// A struct, alias or variable template.
    Template(Arc<Template>),
    /// A specialisation of a struct or variable template.
    Specialization(Arc<Template>),
    Callable(Callable),
    /// A definition of a template's member outside its struct; or a member template, under its struct template's id.
    MemberDefinition(Arc<Template>),
    /// `using namespace`, recorded under the name `using`.
    UsingNamespace(Scope),
}

impl Entity {
    /// Whether it is a type, or a template other than a function's.
    pub fn is_type(&self) -> bool {
        matches!(self, Entity::Type(..) | Entity::Template(_))
    }
}

/// One of a name's overloads.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Callable {
    Function(Arc<Function>),
    Template(Arc<Template>),
}

/// A declared name outside a function.
#[derive(Clone, Debug)]
pub struct Symbol {
    /// The name, without qualification.
    pub name: SmolStr,
    /// The namespace, struct or enum that holds it; the default id for the global namespace.
    pub owner: DeclId,
    /// What it stands for.
    pub entity: Entity,
    /// Where it is declared.
    pub loc: Loc,
}

/// Where the statements of a function are.
#[derive(Clone, Copy, Debug)]
pub(crate) enum BodySource {
    /// In a chunk of their own.
    Cut(ChunkKey),
    /// Inside the body of the function around it.
    Inline,
}

/// A chain of nested scopes. The default is the global namespace.
#[derive(Clone, Debug, Default)]
pub struct Scope(Option<Arc<Level>>);

#[derive(Debug)]
struct Level {
    parent: Scope,
    kind: ScopeKind,
    id: DeclId,
    owner: DeclId,
    prefix: SmolStr,
    is_generic: bool,
}

#[derive(Debug)]
pub(crate) enum ScopeKind {
    Namespace,
    Struct(Arc<StructDef>),
    /// A template's arguments, or what a local struct sees of the function around it.
    Bindings(Vec<(SmolStr, Entity)>),
}

impl Scope {
    pub(crate) fn namespace(&self, name: &str) -> Scope {
        self.named(ScopeKind::Namespace, self.member_id(name), name)
    }

    pub(crate) fn structure(&self, def: &Arc<StructDef>) -> Scope {
        self.named(ScopeKind::Struct(def.clone()), def.id, &def.name)
    }

    fn named(&self, kind: ScopeKind, id: DeclId, name: &str) -> Scope {
        let prefix = format_smolstr!("{}{name}::", self.prefix());
        Scope(Some(Arc::new(Level {
            parent: self.clone(),
            kind,
            id,
            owner: id,
            prefix,
            is_generic: self.is_generic(),
        })))
    }

    /// Adds names that belong to no namespace. `id` tells this set of them from any other.
    pub(crate) fn with_bindings(&self, bindings: Vec<(SmolStr, Entity)>, id: DeclId, is_generic: bool) -> Scope {
        Scope(Some(Arc::new(Level {
            parent: self.clone(),
            kind: ScopeKind::Bindings(bindings),
            id,
            owner: self.owner(),
            prefix: self.prefix(),
            is_generic: is_generic || self.is_generic(),
        })))
    }

    /// Differs between instances of one template, which [`Scope::owner`] does not.
    pub(crate) fn id(&self) -> DeclId {
        self.0.as_ref().map_or(DeclId::default(), |level| level.id)
    }

    /// The innermost namespace or struct.
    pub fn owner(&self) -> DeclId {
        self.0.as_ref().map_or(DeclId::default(), |level| level.owner)
    }

    /// The id of a type, variable or namespace of this name, the same for every redeclaration.
    pub(crate) fn member_id(&self, name: &str) -> DeclId {
        DeclId(fingerprint((self.id(), name)))
    }

    pub(crate) fn prefix(&self) -> SmolStr {
        self.0.as_ref().map(|level| level.prefix.clone()).unwrap_or_default()
    }

    /// Whether it lies within an instance of a template, whose functions are checked only if called.
    pub(crate) fn is_generic(&self) -> bool {
        self.0.as_ref().is_some_and(|level| level.is_generic)
    }

    pub(crate) fn is_in_local_struct(&self) -> bool {
        self.levels().any(|(_, kind)| matches!(kind, ScopeKind::Struct(def) if def.is_local))
    }

    /// Each level's owner and kind from the inside out, ending with the global namespace.
    pub(crate) fn levels(&self) -> impl Iterator<Item = (DeclId, &ScopeKind)> {
        static GLOBAL: ScopeKind = ScopeKind::Namespace;
        let nested = std::iter::successors(self.0.as_deref(), |level| level.parent.0.as_deref());
        nested.map(|level| (level.owner, &level.kind)).chain([(DeclId::default(), &GLOBAL)])
    }

    pub(crate) fn nearest_namespace(&self) -> DeclId {
        self.levels().find(|(_, kind)| matches!(kind, ScopeKind::Namespace)).map(|(owner, _)| owner).unwrap_or_default()
    }

    /// The struct whose members are being declared here.
    pub(crate) fn enclosing_struct(&self) -> Option<&Arc<StructDef>> {
        match self.levels().find(|(_, kind)| !matches!(kind, ScopeKind::Bindings(_)))?.1 {
            ScopeKind::Struct(def) => Some(def),
            _ => None,
        }
    }
}
