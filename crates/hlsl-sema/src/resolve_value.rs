//! From a name in an expression to the variable, constant, field or overloads that it means.

use std::sync::Arc;

use hlsl_syntax::ast;
use smallvec::SmallVec;

use crate::{
    checker::Checker,
    decl::{DeclId, FieldPath, Function, Global, ParamMode, StructDef},
    fingerprint::name_key,
    hir::{LocalId, Value},
    intrinsics::Namespace,
    lookup::{Entities, Found, Qualifier},
    scope::{Callable, Entity, ScopeKind},
    templates::TemplateKind,
    types::{TemplateArg, Type},
};

/// What a name in an expression stands for.
#[derive(Debug)]
pub(crate) enum Resolved {
    Local(LocalId),
    Global(Arc<Global>),
    Constant(Type, Value),
    /// From the struct that was searched, or from `this`.
    Field(FieldPath),
    Functions(SmallVec<Callable, 4>),
    Type(Type),
    /// Not reported: it may be built in.
    NotFound(Namespace),
    /// Reported.
    Error,
}

impl Checker<'_> {
    pub(crate) fn resolve_value(&mut self, path: ast::Path<'_>) -> Resolved {
        if let Some(&Entity::Local(local)) = path.simple().and_then(|name| self.frame.locals.get(name.text())) {
            return Resolved::Local(local);
        }
        let Some((qualifier, segment)) = self.split_path(path) else { return Resolved::Error };
        self.resolve_in(&qualifier, segment)
    }

    pub(crate) fn resolve_in(&mut self, qualifier: &Qualifier, segment: ast::Segment<'_>) -> Resolved {
        let (name, offset) = (segment.name.text(), segment.name.offset());
        match self.search_in(qualifier, name) {
            Found::Nothing(_) if self.report_missing_member(qualifier, segment.name) => Resolved::Error,
            Found::Nothing(namespace) => Resolved::NotFound(namespace),
            Found::Field(def, path) => {
                let receiver = self.frame.function.as_ref().and_then(|function| function.receiver.as_ref());
                let Some(mut from_this) = receiver.and_then(|receiver| receiver.path_to_base(&def)) else {
                    self.error(offset, format!("invalid use of member '{name}' without an object"));
                    return Resolved::Error;
                };
                from_this.extend(path);
                Resolved::Field(from_this)
            }
            Found::Entities(entities) => match entities.last() {
                Some(Entity::Template(template)) if template.kind == TemplateKind::Variable => {
                    match self.template_args(segment.args).and_then(|args| self.instantiate(template, args, offset)) {
                        Some(entity) => value_of(SmallVec::from([entity])),
                        None => Resolved::Error,
                    }
                }
                Some(Entity::Template(_)) => Resolved::Type(self.named_type(qualifier, segment, "type name").0),
                Some(Entity::Namespace(_)) => {
                    self.error(offset, format!("unexpected namespace name '{name}': expected an expression"));
                    Resolved::Error
                }
                _ => value_of(entities),
            },
        }
    }

    /// Looks `name` up among the members of a struct and of its bases.
    pub(crate) fn lookup_member(&mut self, def: &Arc<StructDef>, name: &str) -> Resolved {
        if let Some(path) = def.own_field(name) {
            return Resolved::Field(path);
        }
        let def = self.with_members(def);
        match self.search_struct(&def, name) {
            Some(Found::Field(_, path)) => Resolved::Field(path),
            Some(Found::Entities(entities)) => value_of(entities),
            _ => Resolved::NotFound(Namespace::Global),
        }
    }

    /// Among many overloads, the one whose parameters are exactly `args`, found without visiting the others.
    pub(crate) fn exact_overload<'t>(&self, name: &str, args: impl Iterator<Item = &'t Type>) -> Option<Arc<Function>> {
        let overloads = self.env.many_overloads(name).filter(|_| self.frame.locals.get(name).is_none())?;
        if crate::intrinsics::lookup(Namespace::Global, name).is_some() {
            return None;
        }
        let mut namespaces = self.frame.scope.levels().take_while(|(_, kind)| matches!(kind, ScopeKind::Namespace));
        let (owner, _) = namespaces.find(|(owner, _)| *owner == overloads.symbol.owner)?;
        overloads.function(DeclId::of_function(owner, name, args.map(|ty| (ty, ParamMode::In)), &[], false)).cloned()
    }

    /// Adds the functions called `name` from the namespaces of the arguments' types.
    pub(crate) fn argument_dependent(&self, name: &str, args: &[Type], callables: &mut SmallVec<Callable, 4>) {
        if !self.symbol_keys.may_hold(name_key(name)) {
            return;
        }
        let mut namespaces = associated_namespaces(args);
        // Vectors, matrices and resources are templates of the global namespace in DXC.
        let is_global = |ty: &Type| matches!(ty.innermost(), Type::Vector(..) | Type::Matrix(..) | Type::Object(_));
        if self.frame.scope.is_generic() && args.iter().any(is_global) {
            namespaces.push(DeclId::default());
        }
        for namespace in namespaces {
            // Ordinary lookup has seen the global namespace, except for what follows a template.
            for (entity, _, is_late) in self.declarations(namespace, name) {
                match entity {
                    Entity::Callable(callable) if is_late || namespace != DeclId::default() => {
                        add_overload(callables, callable.clone());
                    }
                    _ => {}
                }
            }
        }
    }
}

