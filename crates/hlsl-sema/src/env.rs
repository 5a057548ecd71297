//! The unit's table of names, and the part of it that one chunk can see.
//!
//! A chunk is checked against an [`Env`]: only the symbols that its identifiers can name. Two units that agree on
//! those share the result, whatever else differs between them.

use std::sync::{Arc, OnceLock};

use hlsl_syntax::Chunk;
use rustc_hash::FxHashMap;

use crate::{
    decl::{DeclId, Function},
    fingerprint::{fingerprint, name_key},
    scope::{Callable, Entity, Symbol},
    types::Type,
};

/// The symbols of one name in any scope, latest first.
#[derive(Debug)]
struct Chain {
    symbol: Symbol,
    /// Covers the rest of the chain too.
    fingerprint: u64,
    /// The index of the declaring item, which is no part of the fingerprint.
    item: u32,
    previous: Option<Arc<Chain>>,
    /// The number of links, if all are plain functions of one namespace or struct.
    overloads: Option<u32>,
    run: OnceLock<Box<Run>>,
}

/// From this many overloads on, a name's functions are found by id rather than one by one.
const MANY_OVERLOADS: u32 = 32;

/// An index of the links that a link stands for. As in a Fenwick tree, the `n`th link stands for as many as the
/// lowest set bit of `n` says, so that a search takes a logarithmic number of steps.
#[derive(Debug)]
struct Run {
    functions: FxHashMap<DeclId, Arc<Function>>,
    rest: Option<Arc<Chain>>,
}

impl Chain {
    fn function(&self, id: DeclId) -> Option<&Arc<Function>> {
        let mut runs = std::iter::successors(Some(self.run()), |run| Some(run.rest.as_ref()?.run()));
        runs.find_map(|run| run.functions.get(&id))
    }

    fn run(&self) -> &Run {
        self.run.get_or_init(|| {
            let mut run = Run { functions: FxHashMap::default(), rest: None };
            for link in self.links().take(1 << self.overloads.unwrap_or(1).trailing_zeros()) {
                if let Entity::Callable(Callable::Function(function)) = &link.symbol.entity {
                    run.functions.entry(function.id).or_insert_with(|| function.clone());
                }
                run.rest.clone_from(&link.previous);
            }
            Box::new(run)
        })
    }

    fn links(&self) -> impl Iterator<Item = &Chain> + Clone {
        std::iter::successors(Some(self), |link| link.previous.as_deref())
    }
}

/// Unlinks in a loop, since a name can have more overloads than the stack has frames.
impl Drop for Chain {
    fn drop(&mut self) {
        self.run.take();
        let mut next = self.previous.take();
        while let Some(mut link) = next.and_then(Arc::into_inner) {
            next = link.previous.take();
        }
    }
}

/// The symbols that one chunk can name.
#[derive(Debug, Default)]
pub(crate) struct Env {
    /// Sorted by key.
    names: Vec<Visible>,
    has_many_overloads: bool,
    pub(crate) fingerprint: u64,
}

#[derive(Debug)]
struct Visible {
    key: u64,
    chain: Arc<Chain>,
    /// How many of the symbols follow the template whose instance is being checked.
    late: u32,
}

impl Visible {
    fn has_many_overloads(&self) -> bool {
        self.chain.overloads >= Some(MANY_OVERLOADS) && self.late == 0
    }
}

/// All that one name stands for, if that is many plain functions with one owner.
#[derive(Clone, Copy)]
pub(crate) struct ManyOverloads<'a>(&'a Chain);

impl<'a> ManyOverloads<'a> {
    pub(crate) fn owner(self) -> DeclId {
        self.0.symbol.owner
    }

    /// The latest declaration of the overload with this id.
    pub(crate) fn get(self, id: DeclId) -> Option<&'a Arc<Function>> {
        self.0.function(id)
    }
}

impl Env {
    fn visible(&self, key: u64) -> Option<&Visible> {
        self.names.binary_search_by_key(&key, |name| name.key).ok().map(|index| &self.names[index])
    }

    pub(crate) fn many_overloads(&self, name: &str) -> Option<ManyOverloads<'_>> {
        let visible = self.has_many_overloads.then(|| self.visible(name_key(name)))??;
        visible.has_many_overloads().then_some(ManyOverloads(&visible.chain))
    }

    /// The symbols with this key, latest first, each with whether it follows the template being instantiated.
    pub(crate) fn symbols(&self, key: u64) -> impl Iterator<Item = (&Symbol, bool)> {
        let found = self.visible(key);
        let late = found.map_or(0, |name| name.late as usize);
        let first = found.map(|name| &*name.chain);
        let links = std::iter::successors(first, |link| link.previous.as_deref());
        links.enumerate().map(move |(index, link)| (&link.symbol, index < late))
    }
}

