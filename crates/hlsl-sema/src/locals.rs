//! The names declared inside a function, block by block.

use hlsl_syntax::Loc;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::{fingerprint::name_key, scope::Entity};

/// Enough for most functions, which then never grow the tables.
const USUAL_COUNT: usize = 14;

#[derive(Default)]
pub(crate) struct Locals {
    stack: Vec<LocalName>,
    /// The index in `stack` of what each key stands for now.
    latest: FxHashMap<u64, u32>,
    /// Where the innermost block's names begin.
    block_start: u32,
}

pub(crate) struct LocalName {
    pub(crate) name: SmolStr,
    pub(crate) entity: Entity,
    pub(crate) loc: Loc,
    key: u64,
    shadowed: Option<u32>,
}

/// What [`Locals::close`] needs to return to the outer block.
pub(crate) struct OpenBlock(u32);

impl Locals {
    pub(crate) fn get(&self, name: &str) -> Option<&Entity> {
        self.by_key(name_key(name))
    }

    #[inline]
    pub(crate) fn by_key(&self, key: u64) -> Option<&Entity> {
        self.latest.get(&key).map(|&index| &self.stack[index as usize].entity)
    }

    /// All that a name stands for in the open blocks, innermost first.
    pub(crate) fn all_named(&self, name: &str) -> impl Iterator<Item = &Entity> {
        let latest = self.latest.get(&name_key(name)).copied();
        let indices = std::iter::successors(latest, |&index| self.stack[index as usize].shadowed);
        indices.map(|index| &self.stack[index as usize].entity)
    }

    /// Declares a name, and returns an earlier declaration of it in the same block.
    pub(crate) fn declare(&mut self, name: SmolStr, entity: Entity, loc: Loc) -> Option<&LocalName> {
        if self.stack.capacity() == 0 {
            self.stack.reserve(USUAL_COUNT);
            self.latest.reserve(USUAL_COUNT);
        }
        let key = name_key(&name);
        let shadowed = self.latest.insert(key, self.stack.len() as u32);
        self.stack.push(LocalName { name, entity, loc, key, shadowed });
        shadowed.filter(|&index| index >= self.block_start).map(|index| &self.stack[index as usize])
    }

    pub(crate) fn open(&mut self) -> OpenBlock {
        OpenBlock(std::mem::replace(&mut self.block_start, self.stack.len() as u32))
    }

    pub(crate) fn close(&mut self, block: OpenBlock) {
        for local in self.stack.drain(self.block_start as usize..).rev() {
            match local.shadowed {
                Some(index) => self.latest.insert(local.key, index),
                None => self.latest.remove(&local.key),
            };
        }
        self.block_start = block.0;
    }

    /// Ends a block but leaves its names to the outer one, as `for` did before HLSL 2021.
    pub(crate) fn merge(&mut self, block: OpenBlock) {
        self.block_start = block.0;
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &LocalName> {
        self.stack.iter()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.stack.iter().map(|local| local.name.as_str())
    }
}
