//! The unit's table of names, and the part of it that one chunk can see.
//!
//! A chunk is checked against an [`Env`]: only the symbols that its identifiers can name. Two units that agree on
//! those share the result, whatever else differs between them.

use std::sync::Arc;

use hlsl_syntax::Chunk;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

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

/// The symbols of one name in an [`Env`].
#[derive(Debug)]
pub(crate) struct Visible {
    key: u64,
    chain: Arc<Chain>,
    /// How many of the symbols follow the template whose instance is being checked.
    late: u32,
}

impl Visible {
    /// Those of `owner`, latest first, each with whether it follows the current template: the one with this `horizon`,
    /// or else the one whose body is being checked.
    #[inline]
    pub(crate) fn owned_by(&self, owner: DeclId, horizon: Option<&Horizon>) -> impl Iterator<Item = (&Symbol, bool)> {
        let early = move || horizon.map_or(self.chain.length - self.late, |horizon| horizon.count(self.key));
        self.chain.owned_by(owner).map(move |(symbol, length)| (symbol, length > early()))
    }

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

    #[inline]
    pub(crate) fn visible(&self, key: u64) -> Option<&Visible> {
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
    /// Numbers the names that are declared or needed, so that following needs takes no hashing.
    numbers: FxHashMap<u64, u32>,
    entries: Vec<Entry>,
    /// For each name, the last `gather` that met it.
    stamps: Vec<u32>,
    stamp: u32,
    needed_by_types: KeyFilter,
}

#[derive(Debug)]
struct Entry {
    key: u64,
    /// None for a name that is only needed.
    chain: Option<Arc<Chain>>,
    /// The names that whoever sees this one may need too, to instantiate a template or complete a struct.
    needs: Vec<u32>,
    /// Whether a type can refer to this name, so that holders of the type need it.
    is_needed_by_types: bool,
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
        let mut needs: Vec<_> = origin.needs.iter().map(|&key| self.number(key)).collect();
        let number = self.number(key);
        let entry = &mut self.entries[number as usize];
        entry.chain = Some(Arc::new(Chain::new(symbol, [origin.fingerprint, key], origin.item, entry.chain.take())));
        entry.is_needed_by_types |= is_needed_by_types;
        if !needs.is_empty() {
            entry.needs.append(&mut needs);
            entry.needs.sort_unstable();
            entry.needs.dedup();
        }
    }

    fn number(&mut self, key: u64) -> u32 {
        *self.numbers.entry(key).or_insert_with(|| {
            self.entries.push(Entry { key, chain: None, needs: Vec::new(), is_needed_by_types: false });
            self.stamps.push(0);
            self.entries.len() as u32 - 1
        })
    }

    /// The environment of the `chunk` and of the names `also`. Symbols of items after `horizon` are marked late.
    pub(crate) fn gather(&mut self, chunk: Option<&Chunk>, also: &[u64], horizon: Option<u32>) -> Env {
        self.stamp += 1;
        let (stamp, stamps) = (self.stamp, self.stamps.as_mut_slice());
        let mut is_new = |number: &u32| std::mem::replace(&mut stamps[*number as usize], stamp) != stamp;
        let mut pending = SmallVec::<u32, 32>::new();
        let mut start_at =
            |key| self.numbers.get(&key).copied().filter(&mut is_new).into_iter().for_each(|it| pending.push(it));
        also.iter().copied().chain([USING, OPERATOR]).for_each(&mut start_at);
        chunk.into_iter().flat_map(Chunk::identifiers).map(name_key).for_each(start_at);
        let mut names = Vec::with_capacity(pending.len());
        while let Some(number) = pending.pop() {
            let Entry { key, chain: Some(chain), needs, .. } = &self.entries[number as usize] else { continue };
            needs.iter().copied().filter(&mut is_new).for_each(|needed| pending.push(needed));
            let late = horizon.map_or(0, |horizon| chain.count_after(horizon));
            names.push(Visible { key: *key, chain: chain.clone(), late });
        }
        names.sort_unstable_by_key(|name| name.key);
        // The parts are strong hashes already, so a sum combines them.
        let parts = names.iter().map(|name| name.chain.fingerprint.wrapping_mul(2 * u64::from(name.late) + 1));
        let has_many_overloads = names.iter().any(Visible::has_many_overloads);
        Env { fingerprint: parts.fold(0, u64::wrapping_add), has_many_overloads, names }
    }

    /// The names in `env` that the types declared against it may refer to.
    pub(crate) fn needed_by_types(&self, env: &Env) -> Vec<u64> {
        let keys = env.names.iter().map(|name| name.key).filter(|&key| self.needed_by_types.may_hold(key));
        keys.filter(|key| self.entries[self.numbers[key] as usize].is_needed_by_types).collect()
    }

    /// Every symbol, in no particular order.
    pub(crate) fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.entries.iter().flat_map(|entry| &entry.chain).flat_map(|chain| chain.links()).map(|link| &link.symbol)
    }
}
