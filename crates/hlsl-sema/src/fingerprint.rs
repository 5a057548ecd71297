//! 64-bit content hashes, strong enough to stand for identity.

use std::hash::{Hash, Hasher};

use xxhash_rust::{
    const_xxh3,
    xxh3::{xxh3_64, xxh3_64_with_seed},
};

/// The hash of any value.
pub(crate) fn fingerprint(value: impl Hash) -> u64 {
    let mut bytes = Bytes { buffer: [0; _], length: 0, seed: 0 };
    value.hash(&mut bytes);
    bytes.finish()
}

/// The key under which `using namespace` is recorded.
pub(crate) const USING: u64 = const_xxh3::xxh3_64(b"using");
/// The key of all operators, since no identifier names them where they are used.
pub(crate) const OPERATOR: u64 = const_xxh3::xxh3_64(b"operator");

/// The key of a name in every table.
#[inline]
pub(crate) fn name_key(name: &str) -> u64 {
    match name.as_bytes().last() {
        Some(last) if !last.is_ascii_alphanumeric() && *last != b'_' && name.starts_with("operator") => OPERATOR,
        _ => xxh3_64(name.as_bytes()),
    }
}

/// A set of keys that may hold more than was put in. Most names are built in, and this tells so in a few instructions.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct KeyFilter([u64; 8]);

impl KeyFilter {
    #[inline]
    pub(crate) fn insert(&mut self, key: u64) {
        self.0[(key >> 61) as usize] |= 1 << (key % 64);
    }

    #[inline]
    pub(crate) fn may_hold(&self, key: u64) -> bool {
        self.0[(key >> 61) as usize] & 1 << (key % 64) != 0
    }
}

/// Collects the bytes first, since setting up a streaming hasher costs more than hashing a short value.
struct Bytes {
    buffer: [u8; 128],
    length: usize,
    /// The hash of the bytes that no longer fit.
    seed: u64,
}

impl Bytes {
    #[cold]
    fn absorb(&mut self, bytes: &[u8]) {
        self.seed = xxh3_64_with_seed(bytes, self.finish());
        self.length = 0;
    }
}

impl Hasher for Bytes {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        match self.buffer.get_mut(self.length..self.length + bytes.len()) {
            Some(free) => {
                free.copy_from_slice(bytes);
                self.length += bytes.len();
            }
            None => self.absorb(bytes),
        }
    }

    fn finish(&self) -> u64 {
        xxh3_64_with_seed(&self.buffer[..self.length], self.seed)
    }
}
