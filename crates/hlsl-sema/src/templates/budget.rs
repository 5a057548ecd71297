//! Bounds the work that templates take in one unit.
//!
//! It counts the instances that each check needs, not the replays that happen, so that a session's cache hardly
//! matters. Only aliases that fail are missing from a replay's count.

use rustc_hash::FxHashSet;

use crate::{checker::Checked, decl::DeclId};

/// How much work templates may take in one unit. A step is a token in the body of a function's instance.
pub const MAX_TEMPLATE_STEPS: usize = 2_000_000;
/// What it takes to make an instance of a struct, an alias or a variable.
const STEPS_TO_MAKE: usize = 32;
const STEPS_TO_REPLAY: usize = 4;

impl Checked {
    /// What its instances take if none is replayed.
    pub(crate) fn steps_to_make(&self) -> usize {
        STEPS_TO_MAKE * self.made.len()
    }
}

#[derive(Default)]
pub(crate) struct Budget {
    steps: usize,
    recorded: FxHashSet<DeclId>,
}

impl Budget {
    pub(crate) fn is_exhausted(&self) -> bool {
        self.steps > MAX_TEMPLATE_STEPS
    }

    pub(crate) fn spend(&mut self, steps: usize) {
        self.steps += steps;
    }

    /// What the instances of a check take if it can replay those of earlier ones. One with a fault is never recorded.
    pub(crate) fn steps_with_replay(&mut self, checked: &Checked) -> usize {
        if checked.has_faulty_instance {
            return checked.steps_to_make();
        }
        checked.made.iter().map(|&id| if self.recorded.insert(id) { STEPS_TO_MAKE } else { STEPS_TO_REPLAY }).sum()
    }
}
