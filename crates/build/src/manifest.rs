//! Reads `shaders.toml` and expands its permutations.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use hlslc::command_line::{self, Dialect, Task};
use hlslc::files::portable_path;
use hlslc::{Disk, FileSystem};
use parking_lot::Mutex;
use path_clean::PathClean;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use toml::Spanned;

/// How many permutations one `[[shader]]` may have, before exclusions.
pub const MAX_PERMUTATIONS: usize = 1 << 20;

/// A project's shaders, with every permutation spelled out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Manifest {
    /// The absolute path of the manifest's folder, where the relative paths in `targets` start.
    pub folder: PathBuf,
    /// In the manifest's order.
    pub targets: Vec<Target>,
    /// The absolute path of each `@FILE` among the arguments.
    pub response_files: Vec<PathBuf>,
}

/// One permutation of one shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// The module's path.
    pub output: PathBuf,
    /// The job and all its outputs, as the single command would have them.
    pub task: Task,
}

/// What is wrong with a manifest. It displays as `file:line:column: error: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ManifestError {
    /// The manifest's path.
    pub path: PathBuf,
    /// The line and the column in bytes, both from 1; absent if the file cannot be read.
    pub position: Option<(usize, usize)>,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for ManifestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.position {
            write!(f, "{}:{line}:{column}: ", self.path.display())?;
        }
        write!(f, "error: {}", self.message)
    }
}

impl std::error::Error for ManifestError {}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(default)]
    defaults: Defaults,
    #[serde(default)]
    shader: Vec<Spanned<Shader>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Defaults {
    dialect: Option<String>,
    args: Vec<String>,
    include: Vec<String>,
    defines: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Shader {
    file: String,
    output: String,
    dialect: Option<String>,
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    include: Vec<String>,
    #[serde(default)]
    defines: BTreeMap<String, Value>,
    #[serde(default)]
    permute: BTreeMap<String, Vec<Value>>,
    #[serde(default)]
    exclude: Vec<BTreeMap<String, Value>>,
}

/// A macro's value, as source text.
#[derive(Deserialize, PartialEq)]
#[serde(try_from = "toml::Value")]
struct Value(String);

impl TryFrom<toml::Value> for Value {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Value, Self::Error> {
        Ok(Value(match value {
            toml::Value::String(text) => text,
            toml::Value::Integer(number) => number.to_string(),
            toml::Value::Float(number) => format!("{number:?}"),
            toml::Value::Boolean(truth) => u8::from(truth).to_string(),
            _ => return Err("a macro's value must be a number, a boolean or a string"),
        }))
    }
}

/// One value for each permuted macro.
type Permutation<'a> = Vec<(&'a String, &'a Value)>;

impl Manifest {
    /// Reads the manifest at `path`.
    pub fn load(path: &Path) -> Result<Manifest, ManifestError> {
        let bytes = std::fs::read(path).map_err(|error| {
            let message = format!("cannot read '{}': {error}", path.display());
            ManifestError { path: path.into(), position: None, message }
        })?;
        Manifest::parse(path, &hlslc::files::decode(bytes))
    }

    /// Reads `text` as the manifest at `path`.
    pub fn parse(path: &Path, text: &str) -> Result<Manifest, ManifestError> {
        let line_of = |offset: usize| text[..offset].matches('\n').count() + 1;
        let error_at = |offset: usize, message: &str| {
            let column = text[..offset].rsplit('\n').next().map_or(0, str::len) + 1;
            ManifestError { path: path.into(), position: Some((line_of(offset), column)), message: message.into() }
        };
        let document: Document = toml::from_str(text)
            .map_err(|error| error_at(error.span().map_or(0, |span| span.start), error.message()))?;

        let folder = folder_of(path);
        let files = Recorder { disk: Disk::at(&folder), read: Mutex::default() };
        let mut targets = Vec::new();
        let mut writers = FxHashMap::default();
        for shader in &document.shader {
            let start = shader.span().start;
            let expanded =
                shader.get_ref().expand(&document.defaults, &files).map_err(|text| error_at(start, &text))?;
            for path in expanded.iter().flat_map(Target::written_paths) {
                let advice = match writers.insert(files.disk.identity(path), start) {
                    None => continue,
                    Some(other) if other == start => "put each permuted {NAME} in its path".to_owned(),
                    Some(other) => format!("the other is on line {}", line_of(other)),
                };
                return Err(error_at(start, &format!("two jobs write '{}'; {advice}", path.display())));
            }
            targets.extend(expanded);
        }
        Ok(Manifest { folder, targets, response_files: files.read.into_inner() })
    }
}

/// The absolute path of the folder that holds the manifest at `path`.
pub(crate) fn folder_of(path: &Path) -> PathBuf {
    Disk::default().identity(path.parent().unwrap_or(path))
}

/// The disk, with a list of what was read from it.
struct Recorder {
    disk: Disk,
    read: Mutex<Vec<PathBuf>>,
}

impl FileSystem for Recorder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read.lock().push(self.disk.identity(path));
        self.disk.read(path)
    }
}

