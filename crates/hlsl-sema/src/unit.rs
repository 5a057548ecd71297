//! Checks a whole unit: declarations in order, then bodies, then the instances that they call.

use std::{collections::VecDeque, sync::Arc};

use hlsl_syntax::{Chunk, ChunkKey, Declaration, Item, Loc, Unit};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Db, Diagnostic, GlobalItem, Options, Program,
    checker::{Checked, Checker},
    db::{Request, Subject},
    decl::{DeclId, Function, StructDef},
    env::{Env, Origin, SymbolTable},
    fingerprint::{fingerprint, name_key},
    scope::{BodySource, Callable, Entity, Scope, Symbol},
    suggest::Misspelling,
    templates::{Budget, MAX_INSTANCES, MAX_TEMPLATE_DEPTH, MAX_TEMPLATE_STEPS, Records, Template, too_many_instances},
    types::{TemplateArg, Type},
};

/// Suggesting a name reads every symbol, so only the first few errors get one.
const MAX_SUGGESTIONS: usize = 20;

/// Checks a unit. Whatever `db` has checked before, in any unit, is reused.
pub fn check(db: &dyn Db, unit: &Unit, options: &Options) -> Program {
    let mut linker = Linker::new(db, options);
    linker.declarations(unit, |_| {});
    linker.finish(unit)
}

pub(crate) struct Linker<'a> {
    db: &'a dyn Db,
    options: Options,
    table: SymbolTable,
    program: Program,
    bodies: Vec<(Request, Arc<Env>)>,
    template_bodies: FxHashMap<ChunkKey, TemplateBody<'a>>,
    /// Each with the names that its declaration needs.
    templates: Vec<(&'a Arc<Template>, Arc<[u64]>)>,
    wanted: VecDeque<Wanted>,
    records: Arc<Records>,
    budget: Budget,
    global_positions: FxHashMap<DeclId, usize>,
    misspellings: Vec<&'a Misspelling>,
}

struct TemplateBody<'a> {
    chunk: &'a Chunk,
    item: u32,
    declared_by: u64,
    is_checked: bool,
}

/// An instance whose body is still to be checked.
struct Wanted {
    function: Arc<Function>,
    call: Loc,
    /// The templates that the caller could see, which the arguments may be instances of.
    needs: Arc<[u64]>,
    depth: u32,
}

impl<'a> Linker<'a> {
    pub(crate) fn new(db: &'a dyn Db, options: &Options) -> Self {
        Linker {
            db,
            options: *options,
            table: SymbolTable::default(),
            program: Program::default(),
            bodies: Vec::new(),
            template_bodies: FxHashMap::default(),
            templates: Vec::new(),
            wanted: VecDeque::new(),
            records: Arc::default(),
            budget: Budget::default(),
            global_positions: FxHashMap::default(),
            misspellings: Vec::new(),
        }
    }

    /// Checks every declaration, and shows `on_body` each body as soon as it could be checked.
    pub(crate) fn declarations(&mut self, unit: &'a Unit, mut on_body: impl FnMut(&Request)) {
        let _span = tracing::debug_span!("declarations").entered();
        let mut scopes = vec![Scope::default()];
        for (item, index) in unit.items().iter().zip(0..) {
            let scope = scopes.last().cloned().unwrap_or_default();
            match item {
                Item::Declaration(_) if self.budget.is_exhausted() => return,
                Item::Declaration(declaration) => {
                    let first = self.bodies.len();
                    self.declaration(declaration, scope, index);
                    self.bodies[first..].iter().for_each(|(request, _)| on_body(request));
                }
                Item::NamespaceOpen(name, loc) => {
                    let inner = scope.namespace(name);
                    let (name, entity) = match name.as_str() {
                        "" => ("using".into(), Entity::UsingNamespace(inner.clone())),
                        _ => (name.clone(), Entity::Namespace(inner.clone())),
                    };
                    if self.program.namespaces.insert(inner.id()) {
                        let origin = Origin { fingerprint: inner.id().0, item: index, needs: &[] };
                        self.table.add(Symbol { name, owner: scope.owner(), entity, loc: *loc }, &origin);
                    }
                    scopes.push(inner);
                }
                Item::NamespaceClose => _ = scopes.pop(),
            }
        }
    }

