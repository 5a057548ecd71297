//! Reads a command line against a table of flags. The same rows give the help text and shell completions.

use std::fmt::Write;
use std::str::FromStr;

use super::ArgumentError;

/// What a flag looks like, for help texts and shell completions.
#[derive(Clone, Copy, Debug)]
pub struct FlagInfo {
    /// Spellings, separated by spaces. One that ends in `=` has its value joined to it.
    pub names: &'static str,
    /// A placeholder for the values, empty if there are none.
    pub values: &'static str,
    /// One line of help. Flags that exist only for compatibility have none.
    pub help: &'static str,
}

pub(super) type Outcome = Result<(), ArgumentError>;

/// One row of a table whose flags update an `S`.
pub(super) struct Flag<S> {
    pub(super) info: FlagInfo,
    /// Whether the first value may follow the name directly, as in `-DNAME`.
    joinable: bool,
    action: Action<S>,
}

enum Action<S> {
    Switch(fn(&mut S)),
    Read(fn(&mut S, &mut Values<'_>) -> Outcome),
}

impl<S> Flag<S> {
    /// A flag without a value.
    pub(super) const fn switch(names: &'static str, help: &'static str, set: fn(&mut S)) -> Self {
        Flag { info: FlagInfo { names, values: "", help }, joinable: false, action: Action::Switch(set) }
    }

    /// A flag whose values are the following words.
    pub(super) const fn separate(
        names: &'static str,
        values: &'static str,
        help: &'static str,
        read: fn(&mut S, &mut Values<'_>) -> Outcome,
    ) -> Self {
        Flag { info: FlagInfo { names, values, help }, joinable: false, action: Action::Read(read) }
    }

    /// A flag whose value is the rest of its word, or else the next word.
    pub(super) const fn joined(
        names: &'static str,
        values: &'static str,
        help: &'static str,
        read: fn(&mut S, &mut Values<'_>) -> Outcome,
    ) -> Self {
        Flag { joinable: true, ..Self::separate(names, values, help, read) }
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.info.names.split_ascii_whitespace()
    }
}

/// A row, and the spelling of it that starts a word.
pub(super) struct Match<S: 'static> {
    flag: &'static Flag<S>,
    name: &'static str,
}

/// A tool's flags, in titled groups.
pub(super) struct Table<S: 'static>(pub(super) &'static [(&'static str, &'static [Flag<S>])]);

impl<S> Table<S> {
    fn flags(&self) -> impl Iterator<Item = &'static Flag<S>> + use<S> {
        self.0.iter().flat_map(|(_, flags)| *flags)
    }

    pub(super) fn infos(&self) -> Vec<FlagInfo> {
        self.flags().map(|flag| flag.info).collect()
    }

    /// The first row that `word` spells in full or, with a joined value, starts with.
    /// A row therefore comes before any joinable row whose name is a prefix of its own.
    pub(super) fn find(&self, word: &str) -> Option<Match<S>> {
        self.flags().find_map(|flag| {
            let name = flag.names().find(|&name| if flag.joinable { word.starts_with(name) } else { word == name })?;
            Some(Match { flag, name })
        })
    }

    /// Whether `word` is a flag of the group with this title.
    pub(super) fn is_in_group(&self, word: &str, title: &str) -> bool {
        let flags = self.0.iter().find(|(name, _)| *name == title).map_or(&[][..], |(_, flags)| flags);
        self.find(word).is_some_and(|found| flags.as_ptr_range().contains(&std::ptr::from_ref(found.flag)))
    }

    /// Applies the flag `word`, which takes its values from the front of `rest`.
    pub(super) fn apply(&self, state: &mut S, word: &str, rest: &mut &[&str]) -> Outcome {
        let Match { flag, name } = self.find(word).ok_or_else(|| self.unknown(word))?;
        match flag.action {
            Action::Switch(set) => set(state),
            Action::Read(read) => {
                let joined = Some(&word[name.len()..]).filter(|value| !value.is_empty() || name.ends_with('='));
                let mut values = Values { flag: name, joined, rest };
                read(state, &mut values)?;
                *rest = &rest[rest.len() - values.rest.len()..];
            }
        }
        Ok(())
    }

    fn unknown(&self, word: &str) -> ArgumentError {
        let stem = word.split_inclusive('=').next().unwrap_or(word);
        let nearest = self.flags().flat_map(Flag::names).map(|name| (strsim::osa_distance(stem, name), name)).min();
        match nearest {
            Some((distance, name)) if distance <= stem.len() / 4 => {
                ArgumentError(format!("unknown argument '{word}'; did you mean '{name}'?"))
            }
            _ => ArgumentError(format!("unknown argument '{word}'")),
        }
    }

    pub(super) fn help(&self, usage: &str) -> String {
        const NAME_COLUMN: usize = 34;
        let mut text = usage.to_owned();
        for (title, flags) in self.0.iter().filter(|(title, _)| !title.is_empty()) {
            _ = writeln!(text, "\n{title}:");
            for flag in flags.iter().filter(|flag| !flag.info.help.is_empty()) {
                let names = flag.names().take(2).collect::<Vec<_>>().join(", ");
                let space = if names.ends_with('=') || flag.info.values.is_empty() { "" } else { " " };
                let mut left = format!("{names}{space}{}", flag.info.values);
                if left.len() > NAME_COLUMN {
                    _ = writeln!(text, "  {left}");
                    left.clear();
                }
                _ = writeln!(text, "  {left:NAME_COLUMN$}  {}", flag.info.help);
            }
        }
        text
    }
}

/// The words that a flag may take as its values.
pub(super) struct Values<'a> {
    /// The flag, as it was spelled.
    pub(super) flag: &'static str,
    joined: Option<&'a str>,
    rest: &'a [&'a str],
}