/// The namespaces of these structs and enums, of their bases, and of their template arguments.
fn associated_namespaces(types: &[Type]) -> SmallVec<DeclId, 4> {
    let (mut namespaces, mut seen) = (SmallVec::new(), SmallVec::<DeclId, 8>::new());
    let mut pending: SmallVec<&Type, 8> = types.iter().collect();
    while let Some(ty) = pending.pop() {
        let namespace = match ty.innermost() {
            Type::Struct(def) if !seen.contains(&def.id) => {
                seen.push(def.id);
                pending.extend(def.fields.iter().take_while(|field| field.is_base).map(|base| &base.var.ty));
                pending.extend(def.template_args().iter().filter_map(TemplateArg::as_type));
                def.enclosing.nearest_namespace()
            }
            Type::Enum(def) => def.enclosing.nearest_namespace(),
            _ => continue,
        };
        if !namespaces.contains(&namespace) {
            namespaces.push(namespace);
        }
    }
    namespaces
}

fn add_overload(callables: &mut SmallVec<Callable, 4>, callable: Callable) {
    let id = |callable: &Callable| match callable {
        Callable::Function(function) => function.id,
        Callable::Template(template) => template.id,
    };
    if callables.iter().all(|other| id(other) != id(&callable)) {
        callables.push(callable);
    }
}

fn value_of(entities: Entities) -> Resolved {
    let mut callables: SmallVec<Callable, 4> = SmallVec::new();
    let mut redeclared: SmallVec<DeclId, 4> = SmallVec::new();
    for entity in entities {
        match entity {
            Entity::Callable(Callable::Function(function)) if redeclared.contains(&function.id) => {}
            Entity::Callable(callable) => {
                if let Callable::Function(function) = &callable {
                    redeclared.extend(function.is_redeclaration.then_some(function.id));
                }
                callables.push(callable);
            }
            _ if !callables.is_empty() => {}
            Entity::Local(local) => return Resolved::Local(local),
            Entity::Global(global) => return Resolved::Global(global),
            Entity::Constant(ty, value) => return Resolved::Constant(ty, value),
            Entity::Type(ty, _) => return Resolved::Type(ty),
            _ => {}
        }
    }
    callables.reverse();
    if callables.is_empty() { Resolved::NotFound(Namespace::Global) } else { Resolved::Functions(callables) }
}
