//! Counts the preprocessor's work against its limits.

use super::Preprocessor;
use crate::{
    limits::{MAX_MACRO_STEPS, MAX_STEPS_OF_ONE_MACRO, MAX_TEXT_BYTES, MAX_TOKENS},
    source::Origin,
};

/// What a call of a macro, or making a token, costs beyond the tokens that it copies.
pub(super) const FIXED_STEPS: usize = 4;
/// What `_Pragma`, `__has_include` and the like cost.
pub(super) const OPERATOR_STEPS: usize = 512;

#[derive(Default)]
pub(super) struct Spent {
    tokens: usize,
    bytes: usize,
    steps: usize,
    /// The steps before the outermost macro that is being expanded.
    earlier_steps: usize,
}

impl Preprocessor<'_> {
    /// Counts tokens that go to the output or form a directive, and text that is copied.
    #[inline]
    pub(super) fn spend(&mut self, tokens: usize, bytes: usize, origin: Origin) {
        self.spent.tokens += tokens;
        self.spent.bytes += bytes;
        if self.spent.tokens > MAX_TOKENS || self.spent.bytes > MAX_TEXT_BYTES {
            self.stop_at_size_limit(origin);
        }
    }

    /// Counts work inside macros. Libraries such as Boost.Preprocessor take a hundred steps for each token they give.
    #[inline]
    pub(super) fn take_steps(&mut self, steps: usize, origin: Origin) {
        self.spent.steps += steps;
        if self.spent.steps > MAX_MACRO_STEPS.min(self.spent.earlier_steps + MAX_STEPS_OF_ONE_MACRO) {
            self.stop_at_step_limit(origin);
        }
    }

    /// Notes that no macro is being expanded, so that none holds any tokens.
    #[inline]
    pub(super) fn leave_macros(&mut self) {
        self.spent.earlier_steps = self.spent.steps;
    }

    #[cold]
    pub(super) fn stop_at_size_limit(&mut self, origin: Origin) {
        let megabytes = MAX_TEXT_BYTES >> 20;
        self.stop(origin, format!("preprocessing exceeds the limit of {MAX_TOKENS} tokens or {megabytes} MB of text"));
    }

    #[cold]
    fn stop_at_step_limit(&mut self, origin: Origin) {
        let limit = format!("{MAX_STEPS_OF_ONE_MACRO} steps for one use, or {MAX_MACRO_STEPS} in all");
        self.stop(origin, format!("expanding macros exceeds the limit of {limit}"));
    }
}
