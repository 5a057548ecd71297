//! Finding what a name stands for.

use std::sync::Arc;

use hlsl_syntax::{
    Loc,
    ast::{self, Segment},
};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    builtin_types,
    checker::Checker,
    decl::{DeclId, FieldPath, StructDef},
    env::Visible,
    fingerprint::{OPERATOR, USING, name_key},
    intrinsics::Namespace,
    scope::{Entity, Scope, ScopeKind, Symbol},
    templates::{Effect, Template},
    types::Type,
};

/// What one scope has under a name, latest first.
pub(crate) type Entities = SmallVec<Entity, 2>;

pub(crate) enum Found {
    Entities(Entities),
    /// A field, with the struct that the path starts from.
    Field(Arc<StructDef>, FieldPath),
    Nothing(Namespace),
}

impl Found {
    fn entities(self) -> Entities {
        if let Found::Entities(entities) = self { entities } else { Entities::new() }
    }

    /// The struct, alias or variable template, if that is what was found.
    pub(crate) fn template(self) -> Option<Arc<Template>> {
        if let Entity::Template(template) = self.entities().pop()? { Some(template) } else { None }
    }
}

/// What stands before the last `::` of a path.
pub(crate) enum Qualifier {
    Unqualified,
    Namespace(Scope),
    Struct(Arc<StructDef>),
    Enum(DeclId),
}

/// The namespace of the built-in Vulkan names, which a program may add to.
const VK: &str = "vk";

/// A name with its key and its symbols in the environment, which are found once for all the scopes that are searched.
#[derive(Clone, Copy)]
struct Sought<'s, 'n> {
    name: &'n str,
    key: u64,
    outer: Option<&'s Visible>,
}

fn member_key(owner: DeclId, name: &str, key: u64) -> u64 {
    // Both are strong hashes already. Operators share one key, so they need their own.
    owner.0 ^ if key == OPERATOR { xxh3_64(name.as_bytes()) } else { key }
}

fn found(entities: Entities) -> Option<Found> {
    (!entities.is_empty()).then_some(Found::Entities(entities))
}