    fn declaration(&mut self, declaration: &'a Declaration, scope: Scope, item: u32) {
        let Declaration { key, chunk, bodies } = declaration;
        let env = Arc::new(self.table.gather(Some(chunk), &[], None));
        let checked = Request::new(self.options, *key, chunk, env.clone(), Subject::Declaration(scope)).run(self.db);
        self.spend(checked.steps_to_make(), *key);
        // A template's identifiers lead to all of its environment.
        let mut needs = match checked.declares_template {
            true => chunk.identifiers().map(name_key).collect(),
            false => self.table.needed_by_types(&env),
        };
        for symbol in &checked.symbols {
            match &symbol.entity {
                Entity::Type(ty, _) => add_incomplete_structs([ty], &mut needs),
                Entity::Callable(Callable::Function(function)) => add_incomplete_structs(function.types(), &mut needs),
                _ => {}
            }
        }
        let keyed_bodies = || bodies.iter().enumerate().map(|(index, chunk)| (key.body(index), chunk));
        if checked.declares_template {
            needs.sort_unstable();
            needs.dedup();
            let declared_by = checked.fingerprint;
            self.template_bodies.extend(
                keyed_bodies().map(|(key, chunk)| (key, TemplateBody { chunk, item, declared_by, is_checked: false })),
            );
            self.templates.extend(checked.templates.iter().map(|template| (template, needs.as_slice().into())));
        }
        self.absorb(checked, &env, &Origin { fingerprint: checked.fingerprint, item, needs: &needs }, 0);
        let mut unclaimed = keyed_bodies().cycle();
        for function in &checked.functions {
            let Some(BodySource::Cut(wanted)) = function.body else {
                self.program.prototypes.push(function.clone());
                continue;
            };
            if let Some((key, chunk)) = unclaimed.by_ref().take(bodies.len()).find(|(key, _)| *key == wanted) {
                let env = Arc::new(self.table.gather(Some(chunk), &needs, None));
                let subject = Subject::Body(function.clone(), checked.fingerprint);
                self.bodies.push((Request::new(self.options, key, chunk, env.clone(), subject), env));
            }
        }
    }

    /// Counts what the chunk `key` has spent on templates. Past the limit, nothing more is checked.
    fn spend(&mut self, steps: usize, key: ChunkKey) {
        self.budget.spend(steps);
        if self.budget.is_exhausted() {
            let message = format!("instantiating templates passes the limit of {MAX_TEMPLATE_STEPS} steps");
            self.program.diagnostics.push(Diagnostic::error(Loc { chunk: key, offset: 0 }, message));
        }
    }

    fn bodies(&mut self) {
        for (request, env) in std::mem::take(&mut self.bodies) {
            if self.budget.is_exhausted() {
                return;
            }
            let key = request.key;
            let checked = request.run(self.db);
            self.spend(checked.steps_to_make(), key);
            self.absorb_body(checked, &env, 0);
        }
    }

    fn instances(&mut self) {
        let mut started = FxHashSet::default();
        while let Some(wanted) = self.wanted.pop_front().filter(|_| !self.budget.is_exhausted()) {
            if self.program.definition(wanted.function.id).is_some() || !started.insert(wanted.function.id) {
                continue;
            }
            if wanted.depth >= MAX_TEMPLATE_DEPTH || started.len() > MAX_INSTANCES {
                let message = too_many_instances(wanted.function.name());
                self.program.diagnostics.push(Diagnostic::error(wanted.call, message));
                return;
            }
            self.instance(wanted);
        }
    }

