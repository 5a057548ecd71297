//! Finds rows by name, through a hash table that the Rust compiler fills.

use smallvec::SmallVec;

use super::descriptor::Owner;
use super::{Intrinsic, Namespace};
use crate::types::Type;

/// The rows that a name stands for, in the order in which they are tried.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overloads(pub(super) SmallVec<Intrinsic, 8>);

impl Overloads {
    /// The rows; there is at least one.
    pub fn as_slice(&self) -> &[Intrinsic] {
        &self.0
    }
}

/// Finds the intrinsic functions called `name`.
pub fn lookup(namespace: Namespace, name: &str) -> Option<Overloads> {
    find(name, |owner| owner.is_in(namespace))
}

/// Finds the methods called `name` of a built-in object type.
pub fn lookup_method(object: &Type, name: &str) -> Option<Overloads> {
    find(name, |owner| owner.has(object))
}

/// The names of the intrinsic functions in `namespace`, each once.
pub fn names(namespace: Namespace) -> impl Iterator<Item = &'static str> {
    names_where(move |owner| owner.is_in(namespace))
}

/// The names of the methods of a built-in object type, each once.
pub fn method_names(object: &Type) -> impl Iterator<Item = &'static str> {
    names_where(|owner| owner.has(object))
}

fn names_where(wanted: impl Fn(Owner) -> bool) -> impl Iterator<Item = &'static str> {
    let is_first = move |row: &Intrinsic| find(row.name(), &wanted).is_some_and(|found| found.0[0] == *row);
    Intrinsic::ALL.iter().copied().filter(is_first).map(Intrinsic::name)
}

fn find(name: &str, wanted: impl Fn(Owner) -> bool) -> Option<Overloads> {
    let rows: SmallVec<_, _> = (first_bucket(name)..)
        .map_while(|bucket| BUCKETS[bucket % BUCKET_COUNT])
        .filter(|row| row.name() == name && wanted(row.row().owner))
        .collect();
    (!rows.is_empty()).then_some(Overloads(rows))
}

/// About three times the number of rows, which keeps the probe sequences short.
const BUCKET_COUNT: usize = 1024;

/// Linear probing leaves the rows of one name in table order.
static BUCKETS: [Option<Intrinsic>; BUCKET_COUNT] = {
    let mut buckets = [None; BUCKET_COUNT];
    let mut row = 0;
    while row < Intrinsic::ALL.len() {
        let mut bucket = first_bucket(Intrinsic::ALL[row].name());
        while buckets[bucket].is_some() {
            bucket = (bucket + 1) % BUCKET_COUNT;
        }
        buckets[bucket] = Some(Intrinsic::ALL[row]);
        row += 1;
    }
    buckets
};

const fn first_bucket(name: &str) -> usize {
    let mut hash = 0u32;
    let mut rest = name.as_bytes();
    while let [byte, tail @ ..] = rest {
        hash = hash.wrapping_mul(31).wrapping_add(*byte as u32);
        rest = tail;
    }
    (hash.wrapping_mul(0x9e37_79b9) >> (32 - BUCKET_COUNT.ilog2())) as usize
}
