//! Splitting a build between machines.

use std::str::FromStr;

use hlslc::files::portable_text;

use crate::Target;

/// One of several shares of a build, written `I/N` with `I` from 1 to `N`.
///
/// A target's share depends only on its output path, so adding a shader moves no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// The whole build.
    pub const ALL: Shard = Shard { index: 1, count: 1 };

    /// Whether `target` belongs to this share.
    pub fn contains(self, target: &Target) -> bool {
        xxhash_rust::xxh3::xxh3_64(portable_text(&target.output).as_bytes()) % self.count == self.index - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let parse =
            |(index, count): (&str, &str)| Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? });
        let shard = text.split_once('/').and_then(parse);
        shard.filter(|shard| (1..=shard.count).contains(&shard.index)).ok_or("expected I/N, with I from 1 to N")
    }
}
