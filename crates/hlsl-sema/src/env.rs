//! The unit's table of names, and the part of it that one chunk can see.
//!
//! A chunk is checked against an [`Env`]: only the symbols that its identifiers can name. Two units that agree on
//! those share the result, whatever else differs between them.

use std::sync::Arc;

use hlsl_syntax::Chunk;
use rustc_hash::FxHashMap;

use crate::{
    fingerprint::{fingerprint, name_key},
    scope::{Entity, Symbol},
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
}

impl Chain {
    fn links(&self) -> impl Iterator<Item = &Chain> + Clone {
        std::iter::successors(Some(self), |link| link.previous.as_deref())
    }
}

/// Unlinks in a loop, since a name can have more overloads than the stack has frames.
impl Drop for Chain {
    fn drop(&mut self) {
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
    pub(crate) fingerprint: u64,
}

#[derive(Debug)]
struct Visible {
    key: u64,
    chain: Arc<Chain>,
    /// How many of the symbols follow the template whose instance is being checked.
    late: u32,
}

impl Env {
    /// The symbols with this key, latest first, each with whether it follows the template being instantiated.
    pub(crate) fn symbols(&self, key: u64) -> impl Iterator<Item = (&Symbol, bool)> {
        let found = self.names.binary_search_by_key(&key, |name| name.key).ok().map(|index| &self.names[index]);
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
        let chain = Arc::new(Chain { symbol, fingerprint, item: origin.item, previous });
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
        Env { fingerprint: parts.fold(0, u64::wrapping_add), names }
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