impl<'a> Values<'a> {
    /// The value `ahead` places after the next one, without taking it.
    pub(super) fn peek(&self, ahead: usize) -> Option<&'a str> {
        self.joined.iter().chain(self.rest).nth(ahead).copied()
    }

    pub(super) fn is_number(&self, ahead: usize) -> bool {
        self.peek(ahead).is_some_and(|word| word.parse::<u32>().is_ok())
    }

    pub(super) fn word(&mut self) -> Result<&'a str, ArgumentError> {
        let word = self.joined.take().or_else(|| self.rest.split_off_first().copied());
        word.ok_or_else(|| ArgumentError(format!("argument to '{}' is missing", self.flag)))
    }

    /// Takes a value as a `String` or a `PathBuf`.
    pub(super) fn owned<T: From<&'a str>>(&mut self) -> Result<T, ArgumentError> {
        self.word().map(T::from)
    }

    /// Takes a value and decodes it; `expected` describes the values that `decode` knows.
    pub(super) fn decode<T>(
        &mut self,
        expected: &str,
        decode: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T, ArgumentError> {
        let word = self.word()?;
        decode(word).ok_or_else(|| self.invalid(word, expected))
    }

    pub(super) fn number<T: FromStr>(&mut self) -> Result<T, ArgumentError> {
        self.decode("a non-negative integer", |word| word.parse().ok())
    }

    pub(super) fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<T, ArgumentError> {
        let word = self.word()?;
        lookup(choices, word).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            self.invalid(word, &format!("one of {}", names.join(", ")))
        })
    }

    /// Takes a value that has no effect on SPIR-V.
    pub(super) fn skip(&mut self) -> Outcome {
        self.word().map(drop)
    }

    /// Refuses the flag, saying why.
    pub(super) fn refuse(&self, reason: &str) -> Outcome {
        Err(ArgumentError(format!("'{}' is not supported: {reason}", self.flag)))
    }

    fn invalid(&self, word: &str, expected: &str) -> ArgumentError {
        ArgumentError(format!("invalid value '{word}' for '{}': expected {expected}", self.flag.trim_end_matches('=')))
    }
}

pub(super) fn lookup<T: Copy>(choices: &[(&str, T)], word: &str) -> Option<T> {
    choices.iter().find(|(name, _)| *name == word).map(|&(_, value)| value)
}

#[cfg(test)]
impl<S> Table<S> {
    /// The spellings that an earlier row hides.
    pub(super) fn shadowed(&self) -> Vec<&'static str> {
        let is_hidden = |flag: &Flag<S>, name| {
            self.find(name).is_none_or(|found| !std::ptr::eq(found.flag, flag) || found.name != name)
        };
        self.flags().flat_map(|flag| flag.names().filter(move |&name| is_hidden(flag, name))).collect()
    }
}
