//! Holds the compiler's behaviour on one case against the case's expectations.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use super::Harness;
use super::case::{Case, Message, Variant};
use crate::process::{self, Finished};

pub fn check(harness: &Harness, case: &Case) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let module = scratch.path().join("out.spv");
    for (index, variant) in case.variants.iter().enumerate() {
        let check = Check { harness, case, variant, index, module: &module };
        check.run().with_context(|| format!("with `{}`", variant.args.join(" ")))?;
    }
    Ok(())
}

struct Check<'a> {
    harness: &'a Harness,
    case: &'a Case,
    variant: &'a Variant,
    index: usize,
    module: &'a Path,
}

impl Check<'_> {
    fn run(&self) -> Result<()> {
        let done = self.compile(&[])?;
        let must_fail = self.case.must_fail(self.variant);
        ensure!(done.code == Some(must_fail.into()), "the exit status is {:?}\n{}", done.code, done.log);
        self.check_log(&done.log)?;
        if must_fail {
            return Ok(());
        }
        self.check_module()?;
        self.check_disassembly()?;
        self.check_reflection()?;
        for stage in &self.variant.snapshots {
            self.check_snapshot(stage)?;
        }
        if !self.variant.args.iter().any(|arg| arg.starts_with("-O")) {
            let level = if self.variant.dialect() == Some("glslang") { "-Od" } else { "-O0" };
            self.succeed(&[level]).and_then(|_| self.check_module()).with_context(|| format!("at {level}"))?;
        }
        Ok(())
    }

    fn file_name(&self) -> String {
        self.case.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.harness.compiler);
        command.current_dir(self.case.path.parent().expect("a case lies in a folder"));
        command.args(&self.variant.args).arg(self.file_name());
        command
    }

    fn compile(&self, extra: &[&str]) -> Result<Finished> {
        let is_dxc = self.variant.dialect().is_none();
        process::capture(self.command().args(extra).arg(if is_dxc { "-Fo" } else { "-o" }).arg(self.module))
    }

    fn succeed(&self, extra: &[&str]) -> Result<String> {
        let done = self.compile(extra)?;
        ensure!(done.code == Some(0), "the exit status is {:?}\n{}", done.code, done.log);
        Ok(done.log)
    }

    /// Every expected diagnostic is there, and the case's own file has no other.
    fn check_log(&self, log: &str) -> Result<()> {
        for text in &self.variant.prints {
            ensure!(log.contains(text), "it does not print `{text}`\n{log}");
        }
        let file = self.file_name();
        let mut actual: Vec<_> = log.lines().filter_map(|line| parse_diagnostic(line, &file)).collect();
        for Message { line, severity, text } in &self.case.messages {
            let found = actual.iter().position(|a| a.line == *line && a.severity == *severity && a.text.contains(text));
            actual.remove(found.with_context(|| format!("line {line} has no {severity} `{text}`\n{log}"))?);
        }
        actual.retain(|message| !self.variant.prints.iter().any(|text| message.text.contains(text)));
        ensure!(actual.is_empty(), "the {} on line {} is unexpected\n{log}", actual[0].severity, actual[0].line);
        Ok(())
    }

    fn check_module(&self) -> Result<()> {
        let is_tight = |arg: &String| arg == "-fvk-use-dx-layout" || arg == "-fvk-use-scalar-layout";
        let layout =
            if self.variant.args.iter().any(is_tight) { "--scalar-block-layout" } else { "--relax-block-layout" };
        self.harness.tools.validate(self.module, &[layout])?;
        if !self.variant.results.is_empty() {
            self.variant.run(&self.harness.device, &fs::read(self.module)?, 1)?;
        }
        Ok(())
    }

    /// Inline SPIR-V can declare variables that the compiler knows nothing about, and `-Os` hides members.
    fn check_reflection(&self) -> Result<()> {
        let is_inline = fs::read(&self.case.path)?.windows(8).any(|text| text == b"vk::ext_");
        if is_inline || self.variant.args.iter().any(|arg| arg == "-Os") {
            return Ok(());
        }
        let json = self.module.with_extension("json");
        self.succeed(&["--reflect", &json.to_string_lossy()])?;
        super::reflection::check(&fs::read(self.module)?, &fs::read(json)?)
    }

    fn check_disassembly(&self) -> Result<()> {
        if self.variant.occurrences.is_empty() {
            return Ok(());
        }
        let mut command = Command::new(self.harness.tools.program("spirv-dis")?);
        let text = process::capture(command.args(["--no-indent", "--no-color"]).arg(self.module))?.log;
        // Embedded source has lines too, and among them the very patterns.
        let instructions = text.lines().filter(|line| line.starts_with(['%', 'O']));
        for occurrence in &self.variant.occurrences {
            let count = instructions.clone().filter(|line| matches(line, &occurrence.pattern)).count();
            let is_right = occurrence.count.map_or(count > 0, |expected| count == expected);
            ensure!(is_right, "{count} lines match `{}`\n{text}", occurrence.pattern);
        }
        Ok(())
    }

    fn check_snapshot(&self, stage: &str) -> Result<()> {
        let actual = process::capture(self.command().args(["--emit", stage]))?.log;
        let variant = if self.index == 0 { String::new() } else { format!("{}.", self.index + 1) };
        let path = self.case.path.with_extension(format!("{variant}{stage}"));
        let expected = fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
        if actual != expected {
            if !self.harness.update {
                let diff = similar::TextDiff::from_lines(&expected, &actual);
                bail!("{} differs; `--update` rewrites it\n{}", path.display(), diff.unified_diff());
            }
            fs::write(path, actual)?;
        }
        Ok(())
    }
}

/// Reads `file:line:column: severity: text`.
fn parse_diagnostic(line: &str, file: &str) -> Option<Message> {
    let mut parts = line.strip_prefix(file)?.splitn(5, ':').skip(1);
    let (line, _column, severity, text) = (parts.next()?, parts.next()?, parts.next()?, parts.next()?);
    let severity = ["error", "warning"].into_iter().find(|name| severity.ends_with(name))?;
    Some(Message { line: line.parse().ok()?, severity, text: text.trim().to_owned() })
}

/// Whether `line` contains `pattern`, in which `*` stands for any text and a last `$` for the end of the line.
fn matches(line: &str, pattern: &str) -> bool {
    let line = format!("{line}$");
    pattern.split('*').try_fold(line.as_str(), |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_pieces_in_order() {
        assert!(matches("OpDecorate %a Binding 12", "OpDecorate * Binding 1"));
        assert!(!matches("OpDecorate %a Binding 12", "OpDecorate * Binding 1$"));
        assert!(!matches("OpDecorate %a Binding 12", "Binding*OpDecorate"));
    }
}