impl Target {
    fn written_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.task.outputs.iter().filter_map(|output| output.path.as_ref()).chain(&self.task.diagnostics_file)
    }
}

impl Shader {
    fn expand(&self, defaults: &Defaults, files: &dyn FileSystem) -> Result<Vec<Target>, String> {
        let dialect = match self.dialect.as_ref().or(defaults.dialect.as_ref()) {
            Some(name) => Dialect::from_name(name).ok_or(format!("dialect '{name}' is not dxc, glslang or glslc"))?,
            None => Dialect::Dxc,
        };
        let mut args = [defaults.args.as_slice(), &self.args].concat();
        args.extend(self.include.iter().chain(&defaults.include).map(|folder| format!("-I{folder}")));
        let mut defines: BTreeMap<_, _> = defaults.defines.iter().chain(&self.defines).collect();
        defines.retain(|name, _| !self.permute.contains_key(*name));
        args.extend(defines.into_iter().map(define_flag));
        let args = command_line::expand_response_files(args, files).map_err(|error| error.to_string())?;
        self.permutations()?.iter().map(|permutation| self.target(dialect, &args, permutation)).collect()
    }

    fn permutations(&self) -> Result<Vec<Permutation<'_>>, String> {
        let count = self.permute.values().fold(1, |count: usize, values| count.saturating_mul(values.len()));
        if count > MAX_PERMUTATIONS {
            return Err(format!("more than {MAX_PERMUTATIONS} permutations"));
        }
        if let Some((name, _)) = self.permute.iter().find(|(_, values)| values.is_empty()) {
            return Err(format!("'{name}' has no values to permute"));
        }
        let is_permuted =
            |(name, value): &(&String, &Value)| self.permute.get(*name).is_some_and(|all| all.contains(value));
        if let Some((name, value)) = self.exclude.iter().flatten().find(|setting| !is_permuted(setting)) {
            return Err(format!("'exclude' names {name} = {}, which is not among the permutations", value.0));
        }

        let mut permutations = vec![Permutation::new()];
        for (name, values) in &self.permute {
            permutations = permutations
                .iter()
                .flat_map(|start| values.iter().map(move |value| [start.as_slice(), &[(name, value)]].concat()))
                .collect();
        }
        let is_excluded = |chosen: &Permutation<'_>| {
            self.exclude.iter().any(|rule| rule.iter().all(|setting| chosen.contains(&setting)))
        };
        permutations.retain(|permutation| !is_excluded(permutation));
        Ok(permutations)
    }

    fn target(&self, dialect: Dialect, args: &[String], permutation: &Permutation<'_>) -> Result<Target, String> {
        let fill = |text: &String| {
            let replace =
                |text: String, (name, value): &(&String, &Value)| text.replace(&format!("{{{name}}}"), &value.0);
            if text.contains('{') { permutation.iter().fold(text.clone(), replace) } else { text.clone() }
        };
        let output = fill(&self.output);
        if output.is_empty() {
            return Err("'output' is empty".to_owned());
        }
        if output.contains('{') {
            return Err(format!("the output '{output}' has a placeholder that 'permute' does not name"));
        }
        let mut args: Vec<_> = args.iter().map(fill).chain(permutation.iter().copied().map(define_flag)).collect();
        args.extend([dialect.output_flag().to_owned(), output.clone()]);
        let file = portable_path(fill(&self.file));
        let task = command_line::parse_task(dialect, file, &args).map_err(|error| error.to_string())?;
        if task.outputs.iter().any(|output| output.path.is_none()) {
            return Err("'args' asks for something on standard output, which a build cannot give".to_owned());
        }
        Ok(Target { output: portable_path(&output).clean(), task })
    }
}

