//! `cargo xtask mutate`: changes valid shaders token by token. Each result must be a diagnostic or a valid module.

use std::fs;
use std::ops::Range;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use fastrand::Rng;
use rayon::prelude::*;
use regex_lite::Regex;

use crate::bench::jobs::{self, Job};
use crate::corpus::Harness;
use crate::process;

/// The seeds that `cargo xtask test` tries.
pub const SHORT_RUN: Range<u64> = 0..400;

/// Tokens that can often stand for one another, so that many mutants get past the checker.
const FAMILIES: [&str; 8] = [
    "bool int uint float half double int64_t min16float bool2 int3 uint2 uint4 float1 float2 float3 float4 half4 \
     double2 float1x1 float1x3 float2x1 float2x2 float3x4 float4x4 int2x2 bool2x2 void",
    "+ - * / % & | ^ << >> && || < >= == != = += <<= %= ,",
    "in out inout const static uniform groupshared precise row_major column_major nointerpolation globallycoherent",
    "break continue discard return",
    "if while switch",
    "x y w xx yx xyz wzyx _m00 _m01_m10",
    "Texture1D Texture2D Texture3D TextureCube Texture2DArray Texture2DMS RWTexture2D RWTexture3D Buffer RWBuffer \
     StructuredBuffer RWStructuredBuffer AppendStructuredBuffer ConstantBuffer TextureBuffer",
    "SamplerState SamplerComparisonState ByteAddressBuffer RWByteAddressBuffer Texture2D",
];
const NUMBERS: [&str; 12] = ["0", "1", "2", "3", "5", "33", "-1", "65536", "2147483648", "0xffffffff", "0.5", "1e39"];