impl Checker<'_> {
    /// Gives `name` a meaning in a namespace, struct or enum.
    pub(crate) fn add_symbol(&mut self, owner: DeclId, name: &str, entity: Entity, loc: Loc) {
        // Each chunk that looks into an instance declares its members afresh. None could do so for a local type.
        if !self.frame.scope.is_generic() || self.frame.function.is_some() || self.frame.scope.is_in_local_struct() {
            self.out.symbols.push(Symbol { name: name.into(), owner, entity: entity.clone(), loc });
        }
        let name_key = name_key(name);
        self.apply(Effect::Declare { member_key: member_key(owner, name, name_key), name_key, entity, loc });
    }

    #[inline]
    fn sought<'n>(&self, name: &'n str, key: u64) -> Sought<'_, 'n> {
        Sought { name, key, outer: self.symbol_keys.may_hold(key).then(|| self.env.visible(key)).flatten() }
    }

    /// The declarations of `name` directly in `owner`, latest first, each with whether it follows the current template.
    pub(crate) fn declarations(&self, owner: DeclId, name: &str) -> impl Iterator<Item = (&Entity, Loc, bool)> {
        self.declarations_of(owner, self.sought(name, name_key(name)))
    }

    #[inline]
    fn declarations_of<'s>(
        &'s self,
        owner: DeclId,
        Sought { name, key, outer }: Sought<'s, '_>,
    ) -> impl Iterator<Item = (&'s Entity, Loc, bool)> {
        let own = self.declared.get(&member_key(owner, name, key));
        let own = own.map_or(&[][..], |own| own).iter().rev().map(|(entity, loc)| (entity, *loc, false));
        let source = &self.frame.source;
        let mut outer = outer.map(|visible| visible.owned_by(owner, source.horizon.as_ref()));
        let outer = std::iter::from_fn(move || outer.as_mut()?.next()).filter(move |(symbol, _)| symbol.name == name);
        own.chain(
            outer.map(|(symbol, is_late)| (&symbol.entity, symbol.loc, is_late && symbol.loc.chunk != source.key)),
        )
    }

    pub(crate) fn entities(&self, owner: DeclId, name: &str) -> Entities {
        let (mut entities, key) = (Entities::new(), name_key(name));
        if self.symbol_keys.may_hold(key) {
            self.search_namespace(owner, self.sought(name, key), true, &mut entities);
        }
        entities
    }

    /// Adds what `name` means in a namespace itself.
    fn search_namespace(&self, namespace: DeclId, name: Sought<'_, '_>, with_late: bool, entities: &mut Entities) {
        self.declarations_of(namespace, name).for_each(|(entity, _, is_late)| {
            if with_late || !is_late {
                entities.push(entity.clone());
            }
        });
    }

    /// Adds the namespaces that `namespace` uses, and those that they use, if they are not listed yet.
    fn add_used_namespaces<'s>(&'s self, namespace: DeclId, used: &mut SmallVec<&'s Scope, 4>) {
        let (mut user, mut next) = (self.has_using.then_some(namespace), used.len());
        while let Some(owner) = user {
            for (entity, ..) in self.declarations_of(owner, self.sought("using", USING)) {
                if let Entity::UsingNamespace(scope) = entity
                    && used.iter().all(|listed| listed.id() != scope.id())
                {
                    used.push(scope);
                }
            }
            user = used.get(next).map(|scope| scope.id());
            next += 1;
        }
    }

    /// Looks up `namespace::name`. The namespaces that it uses count only if it has no such name itself.
    fn search_qualified(&self, namespace: DeclId, name: &str, with_late: bool) -> Option<Found> {
        let (mut entities, name) = (Entities::new(), self.sought(name, name_key(name)));
        self.search_namespace(namespace, name, with_late, &mut entities);
        if entities.is_empty() {
            let mut used = SmallVec::new();
            self.add_used_namespaces(namespace, &mut used);
            used.iter().for_each(|scope| self.search_namespace(scope.id(), name, with_late, &mut entities));
        }
        found(entities)
    }

    /// Searches a struct without its bases.
    fn search_members(&self, def: &Arc<StructDef>, name: &str) -> Option<Found> {
        if let Some(path) = def.own_field(name) {
            return Some(Found::Field(def.clone(), path));
        }
        if def.name == name && def.instance.is_none() {
            return found(SmallVec::from([Entity::Type(Type::Struct(def.clone()), Default::default())]));
        }
        found(self.entities(def.id, name))
    }

    pub(crate) fn search_struct(&self, def: &Arc<StructDef>, name: &str) -> Option<Found> {
        self.search_members(def, name).or_else(|| {
            def.bases().find_map(|(index, base)| match self.search_struct(base, name)? {
                Found::Field(_, mut path) => {
                    path.insert(0, index);
                    Some(Found::Field(def.clone(), path))
                }
                other => Some(other),
            })
        })
    }

    /// Looks `name` up from the innermost block outwards.
    pub(crate) fn search(&self, name: &str) -> Found {
        let key = name_key(name);
        if let Some(entity) = self.frame.locals.by_key(key) {
            return Found::Entities(SmallVec::from([entity.clone()]));
        }
        let symbol = self.symbol_keys.may_hold(key).then(|| self.sought(name, key));
        // A template sees what was declared before it. Later declarations, and the members of a base that depends on
        // its arguments, are the last resort.
        let found = self.search_scopes(name, symbol, false).next();
        found
            .or_else(|| self.frame.scope.is_generic().then(|| self.search_scopes(name, symbol, true).next())?)
            .unwrap_or_else(|| {
                let is_built_in_vk = || {
                    crate::intrinsics::lookup(Namespace::Vk, name).is_some()
                        || crate::intrinsics::constant(Namespace::Vk, name).is_some()
                        || builtin_types::lookup(Namespace::Vk, name, self.options).is_some()
                };
                Found::Nothing(if self.sees_vk() && is_built_in_vk() { Namespace::Vk } else { Namespace::Global })
            })
    }

    /// What each scope around the current code has under `name`, from the inside out.
    #[inline]
    fn search_scopes(
        &self,
        name: &str,
        symbol: Option<Sought<'_, '_>>,
        with_late: bool,
    ) -> impl Iterator<Item = Found> {
        let is_intrinsic = move || crate::intrinsics::lookup(Namespace::Global, name).is_some();
        let mut used = SmallVec::new();
        for scope in symbol.map(|_| self.local_usings()).into_iter().flatten() {
            used.push(scope);
            self.add_used_namespaces(scope.id(), &mut used);
        }
        self.frame.scope.levels().filter_map(move |(owner, kind)| match kind {
            ScopeKind::Bindings(bindings) => found(
                bindings.iter().rev().find(|binding| binding.0 == name).map(|b| b.1.clone()).into_iter().collect(),
            ),
            ScopeKind::Struct(def) if def.has_dependent_base && (!with_late || is_intrinsic()) => {
                self.search_members(def, name)
            }
            ScopeKind::Struct(def) => self.search_struct(def, name),
            ScopeKind::Namespace => {
                let (name, mut entities) = (symbol?, Entities::new());
                self.search_namespace(owner, name, with_late, &mut entities);
                self.add_used_namespaces(owner, &mut used);
                // As in C++, a used namespace joins the innermost one that holds both it and the directive.
                for scope in used.iter().filter(|scope| scope.levels().any(|(outer, _)| outer == owner)) {
                    self.search_namespace(scope.id(), name, with_late, &mut entities);
                }
                found(entities)
            }
        })
    }

    /// The innermost entity of this name that is `wanted`, whatever hides it.
    fn search_hidden(&self, name: &str, wanted: fn(&Entity) -> bool) -> Option<Entity> {
        let local = self.frame.locals.all_named(name).find(|entity| wanted(entity)).cloned();
        local.or_else(|| {
            let symbol = Some(self.sought(name, name_key(name)));
            let passes = 1 + usize::from(self.frame.scope.is_generic());
            let mut found =
                [false, true].into_iter().take(passes).flat_map(|late| self.search_scopes(name, symbol, late));
            found.find_map(|found| found.entities().into_iter().find(wanted))
        })
    }

    /// The innermost type of this name, whether or not something hides it, as in `Mode Mode = Mode::Off`.
    pub(crate) fn visible_type(&self, name: &str) -> Option<Entity> {
        self.search_hidden(name, Entity::is_type)
    }

    fn local_usings(&self) -> impl Iterator<Item = &Scope> {
        let locals = self.frame.locals.by_key(USING).into_iter().flat_map(|_| self.frame.locals.iter());
        locals.filter_map(|local| if let Entity::UsingNamespace(used) = &local.entity { Some(used) } else { None })
    }

    /// Whether the built-in names of `vk` need no qualifier here.
    fn sees_vk(&self) -> bool {
        if !self.has_using && self.frame.locals.by_key(USING).is_none() {
            return self.frame.scope.prefix().starts_with("vk::");
        }
        let is_vk = |id: DeclId| id != DeclId::default() && id == Scope::default().member_id(VK);
        let uses_vk = |owner| {
            let mut usings = self.declarations(owner, "using");
            usings.any(|(entity, ..)| matches!(entity, Entity::UsingNamespace(used) if is_vk(used.id())))
        };
        self.local_usings().map(Scope::id).any(is_vk)
            || self.frame.scope.levels().any(|(owner, _)| is_vk(owner) || uses_vk(owner))
    }

    pub(crate) fn search_in(&self, qualifier: &Qualifier, name: &str) -> Found {
        let nothing = Found::Nothing(Namespace::Global);
        match qualifier {
            Qualifier::Unqualified => self.search(name),
            Qualifier::Struct(def) => self.search_struct(def, name).unwrap_or(nothing),
            Qualifier::Enum(id) => found(self.entities(*id, name)).unwrap_or(nothing),
            Qualifier::Namespace(scope) => {
                let found = [false, true].into_iter().find_map(|late| self.search_qualified(scope.id(), name, late));
                found.unwrap_or(if scope.prefix() == "vk::" { Found::Nothing(Namespace::Vk) } else { nothing })
            }
        }
    }

    /// The scope that `name` opens, without instantiating anything.
    pub(crate) fn plain_qualifier(&self, outer: &Qualifier, name: &str) -> Option<Qualifier> {
        // As in C++, no variable or function hides a name that stands before `::`.
        let is_scope = |entity: &Entity| entity.is_type() || matches!(entity, Entity::Namespace(_));
        let entity = match outer {
            Qualifier::Unqualified => self.search_hidden(name, is_scope),
            _ => self.search_in(outer, name).entities().into_iter().find(is_scope),
        };
        match entity {
            Some(Entity::Namespace(scope)) => Some(Qualifier::Namespace(scope)),
            Some(Entity::Type(Type::Struct(def), _)) => Some(Qualifier::Struct(def)),
            Some(Entity::Type(Type::Enum(def), _)) => Some(Qualifier::Enum(def.id)),
            Some(_) => None,
            None => (name == VK).then(|| Qualifier::Namespace(Scope::default().namespace(VK))),
        }
    }

    /// Steps into the namespace, struct or enum that a segment names.
    pub(crate) fn qualify(&mut self, outer: &Qualifier, segment: Segment<'_>) -> Option<Qualifier> {
        if let Some(namespace @ Qualifier::Namespace(_)) = self.plain_qualifier(outer, segment.name.text()) {
            return Some(namespace);
        }
        let ty = self.named_type(outer, segment, "identifier").0;
        self.type_as_qualifier(ty, segment.name.offset())
    }

    fn type_as_qualifier(&mut self, ty: Type, offset: u32) -> Option<Qualifier> {
        match ty {
            Type::Struct(def) => Some(Qualifier::Struct(self.with_members(&def))),
            Type::Enum(def) => {
                self.declare_instance_around(&def.enclosing);
                Some(Qualifier::Enum(def.id))
            }
            Type::Error => None,
            ty => {
                self.error(offset, format!("'{ty}' cannot be used before '::': it has no members"));
                None
            }
        }
    }

    /// Resolves all but the last segment of a path. `None` has been reported.
    pub(crate) fn split_path<'t>(&mut self, path: ast::Path<'t>) -> Option<(Qualifier, Segment<'t>)> {
        if let Some(name) = path.simple() {
            return Some((Qualifier::Unqualified, Segment { name, args: None }));
        }
        let mut qualifier = match path.decltype() {
            Some(decltype) => {
                let ty = self.declared_type(decltype).0;
                self.type_as_qualifier(ty, decltype.offset())?
            }
            None if path.is_global() => Qualifier::Namespace(Scope::default()),
            None => Qualifier::Unqualified,
        };
        let mut segments = path.segments();
        let mut last = segments.next()?;
        for segment in segments {
            self.require_template_keyword(path, last, segment);
            qualifier = self.qualify(&qualifier, std::mem::replace(&mut last, segment))?;
        }
        Some((qualifier, last))
    }

    /// Resolves the `a::b::` before a declared name. `None` has been reported.
    pub(crate) fn whole_qualifier(&mut self, path: ast::Path<'_>) -> Option<Qualifier> {
        if path.segments().next().is_none() {
            return Some(Qualifier::Namespace(Scope::default()));
        }
        let (outer, last) = self.split_path(path)?;
        self.qualify(&outer, last)
    }

    /// Reports that a scope lacks a name, unless it is one that has built-in names.
    pub(crate) fn report_missing_member(&mut self, qualifier: &Qualifier, name: ast::Token<'_>) -> bool {
        let owner = match qualifier {
            Qualifier::Unqualified => return false,
            Qualifier::Namespace(scope) if matches!(scope.prefix().as_str(), "" | "vk::") => return false,
            Qualifier::Namespace(scope) => format!("namespace '{}'", scope.prefix().trim_end_matches(':')),
            Qualifier::Struct(def) => format!("'{}'", Type::Struct(def.clone())),
            Qualifier::Enum(_) => "this enum".into(),
        };
        self.error(name.offset(), format!("no member named '{}' in {owner}", name.text()));
        true
    }

    /// The full definition of a type that may have been named before it was complete.
    pub(crate) fn complete(&mut self, ty: &Type) -> Type {
        match ty {
            Type::Struct(def) if !def.is_complete => Type::Struct(self.with_members(def)),
            _ => ty.clone(),
        }
    }

    /// As [`Self::complete`], for a type that the code at `offset` asks for.
    #[inline]
    pub(crate) fn complete_at(&mut self, ty: Type, offset: u32) -> Type {
        let Some(def) = ty.as_struct().filter(|def| !def.is_complete) else { return ty };
        match def.instance.as_ref().map(|instance| self.instantiate(&instance.template, instance.args.to_vec(), offset))
        {
            // A struct that is being declared knows its bases before its instance does.
            Some(Some(Entity::Type(Type::Struct(made), _))) if !made.is_complete && !def.fields.is_empty() => ty,
            Some(Some(Entity::Type(full, _))) => full,
            Some(_) => Type::Error,
            None => self.complete(&ty),
        }
    }

    /// Whatever is declared inside an instance gets its own members, or its specialisations, along with that instance.
    pub(crate) fn declare_instance_around(&mut self, scope: &Scope) {
        if let Some(outer) = scope.enclosing_struct().filter(|_| scope.is_generic()) {
            self.with_members(outer);
        }
    }

    /// Completes a struct if it can be, and makes the members of it and its bases visible to lookups.
    pub(crate) fn with_members(&mut self, def: &Arc<StructDef>) -> Arc<StructDef> {
        let full = match &def.instance {
            Some(instance) => self.instantiate(&instance.template, instance.args.to_vec(), def.loc.offset),
            None => {
                self.declare_instance_around(&def.enclosing);
                let declared = || Some(self.declarations(def.enclosing.owner(), &def.name).next()?.0);
                (!def.is_complete).then(|| self.defined.get(&def.id).or_else(declared).cloned()).flatten()
            }
        };
        let full = match full {
            Some(Entity::Type(Type::Struct(full), _)) if full.id == def.id && full.is_complete && !def.is_complete => {
                full
            }
            _ => def.clone(),
        };
        for (_, base) in full.bases() {
            self.with_members(base);
        }
        full
    }
}
