//! `#pragma dxc diagnostic`.

use super::Preprocessed;

/// What becomes of a warning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum WarningLevel {
    Ignored,
    #[default]
    Warning,
    Error,
}

/// The pragmas of a unit, as lists of rules that share their tails.
#[derive(Debug, Default)]
pub(super) struct WarningRules {
    rules: Vec<Rule>,
    /// The index of the token after each pragma, and the latest rule in force from there on.
    changes: Vec<(usize, Option<usize>)>,
    pushed: Vec<Option<usize>>,
}

#[derive(Debug)]
struct Rule {
    name: String,
    level: WarningLevel,
    earlier: Option<usize>,
}

impl WarningRules {
    /// Takes in the words of a pragma after `dxc diagnostic`.
    pub(super) fn add(&mut self, token_index: usize, action: &str, flag: &str) {
        let earlier = self.changes.last().and_then(|change| change.1);
        let mut rule = |level| {
            self.rules.push(Rule { name: flag.strip_prefix("-W")?.into(), level, earlier });
            Some(self.rules.len() - 1)
        };
        let latest = match action {
            "push" => *self.pushed.push_mut(earlier),
            "pop" => self.pushed.pop().unwrap_or(earlier),
            "ignored" => rule(WarningLevel::Ignored).or(earlier),
            "warning" => rule(WarningLevel::Warning).or(earlier),
            "error" | "fatal" => rule(WarningLevel::Error).or(earlier),
            _ => earlier,
        };
        self.changes.push((token_index, latest));
    }
}

impl Preprocessed {
    /// The level that `#pragma dxc diagnostic` sets at a token, for the warning whose `-W` names satisfy `is_named`.
    pub fn warning_level(&self, token_index: usize, is_named: impl Fn(&str) -> bool) -> Option<WarningLevel> {
        let WarningRules { rules, changes, .. } = &self.warning_rules;
        let latest = changes[..changes.partition_point(|change| change.0 <= token_index)].last()?.1;
        let mut in_force = std::iter::successors(latest, |&index| rules[index].earlier).map(|index| &rules[index]);
        in_force.find(|rule| is_named(&rule.name)).map(|rule| rule.level)
    }
}