pub fn run(mut args: pico_args::Arguments) -> Result<ExitCode> {
    let first: u64 = args.opt_value_from_str("--seed")?.unwrap_or(0);
    let count: u64 = args.opt_value_from_str("--count")?.unwrap_or(10_000);
    let list: Option<PathBuf> = args.opt_value_from_str("--jobs")?;
    let harness = Harness::new(args.opt_value_from_str("--compiler")?, false)?;
    ensure!(crate::free_arguments(args)?.is_empty(), "this task takes only flags");
    let jobs = list.map_or_else(jobs::from_corpus, |list| jobs::read_list(&list))?;
    Ok(if harness.mutants(&jobs, first..first + count)? == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Refused,
    Compiled,
    Failed,
}

impl Harness {
    /// Tests the mutants with these seeds, and gives how many fail. Each of those is saved.
    pub fn mutants(&self, jobs: &[Job], seeds: Range<u64>) -> Result<usize> {
        let read = |job: &Job| anyhow::Ok(String::from_utf8_lossy_owned(fs::read(job.dir.join(&job.file))?));
        let mut shaders = jobs.iter().map(|job| Ok((job, read(job)?))).collect::<Result<Vec<_>>>()?;
        // With inline SPIR-V, an invalid module may be just what the source asks for.
        shaders.retain(|(_, text)| !["vk::ext_", "vk::Spirv"].iter().any(|word| text.contains(word)));
        // Modules are validated for Vulkan, which takes no library for a linker.
        shaders.retain(|(job, _)| !job.args.iter().any(|arg| arg.contains("=universal")));
        ensure!(!shaders.is_empty(), "there is no shader to mutate");
        let outcomes = seeds.into_par_iter().map(|seed| {
            let (job, text) = &shaders[Rng::with_seed(!seed).usize(..shaders.len())];
            self.try_mutant(job, text, seed)
        });
        let outcomes = outcomes.collect::<Result<Vec<_>>>()?;
        let count = |wanted| outcomes.iter().filter(|&&outcome| outcome == wanted).count();
        let [refused, compiled, failed] = [Outcome::Refused, Outcome::Compiled, Outcome::Failed].map(count);
        println!("mutants: {refused} refused, {compiled} compiled to valid modules, {failed} did neither");
        Ok(failed)
    }

    fn try_mutant(&self, job: &Job, text: &str, seed: u64) -> Result<Outcome> {
        let mut random = Rng::with_seed(seed);
        let mutant = (0..random.usize(1..=2)).fold(text.to_owned(), |text, _| mutate(&text, &mut random));
        let mut args: Vec<_> =
            job.is_glslang.then(|| "glslang".to_owned()).into_iter().chain(job.args.clone()).collect();
        args.extend(random.bool().then(|| "-Od".to_owned()));
        let fault = match self.compile_mutant(job, &args, &mutant) {
            Ok(outcome) => return Ok(outcome),
            Err(fault) => fault,
        };
        let path = crate::root().join(format!("target/mutants/{seed}.hlsl"));
        fs::create_dir_all(path.with_file_name(""))?;
        fs::write(&path, &mutant)?;
        let changes = similar::TextDiff::from_lines(text, &mutant).unified_diff().context_radius(0).to_string();
        println!("FAILED {} with `{}`, from {}: {fault:#}\n{changes}", path.display(), args.join(" "), job.id);
        Ok(Outcome::Failed)
    }

    fn compile_mutant(&self, job: &Job, args: &[String], mutant: &str) -> Result<Outcome> {
        let folder = tempfile::tempdir()?;
        let original = job.dir.join(&job.file);
        let source = folder.path().join(original.file_name().unwrap_or_default());
        let module = folder.path().join("mutant.spv");
        fs::write(&source, mutant)?;
        let mut command = Command::new(&self.compiler);
        command.current_dir(&job.dir).args(args).arg(format!("-I{}", original.with_file_name("").display()));
        let done = process::capture(command.arg(if job.is_glslang { "-o" } else { "-Fo" }).arg(&module).arg(source))?;
        match done.code {
            Some(0) => self.tools.validate(&module, &["--scalar-block-layout"]).map(|()| Outcome::Compiled),
            Some(1) if done.log.to_lowercase().contains("error") && !done.log.contains("internal") => {
                Ok(Outcome::Refused)
            }
            code => bail!("the exit status is {code:?}\n{}", done.log),
        }
    }
}

/// Changes one token or one line.
fn mutate(text: &str, random: &mut Rng) -> String {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"//.*|"[^"\n]*"|\.?\d[\w.]*|\w+|<<=?|>>=?|&&|\|\||\+\+|--|::|[-+*/%&|^<>=!]=|\S"#)
            .expect("it is valid")
    });
    let tokens: Vec<_> = TOKEN.find_iter(text).filter(|token| !token.as_str().starts_with("//")).collect();
    let Some(token) = random.choice(&tokens) else { return text.to_owned() };
    let line_around = |offset: usize| {
        text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
            ..text[offset..].find('\n').map_or(text.len(), |length| offset + length)
    };
    let (other, line) = (tokens[random.usize(..tokens.len())], line_around(token.start()));
    let (range, replacement) = match random.u8(..16) {
        0 => (token.range(), String::new()),
        1 => (token.range(), format!("{} {}", other.as_str(), token.as_str())),
        2 => (line, String::new()),
        3 | 4 => (line.start..line.start, format!("{}\n", &text[line_around(other.start())])),
        _ => {
            let replaceable = tokens.iter().filter(|token| !"(){}[];.:".contains(token.as_str()));
            let token = random.choice(replaceable.collect::<Vec<_>>()).unwrap_or(token);
            (token.range(), similar_token(token.as_str(), &tokens, random).to_owned())
        }
    };
    format!("{} {replacement} {}", &text[..range.start], &text[range.end..])
}

fn similar_token<'a>(token: &str, tokens: &[regex_lite::Match<'a>], random: &mut Rng) -> &'a str {
    let family_of = |token: &str| FAMILIES.into_iter().find(|family| family.split(' ').any(|member| member == token));
    let is_name = |text: &&str| text.starts_with(char::is_alphabetic) && family_of(text).is_none();
    let choices: Vec<&str> = match family_of(token) {
        Some(family) => family.split(' ').collect(),
        None if token.trim_start_matches('.').starts_with(|first: char| first.is_ascii_digit()) => NUMBERS.into(),
        None => tokens.iter().map(|other| other.as_str()).filter(is_name).collect(),
    };
    random.choice(choices).unwrap_or_default()
}