fn define_flag((name, value): (&String, &Value)) -> String {
    format!("-D{name}={}", value.0)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::Shard;

    fn parse(text: &str) -> Result<Manifest, ManifestError> {
        Manifest::parse(Path::new("shaders.toml"), text)
    }

    const BLUR: &str = r#"
        [defaults]
        args = ["-T", "cs_6_0"]
        defines = { FAST = true, RADIUS = 9 }

        [[shader]]
        file = "blur.hlsl"
        args = ["-E", "blur{AXIS}"]
        output = "out/{AXIS}{RADIUS}.spv"
        permute = { RADIUS = [1, 2.0], AXIS = ["X", "Y"] }
        exclude = [{ AXIS = "Y", RADIUS = 1 }]
    "#;

    #[test]
    fn permutations_fill_placeholders_and_define_macros() {
        let describe = |target: &Target| {
            let options = &target.task.job.options;
            let macros: Vec<_> =
                options.macros.iter().map(|m| format!("{}={}", m.name, m.value.as_ref().unwrap())).collect();
            let name = target.output.file_name().unwrap().display();
            format!("{name} {} {}\n", options.lowering.entry_point.as_ref().unwrap(), macros.join(" "))
        };
        expect![[r#"
            X1.spv blurX FAST=1 AXIS=X RADIUS=1
            X2.0.spv blurX FAST=1 AXIS=X RADIUS=2.0
            Y2.0.spv blurY FAST=1 AXIS=Y RADIUS=2.0
        "#]]
        .assert_eq(&parse(BLUR).unwrap().targets.iter().map(describe).collect::<String>());
    }

    #[test]
    fn every_target_is_in_exactly_one_shard() {
        let shards: Vec<Shard> = ["1/3", "2/3", "3/3"].map(|text| text.parse().unwrap()).into();
        for target in parse(BLUR).unwrap().targets {
            assert_eq!(shards.iter().filter(|shard| shard.contains(&target)).count(), 1);
        }
        assert!(["0/3", "4/3", "1/0", "2"].iter().all(|text| text.parse::<Shard>().is_err()));
    }

    #[test]
    fn mistakes_are_reported_at_their_line() {
        let shader = "[[shader]]\nfile = 'a.hlsl'\nargs = ['-Tcs_6_0']\n";
        let mistakes = [
            format!("{shader}output = 'a.spv'\n{shader}output = './a.spv'"),
            format!("{shader}output = 'a.spv'\npermute = {{ N = [1, 2] }}"),
            format!("{shader}output = '{{M}}.spv'\npermute = {{ N = [1] }}"),
            format!("{shader}output = '{{N}}.spv'\npermute = {{ N = [1] }}\nexclude = [{{ N = 2 }}]"),
            format!("{shader}output = 'a.spv'\ndefines = {{ N = [1] }}"),
            format!("{shader}output = 'a.spv'\ndialect = 'glslc'"),
            shader.to_owned(),
            (0..21).fold(format!("{shader}output = 'a.spv'"), |text, n| format!("{text}\npermute.M{n} = [0, 1]")),
        ];
        expect![[r#"
            shaders.toml:5:1: error: two jobs write './a.spv'; the other is on line 1
            shaders.toml:1:1: error: two jobs write 'a.spv'; put each permuted {NAME} in its path
            shaders.toml:1:1: error: the output '{M}.spv' has a placeholder that 'permute' does not name
            shaders.toml:1:1: error: 'exclude' names N = 2, which is not among the permutations
            shaders.toml:5:17: error: a macro's value must be a number, a boolean or a string
            shaders.toml:1:1: error: unknown argument '-Tcs_6_0'
            shaders.toml:1:1: error: missing field `output`
            shaders.toml:1:1: error: more than 1048576 permutations
        "#]]
        .assert_eq(&mistakes.map(|text| format!("{}\n", parse(&text).unwrap_err())).concat());
    }
}
