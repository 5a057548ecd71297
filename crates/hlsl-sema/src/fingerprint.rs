//! 64-bit content hashes, strong enough to stand for identity.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

/// The hash of any value.
pub(crate) fn fingerprint(value: impl Hash) -> u64 {
    let mut bytes = Bytes::default();
    value.hash(&mut bytes);
    bytes.finish()
}

/// The key of a name in every table. All operators share one, since no identifier names them where they are used.
#[inline]
pub(crate) fn name_key(name: &str) -> u64 {
    xxh3_64(if name.starts_with("operator") { b"operator" } else { name.as_bytes() })
}

/// Collects the bytes first, since setting up a streaming hasher costs more than hashing a short value.
#[derive(Default)]
struct Bytes(SmallVec<[u8; 256]>);

impl Hasher for Bytes {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        xxh3_64(&self.0)
    }
}