    /// Looks for faults in the parts of templates that no instance has used.
    fn unused_templates(&mut self) {
        // Every instance of a struct declares its member templates again, and one try serves them all.
        let mut seen = FxHashSet::default();
        let templates = std::mem::take(&mut self.templates);
        for (template, needs) in templates.into_iter().filter(|(template, _)| seen.insert(template.loc)) {
            if self.budget.is_exhausted() {
                return;
            }
            let env = self.table.gather(None, &needs, None);
            let (tried, functions) = self.checker(&env).try_template(template);
            let steps = self.budget.steps_with_replay(&tried);
            self.spend(steps, template.loc.chunk);
            self.program.diagnostics.extend(tried.diagnostics);
            for function in functions.into_iter().filter(|function| function.body.is_some()) {
                self.instance(Wanted { function, call: template.loc, needs: needs.clone(), depth: 0 });
            }
        }
    }

    /// A checker for work outside any query, after the declarations.
    fn checker<'e>(&self, env: &'e Env) -> Checker<'e> {
        Checker::new(self.options, env, 0, Some(self.records.clone()))
    }

    fn instance(&mut self, Wanted { mut function, call, needs, depth }: Wanted) {
        let mut needs = needs.to_vec();
        needs.push(name_key(function.name()));
        needs.extend(function.scope.enclosing_struct().map(|owner| name_key(&owner.name)));
        add_incomplete_structs(types_of_instance(&function), &mut needs);
        if function.body.is_none() {
            let env = self.table.gather(None, &needs, None);
            let Some(defined) = self.checker(&env).find_body(&function) else { return };
            function = Arc::new(defined.with_types(function.types().cloned()));
        }
        let Some(BodySource::Cut(key)) = function.body else { return };
        let Some(body) = self.template_bodies.get_mut(&key) else { return };
        let TemplateBody { chunk, item, declared_by, .. } = *body;
        if std::mem::replace(&mut body.is_checked, true) && function.is_trial() || self.budget.is_exhausted() {
            return;
        }
        let env = Arc::new(self.table.gather(Some(chunk), &needs, Some(item)));
        let subject = Subject::Body(function.clone(), fingerprint((declared_by, content_of_types(&function))));
        let checked =
            Request::new(self.options, key, chunk, env.clone(), subject).with_records(&self.records).run(self.db);
        let first_fault = self.program.diagnostics.len();
        let steps = chunk.tokens().size_hint().0 + self.budget.steps_with_replay(checked);
        self.spend(steps, key);
        self.absorb_body(checked, &env, depth + 1);
        for diagnostic in self.program.diagnostics[first_fault..].iter_mut().filter(|_| !function.is_trial()) {
            diagnostic.note(call, format!("in the instance of '{}' that is requested here", function.name()));
        }
    }

    fn absorb_body(&mut self, checked: &'a Checked, env: &Env, depth: u32) {
        self.absorb(checked, env, &Origin { fingerprint: checked.fingerprint, item: u32::MAX, needs: &[] }, depth);
        for definition in &checked.definitions {
            let Function { id, result, .. } = &*definition.function;
            if let Some(earlier) = self.program.definition(*id) {
                let mut error = Diagnostic::error(result.loc, format!("redefinition of '{}'", result.name));
                error.note(earlier.function.result.loc, "the previous definition is here");
                self.program.diagnostics.push(error);
            } else {
                self.program.definition_of.insert(*id, self.program.definitions.len() as u32);
                self.program.definitions.push(definition.clone());
            }
        }
    }

    /// Adds what any chunk can declare or ask for.
    fn absorb(&mut self, checked: &'a Checked, env: &Env, origin: &Origin<'_>, depth: u32) {
        for symbol in &checked.symbols {
            if let Entity::Type(Type::Struct(def), _) = &symbol.entity
                && def.is_complete
            {
                self.program.completed.insert(def.id, def.clone());
            }
            self.table.add(symbol.clone(), origin);
        }
        checked.struct_instances.iter().for_each(|def| self.add_struct_instance(def));
        checked.globals.iter().for_each(|item| self.add_global(item));
        self.program.initializers.extend(checked.initializers.iter().cloned());
        self.program.diagnostics.extend_from_slice(&checked.diagnostics);
        self.misspellings.extend(&checked.misspellings);
        self.program.mentions.extend(checked.shared_mentions.clone());
        if !checked.instances.is_empty() {
            let needs: Arc<[u64]> = self.table.needed_by_types(env).into();
            let wanted = |(function, call): &(Arc<Function>, Loc)| Wanted {
                function: function.clone(),
                call: *call,
                needs: needs.clone(),
                depth,
            };
            self.wanted.extend(checked.instances.iter().map(wanted));
        }
    }

    fn add_struct_instance(&mut self, def: &Arc<StructDef>) {
        if let Some(earlier) =
            self.program.completed.insert(def.id, def.clone()).filter(|earlier| earlier.loc != def.loc)
        {
            let message = format!("'{}' is specialised after it has been used", Type::Struct(earlier));
            self.program.diagnostics.push(Diagnostic::error(def.loc, message));
        }
    }

    fn add_global(&mut self, item: &GlobalItem) {
        let globals = &mut self.program.globals;
        let id = match item {
            GlobalItem::Variable(global) => global.id,
            GlobalItem::Block(block) => self.program.blocks.entry(block.id).or_insert(block.clone()).id,
        };
        // A static member's definition replaces its declaration, and an instance's members come from each user.
        let position = *self.global_positions.entry(id).or_insert(globals.len());
        match globals.get_mut(position) {
            Some(earlier) => *earlier = item.clone(),
            None => globals.push(item.clone()),
        }
    }

    /// Checks the bodies and the instances that they call.
    pub(crate) fn finish(mut self, unit: &Unit) -> Program {
        tracing::debug_span!("bodies").in_scope(|| self.bodies());
        tracing::debug_span!("instances").in_scope(|| self.instances());
        self.unused_templates();
        let diagnostics = &mut self.program.diagnostics;
        diagnostics.sort_by_cached_key(|diagnostic| diagnostic.loc.and_then(|loc| unit.token_index(loc)));
        diagnostics.dedup_by(|later, earlier| later.loc == earlier.loc && later.message == earlier.message);
        for misspelling in self.misspellings.iter().take(MAX_SUGGESTIONS) {
            let quoted = format!("'{}'", misspelling.name);
            let is_about_it = |diagnostic: &&mut Diagnostic| {
                diagnostic.loc == Some(misspelling.loc) && diagnostic.message.ends_with(&quoted)
            };
            if let Some(diagnostic) = diagnostics.iter_mut().find(is_about_it)
                && let Some(suggestion) = misspelling.suggestion(&self.table)
            {
                diagnostic.message += &format!("; did you mean '{suggestion}'?");
            }
        }
        self.program.table = self.table;
        self.program
    }
}

