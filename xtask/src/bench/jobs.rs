//! The compiles to measure: a user's list, or the corpus.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::corpus::{self, case::Case};

/// One compile.
#[derive(Clone)]
pub struct Job {
    pub id: String,
    /// The working folder.
    pub dir: PathBuf,
    pub file: String,
    pub args: Vec<String>,
    /// Whether `args` are glslang's rather than DXC's.
    pub is_glslang: bool,
}

/// Reads one JSON object a line: `id`, `file`, `args`, and optionally `dir` (relative to the list) and `dialect`.
pub fn read_list(path: &Path) -> Result<Vec<Job>> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let base = std::path::absolute(path)?.with_file_name("");
    let parse = |(number, line)| {
        Job::from_json(&serde_json::from_str(line)?, &base).with_context(|| format!("line {number} is not a job"))
    };
    (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).map(parse).collect()
}

/// The first variant of each case that compiles with DXC's arguments.
pub fn from_corpus() -> Result<Vec<Job>> {
    let mut jobs = Vec::new();
    for path in corpus::files()? {
        let case = Case::read(&path)?;
        let variant = &case.variants[0];
        if !case.must_fail(variant) && variant.dialect().is_none() {
            jobs.push(Job::of_file(&path, &variant.args));
        }
    }
    Ok(jobs)
}

impl Job {
    /// A job with DXC's arguments, named after its file.
    pub fn of_file(path: &Path, args: &[impl ToString]) -> Job {
        let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let args = args.iter().map(ToString::to_string).collect();
        Job { id: file.clone(), dir: path.with_file_name(""), file, args, is_glslang: false }
    }

    fn from_json(row: &Value, base: &Path) -> Option<Job> {
        let text = |value: &Value| value.as_str().map(str::to_owned);
        Some(Job {
            id: text(&row["id"])?,
            dir: base.join(row["dir"].as_str().unwrap_or("")),
            file: text(&row["file"])?,
            args: row["args"].as_array()?.iter().map(text).collect::<Option<_>>()?,
            is_glslang: row["dialect"] == "glslang",
        })
    }

    /// The values of a one-letter flag, whether they are joined to it or follow it.
    pub fn values(&self, flag: &'static str) -> impl Iterator<Item = &str> {
        self.args.iter().enumerate().filter_map(move |(at, word)| match word.strip_prefix(flag)? {
            "" => self.args.get(at + 1).map(String::as_str),
            joined => Some(joined),
        })
    }

    pub fn entry_point(&self) -> &str {
        self.values(if self.is_glslang { "-e" } else { "-E" }).next().unwrap_or("main")
    }

    /// The same job on glslang's command line, if glslang has its stage.
    pub fn glslang_args(&self) -> Option<Vec<String>> {
        const STAGES: [(&str, &str); 6] =
            [("vs", "vert"), ("ps", "frag"), ("cs", "comp"), ("gs", "geom"), ("hs", "tesc"), ("ds", "tese")];
        if self.is_glslang {
            return Some(self.args.clone());
        }
        let profile = self.values("-T").next()?;
        let (_, stage) = STAGES.iter().find(|(prefix, _)| profile.starts_with(prefix))?;
        let mut args = ["-D", "-V", "--amb", "-S", stage, "-e", self.entry_point()].map(String::from).to_vec();
        args.extend(["-D", "-I"].iter().flat_map(|flag| self.values(flag).map(move |value| format!("{flag}{value}"))));
        for environment in self.values("-fspv-target-env=") {
            args.extend(["--target-env".into(), environment.chars().take("vulkan1.x".len()).collect()]);
        }
        args.extend(self.args.contains(&"-enable-16bit-types".into()).then(|| "--hlsl-enable-16bit-types".into()));
        Some(args)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dxc_arguments_are_translated_for_glslang() {
        let args = ["-T", "ps_6_0", "-Eshade", "-D", "A=1", "-Iinc", "-fspv-target-env=vulkan1.1spirv1.4"];
        let translated = Job::of_file(Path::new("a.hlsl"), &args).glslang_args().unwrap();
        assert_eq!(translated.join(" "), "-D -V --amb -S frag -e shade -DA=1 -Iinc --target-env vulkan1.1");
    }
}
