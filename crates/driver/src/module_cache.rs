//! Shares optimising and emitting between jobs that lower to the same IR.
//!
//! Lowering reaches only what an entry point uses, so many permutations, and many edits, give equal IR.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3;

/// Finds the modules that some result still holds; it keeps none alive itself.
#[derive(Default)]
pub(crate) struct ModuleCache(Mutex<FxHashMap<Key, Weak<[u32]>>>);

/// A hash of everything that a module is made from, wide enough to stand for it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key(u128);

impl Key {
    pub(crate) fn of(inputs: impl Hash) -> Key {
        let mut bytes = Bytes(Vec::new());
        inputs.hash(&mut bytes);
        Key(xxh3::xxh3_128(&bytes.0))
    }
}

impl ModuleCache {
    pub(crate) fn get(&self, key: Key) -> Option<Arc<[u32]>> {
        self.0.lock().get(&key)?.upgrade()
    }

    pub(crate) fn insert(&self, key: Key, words: &Arc<[u32]>) {
        let mut modules = self.0.lock();
        if modules.len() == modules.capacity() {
            modules.retain(|_, words| words.strong_count() > 0);
        }
        modules.insert(key, Arc::downgrade(words));
    }
}

/// Collects the bytes first: a streaming hasher is several times slower on fields of a few bytes each.
struct Bytes(Vec<u8>);

impl Hasher for Bytes {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        xxh3::xxh3_64(&self.0)
    }
}