/// Adds the names of the structs that were incomplete where these types, or their template arguments, named them.
fn add_incomplete_structs<'t>(types: impl IntoIterator<Item = &'t Type>, needs: &mut Vec<u64>) {
    let is_open = |def: &&Arc<StructDef>| !def.is_complete || def.instance.is_some();
    let mut pending: Vec<_> = types.into_iter().filter_map(Type::as_struct).filter(is_open).collect();
    let mut seen = FxHashSet::default();
    while let Some(def) = pending.pop() {
        if seen.insert((def.id, def.is_complete)) {
            needs.extend((!def.is_complete).then(|| name_key(&def.name)));
            pending.extend(def.template_args().iter().filter_map(|arg| arg.as_type()?.as_struct()).filter(is_open));
        }
    }
}

/// The types in a function's signature, and among the arguments of it and of its struct.
fn types_of_instance(function: &Function) -> impl Iterator<Item = &Type> {
    let of_owner = function.scope.enclosing_struct().into_iter().flat_map(|owner| owner.template_args());
    function.template_args.iter().chain(of_owner).filter_map(TemplateArg::as_type).chain(function.types())
}

/// A function's id covers only the names of its types. This covers what they hold.
fn content_of_types(function: &Function) -> Vec<u64> {
    let owner = function.scope.enclosing_struct().map(|owner| owner.content_hash);
    types_of_instance(function).map(Type::content_hash).chain(owner).collect()
}