/// Every symbol declared so far in a unit.
#[derive(Debug, Default)]
pub(crate) struct SymbolTable {
    entries: FxHashMap<u64, Entry>,
    /// Marks the entries that the current `gather` has taken.
    stamp: u32,
}

#[derive(Debug)]
struct Entry {
    chain: Arc<Chain>,
    /// The names that whoever sees this one may need too, to instantiate a template or complete a struct.
    needs: Vec<u64>,
    /// Whether a type can refer to this name, so that holders of the type need it.
    is_needed_by_types: bool,
    stamp: u32,
}

/// What the symbols of one declaration have in common.
pub(crate) struct Origin<'a> {
    pub(crate) fingerprint: u64,
    pub(crate) item: u32,
    pub(crate) needs: &'a [u64],
}

impl SymbolTable {
    pub(crate) fn add(&mut self, symbol: Symbol, origin: &Origin<'_>) {
        let key = name_key(&symbol.name);
        let is_needed_by_types = match &symbol.entity {
            Entity::Type(Type::Struct(def), _) => !def.is_complete,
            entity => matches!(entity, Entity::Template(_)),
        };
        let previous = self.entries.get(&key).map(|entry| entry.chain.clone());
        let fingerprint = fingerprint([origin.fingerprint, key, previous.as_ref().map_or(0, |link| link.fingerprint)]);
        let earlier =
            previous.as_ref().map_or(Some(0), |link| link.overloads.filter(|_| link.symbol.owner == symbol.owner));
        let is_function = matches!(symbol.entity, Entity::Callable(Callable::Function(_)));
        let overloads = earlier.filter(|_| is_function).map(|count| count + 1);
        let chain =
            Arc::new(Chain { symbol, fingerprint, item: origin.item, previous, overloads, run: OnceLock::new() });
        let fresh = || Entry { chain: chain.clone(), needs: Vec::new(), is_needed_by_types, stamp: 0 };
        let entry = self.entries.entry(key).or_insert_with(fresh);
        entry.chain = chain;
        entry.is_needed_by_types |= is_needed_by_types;
        if !origin.needs.is_empty() {
            entry.needs.extend(origin.needs);
            entry.needs.sort_unstable();
            entry.needs.dedup();
        }
    }

    /// The environment of the `chunk` and of the names `also`. Symbols of items after `horizon` are marked late.
    pub(crate) fn gather(&mut self, chunk: Option<&Chunk>, also: &[u64], horizon: Option<u32>) -> Env {
        self.stamp += 1;
        let mut names = Vec::new();
        let mut pending = also.to_vec();
        let mut take = |key: u64, pending: &mut Vec<u64>| {
            let Some(entry) = self.entries.get_mut(&key).filter(|entry| entry.stamp != self.stamp) else { return };
            entry.stamp = self.stamp;
            pending.extend(&entry.needs);
            let late = horizon.map_or(0, |horizon| entry.chain.links().take_while(|link| link.item > horizon).count());
            names.push(Visible { key, chain: entry.chain.clone(), late: late as u32 });
        };
        take(name_key("using"), &mut pending);
        take(name_key("operator"), &mut pending);
        if let Some(chunk) = chunk {
            chunk.identifiers().for_each(|name| take(name_key(name), &mut pending));
        }
        while let Some(key) = pending.pop() {
            take(key, &mut pending);
        }
        names.sort_unstable_by_key(|name| name.key);
        // The parts are strong hashes already, so a sum combines them.
        let parts = names.iter().map(|name| name.chain.fingerprint.wrapping_mul(2 * u64::from(name.late) + 1));
        let has_many_overloads = names.iter().any(Visible::has_many_overloads);
        Env { fingerprint: parts.fold(0, u64::wrapping_add), has_many_overloads, names }
    }

    /// The names in `env` that the types declared against it may refer to.
    pub(crate) fn needed_by_types(&self, env: &Env) -> Vec<u64> {
        let keys = env.names.iter().map(|name| name.key);
        keys.filter(|key| self.entries[key].is_needed_by_types).collect()
    }

    /// Every symbol, in no particular order.
    pub(crate) fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.entries.values().flat_map(|entry| entry.chain.links()).map(|link| &link.symbol)
    }
}
