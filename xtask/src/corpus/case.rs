//! A case, as its comment directives describe it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::values::Values;
use crate::vulkan::{Buffer, BufferKind, Device, Dispatch, Slot};

const DEFAULT_ARGS: &str = "-T cs_6_0";

/// One file of the corpus.
pub struct Case {
    pub path: PathBuf,
    /// The errors and warnings written beside their lines. They hold for every variant.
    pub messages: Vec<Message>,
    pub variants: Vec<Variant>,
}

/// An expected diagnostic.
#[derive(Debug, PartialEq)]
pub struct Message {
    pub line: usize,
    pub severity: &'static str,
    pub text: String,
}

/// An `args` directive and the expectations that follow it.
#[derive(Default)]
pub struct Variant {
    pub args: Vec<String>,
    /// Whether the compile must fail even if no line expects an error.
    pub fails: bool,
    /// Texts that the compiler must print.
    pub prints: Vec<String>,
    /// Patterns that lines of the disassembly must match.
    pub occurrences: Vec<Occurrence>,
    /// Arguments of `--emit`.
    pub snapshots: Vec<String>,
    pub buffers: Vec<(Slot, BufferKind, Values)>,
    pub push_constants: Values,
    pub groups: Option<[u32; 3]>,
    pub results: Vec<(Slot, Values)>,
}

/// A pattern and how many lines match it; `None` is one or more.
pub struct Occurrence {
    pub pattern: String,
    pub count: Option<usize>,
}

impl Case {
    pub fn read(path: &Path) -> Result<Case> {
        Case::parse(path, &String::from_utf8_lossy(&fs::read(path)?))
    }

    pub fn must_fail(&self, variant: &Variant) -> bool {
        variant.fails || self.messages.iter().any(|message| message.severity == "error")
    }

    fn parse(path: &Path, text: &str) -> Result<Case> {
        let mut case = Case { path: path.to_owned(), messages: Vec::new(), variants: Vec::new() };
        for (line, text) in (1..).zip(text.lines()) {
            // Several comments can follow code, but one that has its line to itself may quote another.
            let pieces = if text.starts_with("//") { 2 } else { usize::MAX };
            for comment in text.splitn(pieces, "// ").skip(1) {
                let Some((head, value)) = comment.split_once(':') else { continue };
                case.directive(line, head, value.trim()).with_context(|| format!("line {line}"))?;
            }
        }
        case.variant();
        Ok(case)
    }

    /// The variant that a directive belongs to.
    fn variant(&mut self) -> &mut Variant {
        if self.variants.is_empty() {
            self.variants
                .push(Variant { args: DEFAULT_ARGS.split(' ').map(Into::into).collect(), ..Variant::default() });
        }
        self.variants.last_mut().expect("there is one by now")
    }

    /// Takes in the comment `head: value`, unless it is prose.
    fn directive(&mut self, line: usize, head: &str, value: &str) -> Result<()> {
        let (name, argument) = head.split_once(' ').unwrap_or((head, ""));
        if !argument.chars().all(|c| c.is_ascii_digit() || c == '.') {
            return Ok(());
        }
        let text = value.to_owned();
        let occurs = |count| Occurrence { pattern: value.to_owned(), count };
        let buffer = |kind| anyhow::Ok((parse_slot(argument)?, kind, value.parse()?));
        match name {
            "args" => {
                let args = shlex::split(value).context("unbalanced quotes")?;
                self.variants.push(Variant { args, ..Variant::default() });
            }
            "error" => self.messages.push(Message { line, severity: "error", text }),
            "warning" => self.messages.push(Message { line, severity: "warning", text }),
            "fails" | "prints" => {
                self.variant().fails |= name == "fails";
                self.variant().prints.push(text);
            }
            "has" if argument.is_empty() => self.variant().occurrences.push(occurs(None)),
            "has" => self.variant().occurrences.push(occurs(Some(argument.parse()?))),
            "lacks" => self.variant().occurrences.push(occurs(Some(0))),
            "snapshot" => self.variant().snapshots.push(text),
            "buffer" => self.variant().buffers.push(buffer(BufferKind::Storage)?),
            "uniform" => self.variant().buffers.push(buffer(BufferKind::Uniform)?),
            "push" => self.variant().push_constants = value.parse()?,
            "dispatch" => self.variant().groups = Some(parse_groups(value)?),
            "expect" => self.variant().results.push((parse_slot(argument)?, value.parse()?)),
            _ => {
                let is_prose = name.is_empty() || !name.chars().all(|c| c.is_ascii_lowercase());
                ensure!(is_prose, "unknown directive `{name}`; start prose with a capital letter");
            }
        }
        Ok(())
    }
}

impl Variant {
    /// The command whose arguments these are, unless it is DXC.
    pub fn dialect(&self) -> Option<&str> {
        self.args.first().map(String::as_str).filter(|word| ["glslang", "glslc"].contains(word))
    }

    /// Runs a module on the variant's inputs and checks its results. Returns its best time in `rounds` runs.
    pub fn run(&self, device: &Device, module: &[u8], rounds: usize) -> Result<Duration> {
        let input = |&(slot, kind, ref values): &(_, _, Values)| Buffer { slot, kind, bytes: values.bytes() };
        let mut buffers: Vec<_> = self.buffers.iter().map(input).collect();
        for (slot, values) in &self.results {
            if !buffers.iter().any(|buffer| buffer.slot == *slot) {
                buffers.push(Buffer { slot: *slot, kind: BufferKind::Storage, bytes: vec![0; values.bytes().len()] });
            }
        }
        let (push_constants, groups) = (&self.push_constants.bytes(), self.groups.unwrap_or([1; 3]));
        let elapsed = device.time(&Dispatch { module, push_constants, groups }, &mut buffers, rounds)?;
        for (slot, values) in &self.results {
            let buffer = buffers.iter().find(|buffer| buffer.slot == *slot).expect("it was added above");
            values.compare(&buffer.bytes).with_context(|| format!("binding {}", slot.binding))?;
        }
        Ok(elapsed)
    }
}

/// `BINDING` or `SET.BINDING`.
fn parse_slot(text: &str) -> Result<Slot> {
    let (set, binding) = text.split_once('.').unwrap_or(("0", text));
    Ok(Slot { set: set.parse()?, binding: binding.parse().context("a binding must follow the directive's name")? })
}

fn parse_groups(text: &str) -> Result<[u32; 3]> {
    let mut groups = [1; 3];
    for (count, word) in groups.iter_mut().zip(text.split_whitespace()) {
        *count = word.parse()?;
    }
    Ok(groups)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expectations_belong_to_the_args_before_them() {
        let text = "// Note: prose\n// args: -T ps_6_0\n// has 2: OpFAdd\n// args: -O0\nx; // error: a // warning: b";
        let case = Case::parse(Path::new("a.hlsl"), text).unwrap();
        assert_eq!(case.variants.iter().map(|variant| variant.occurrences.len()).collect::<Vec<_>>(), [1, 0]);
        assert_eq!(case.messages[1], Message { line: 5, severity: "warning", text: "b".into() });
    }

    #[test]
    fn a_misspelt_directive_is_an_error() {
        assert!(Case::parse(Path::new("a.hlsl"), "// expects 0: u32 1").is_err());
    }
}
