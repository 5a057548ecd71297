//! The unit's table of names, and the part of it that one chunk can see.
//!
//! A chunk is checked against an [`Env`]: only the symbols that its identifiers can name. Two units that agree on
//! those share the result, whatever else differs between them.

use std::sync::Arc;

use hlsl_syntax::Chunk;
use rustc_hash::FxHashMap;

use crate::{
    chain::Chain,
    decl::DeclId,
    fingerprint::{KeyFilter, OPERATOR, USING, name_key},
    scope::{Entity, Symbol},
    types::Type,
};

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
        self.chain.has_many_overloads() && self.late == 0
    }
}

impl Env {
    pub(crate) fn keys(&self) -> KeyFilter {
        let mut keys = KeyFilter::default();
        self.names.iter().for_each(|name| keys.insert(name.key));
        keys
    }

    fn visible(&self, key: u64) -> Option<&Visible> {
        self.names.binary_search_by_key(&key, |name| name.key).ok().map(|index| &self.names[index])
    }

    /// All that a name stands for, if that is many plain functions with one owner.
    pub(crate) fn many_overloads(&self, name: &str) -> Option<&Chain> {
        let visible = self.has_many_overloads.then(|| self.visible(name_key(name)))??;
        visible.has_many_overloads().then_some(&visible.chain)
    }

    /// The symbols of this name in any scope.
    pub(crate) fn chain(&self, name: &str) -> Option<&Chain> {
        Some(&self.visible(name_key(name))?.chain)
    }

    /// What a template that is declared against this environment has before it.
    pub(crate) fn horizon(&self) -> Horizon {
        Horizon(self.names.iter().map(|name| (name.key, name.chain.length)).collect())
    }

    /// The symbols of `owner` with this key, latest first, each with whether it follows the current template: the one
    /// with this `horizon`, or else the one whose body is being checked.
    pub(crate) fn symbols(
        &self,
        key: u64,
        owner: DeclId,
        horizon: Option<&Horizon>,
    ) -> impl Iterator<Item = (&Symbol, bool)> {
        let found = self.visible(key);
        let early = found.map_or(0, |name| horizon.map_or(name.chain.length - name.late, |horizon| horizon.count(key)));
        let mut symbols = found.map(|name| name.chain.owned_by(owner));
        std::iter::from_fn(move || symbols.as_mut()?.next()).map(move |(symbol, length)| (symbol, length > early))
    }
}

/// How many symbols each name had when a template was declared, sorted by key.
#[derive(Clone, Debug)]
pub(crate) struct Horizon(Arc<[(u64, u32)]>);

impl Horizon {
    fn count(&self, key: u64) -> u32 {
        self.0.binary_search_by_key(&key, |name| name.0).map_or(0, |index| self.0[index].1)
    }
}

/// Every symbol declared so far in a unit.
#[derive(Debug, Default)]
pub(crate) struct SymbolTable {
    entries: FxHashMap<u64, Entry>,
    needed_by_types: KeyFilter,
    needs: Needs,
    /// Marks the entries that the current `gather` has taken.
    stamp: u32,
}

/// Numbers the names that others need. In a template library most names need many of the same ones, and a number
/// tells without hashing that one has been seen.
#[derive(Debug, Default)]
struct Needs {
    numbers: FxHashMap<u64, u32>,
    keys: Vec<u64>,
    stamps: Vec<u32>,
}

impl Needs {
    fn number(&mut self, key: u64) -> u32 {
        *self.numbers.entry(key).or_insert_with(|| {
            self.keys.push(key);
            self.stamps.push(0);
            self.keys.len() as u32 - 1
        })
    }

    /// Adds the keys of those `numbers` that do not have `stamp` yet to `pending`.
    fn visit(&mut self, numbers: &[u32], stamp: u32, pending: &mut Vec<u64>) {
        for &number in numbers {
            if self.stamps[number as usize] != stamp {
                self.stamps[number as usize] = stamp;
                pending.push(self.keys[number as usize]);
            }
        }
    }
}

#[derive(Debug)]
struct Entry {
    chain: Arc<Chain>,
    /// The names that whoever sees this one may need too, to instantiate a template or complete a struct.
    needs: Vec<u32>,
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
        if is_needed_by_types {
            self.needed_by_types.insert(key);
        }
        let previous = self.entries.get(&key).map(|entry| entry.chain.clone());
        let chain = Arc::new(Chain::new(symbol, [origin.fingerprint, key], origin.item, previous));
        let fresh = || Entry { chain: chain.clone(), needs: Vec::new(), is_needed_by_types, stamp: 0 };
        let entry = self.entries.entry(key).or_insert_with(fresh);
        entry.chain = chain;
        entry.is_needed_by_types |= is_needed_by_types;
        if !origin.needs.is_empty() {
            entry.needs.extend(origin.needs.iter().map(|&key| self.needs.number(key)));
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
            self.needs.visit(&entry.needs, self.stamp, pending);
            let late = horizon.map_or(0, |horizon| entry.chain.count_after(horizon));
            names.push(Visible { key, chain: entry.chain.clone(), late });
        };
        take(USING, &mut pending);
        take(OPERATOR, &mut pending);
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
        keys.filter(|&key| self.needed_by_types.may_hold(key) && self.entries[&key].is_needed_by_types).collect()
    }

    /// Every symbol, in no particular order.
    pub(crate) fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.entries.values().flat_map(|entry| entry.chain.links()).map(|link| &link.symbol)
    }
}
