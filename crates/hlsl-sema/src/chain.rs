//! The declarations of one name, as a list that later declarations extend and never change.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::{
    decl::{DeclId, Function},
    fingerprint::fingerprint,
    scope::{Callable, Entity, Symbol},
};

/// From this length on, a chain is searched through its indices rather than link by link.
const LONG: u32 = 32;

/// The symbols of one name in any scope, latest first.
#[derive(Debug)]
pub(crate) struct Chain {
    pub(crate) symbol: Symbol,
    /// Covers the rest of the chain too.
    pub(crate) fingerprint: u64,
    /// The index of the declaring item, which is no part of the fingerprint.
    item: u32,
    pub(crate) length: u32,
    /// Whether any of the symbols is a template, and whether any is one inside a struct.
    pub(crate) has_template: bool,
    pub(crate) has_member_template: bool,
    /// Whether all the symbols are plain functions with one owner.
    is_overload_set: bool,
    previous: Option<Arc<Chain>>,
    index: OnceLock<Box<Index>>,
}

/// Covers a run of links. As in a Fenwick tree, the `n`th link's covers as many as the lowest set bit of `n` says,
/// so that a search takes a logarithmic number of steps.
#[derive(Debug, Default)]
struct Index {
    /// Each symbol with the length of the chain that it heads.
    by_owner: FxHashMap<DeclId, Vec<(Symbol, u32)>>,
    functions: FxHashMap<DeclId, Arc<Function>>,
    rest: Option<Arc<Chain>>,
}

impl Chain {
    /// Puts `symbol` in front of `previous`. `identity` covers its name and the declaration that it comes from.
    pub(crate) fn new(symbol: Symbol, identity: [u64; 2], item: u32, previous: Option<Arc<Chain>>) -> Chain {
        let rest = previous.as_deref();
        let (template, is_member_template) = match &symbol.entity {
            Entity::MemberDefinition(template) => (Some(template), true),
            Entity::Template(template) | Entity::Callable(Callable::Template(template)) => {
                (Some(template), template.is_member())
            }
            _ => (None, false),
        };
        Chain {
            fingerprint: fingerprint([identity[0], identity[1], rest.map_or(0, |rest| rest.fingerprint)]),
            length: rest.map_or(0, |rest| rest.length) + 1,
            has_template: template.is_some() || rest.is_some_and(|rest| rest.has_template),
            has_member_template: is_member_template || rest.is_some_and(|rest| rest.has_member_template),
            is_overload_set: matches!(symbol.entity, Entity::Callable(Callable::Function(_)))
                && rest.is_none_or(|rest| rest.is_overload_set && rest.symbol.owner == symbol.owner),
            symbol,
            item,
            previous,
            index: OnceLock::new(),
        }
    }

    pub(crate) fn links(&self) -> impl Iterator<Item = &Chain> + Clone {
        std::iter::successors(Some(self), |link| link.previous.as_deref())
    }

    /// The symbols of one namespace, struct or enum, each with the length of the chain that it heads.
    pub(crate) fn owned_by(&self, owner: DeclId) -> impl Iterator<Item = (&Symbol, u32)> {
        let mut rest = Some(self);
        let mut indexed = [].iter();
        std::iter::from_fn(move || {
            loop {
                if let Some((symbol, length)) = indexed.next() {
                    return Some((symbol, *length));
                }
                let link = rest?;
                if link.length % LONG == 0 {
                    rest = link.index().rest.as_deref();
                    indexed = link.index().by_owner.get(&owner).map_or(&[][..], Vec::as_slice).iter();
                } else {
                    rest = link.previous.as_deref();
                    if link.symbol.owner == owner {
                        return Some((&link.symbol, link.length));
                    }
                }
            }
        })
    }

    /// How many of the symbols come from items after this one.
    pub(crate) fn count_after(&self, item: u32) -> u32 {
        let mut rest = Some(self);
        while let Some(link) = rest.filter(|link| link.item > item) {
            let past_run = (link.length % LONG == 0).then(|| link.index().rest.as_deref()).flatten();
            rest = past_run.filter(|earlier| earlier.item > item).or(link.previous.as_deref());
        }
        self.length - rest.map_or(0, |link| link.length)
    }

    pub(crate) fn has_many_overloads(&self) -> bool {
        self.is_overload_set && self.length >= LONG
    }

    /// The latest declaration of the function with this id.
    pub(crate) fn function(&self, id: DeclId) -> Option<&Arc<Function>> {
        let mut indices = std::iter::successors(Some(self.index()), |index| Some(index.rest.as_ref()?.index()));
        indices.find_map(|index| index.functions.get(&id))
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Box::<Index>::default();
            for link in self.links().take(1 << self.length.trailing_zeros()) {
                if let Entity::Callable(Callable::Function(function)) = &link.symbol.entity {
                    index.functions.entry(function.id).or_insert_with(|| function.clone());
                }
                index.by_owner.entry(link.symbol.owner).or_default().push((link.symbol.clone(), link.length));
                index.rest.clone_from(&link.previous);
            }
            index
        })
    }
}

/// Unlinks in a loop, since a name can have more overloads than the stack has frames.
impl Drop for Chain {
    fn drop(&mut self) {
        self.index.take();
        let mut next = self.previous.take();
        while let Some(mut link) = next.and_then(Arc::into_inner) {
            next = link.previous.take();
        }
    }
}
