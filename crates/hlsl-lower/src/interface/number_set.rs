//! The numbers that are taken, of locations or of one set's bindings.

use std::collections::BTreeMap;

/// A set of numbers, kept as maximal runs so that the first gap is found without stepping over each.
#[derive(Default)]
pub(super) struct NumberSet {
    /// The end (exclusive) of each run, by its start.
    runs: BTreeMap<u64, u64>,
}

impl NumberSet {
    /// Takes `count` numbers from `first` on, and says whether all of them were free.
    pub fn take(&mut self, first: u32, count: u32) -> bool {
        let wanted = u64::from(first)..u64::from(first) + u64::from(count);
        let (mut start, mut end, mut was_free) = (wanted.start, wanted.end, true);
        while let Some((&run_start, &run_end)) = self.runs.range(..=end).next_back().filter(|(_, e)| **e >= start) {
            was_free &= run_end <= wanted.start || wanted.end <= run_start;
            self.runs.remove(&run_start);
            (start, end) = (start.min(run_start), end.max(run_end));
        }
        self.runs.insert(start, end);
        was_free
    }

    /// Takes the first `count` consecutive free numbers at or above `lowest`.
    pub fn take_first_free(&mut self, lowest: u32, count: u32) -> u32 {
        let mut first = u64::from(lowest);
        for (&start, &end) in &self.runs {
            if first + u64::from(count) <= start {
                break;
            }
            first = first.max(end);
        }
        let first = u32::try_from(first).unwrap_or(u32::MAX);
        self.take(first, count);
        first
    }
}

#[cfg(test)]
mod tests {
    use super::NumberSet;

    #[test]
    fn fills_the_first_gap_that_is_large_enough() {
        let mut set = NumberSet::default();
        assert!(set.take(1, 1) && set.take(4, 2));
        assert_eq!(set.take_first_free(0, 2), 2);
        assert_eq!(set.take_first_free(0, 1), 0);
        assert_eq!(set.take_first_free(0, 1), 6);
        assert_eq!(set.take_first_free(10, 3), 10);
    }

    #[test]
    fn touching_is_not_overlapping() {
        let mut set = NumberSet::default();
        assert!(set.take(2, 2) && set.take(4, 1) && set.take(0, 2));
        assert!(!set.take(4, 3));
    }
}
