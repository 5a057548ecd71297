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

impl Preprocessed {
    /// The level that `#pragma dxc diagnostic` sets at a token, for the warning whose `-W` names satisfy `is_named`.
    pub fn warning_level(&self, token_index: usize, is_named: impl Fn(&str) -> bool) -> Option<WarningLevel> {
        let (mut level, mut saved) = (None, Vec::new());
        for pragma in self.pragmas.iter().take_while(|pragma| pragma.token_index <= token_index) {
            let mut words = pragma.text.split([' ', '"']).filter(|word| !word.is_empty());
            let (Some("dxc"), Some("diagnostic"), Some(action)) = (words.next(), words.next(), words.next()) else {
                continue;
            };
            let applies = words.next().and_then(|flag| flag.strip_prefix("-W")).is_some_and(&is_named);
            level = match action {
                "push" => *saved.push_mut(level),
                "pop" => saved.pop().unwrap_or(level),
                "ignored" if applies => Some(WarningLevel::Ignored),
                "warning" if applies => Some(WarningLevel::Warning),
                "error" | "fatal" if applies => Some(WarningLevel::Error),
                _ => level,
            };
        }
        level
    }
}
