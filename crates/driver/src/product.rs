//! The forms in which the result of a compile can be written.

use std::fmt::Write;
use std::io;
use std::path::{Path, PathBuf};

use crate::command_line::STDIN;
use crate::compilation::Compilation;
use crate::files::portable_text;
use crate::options::{Dump, Phase};

/// A form of a compile's result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Product {
    /// The module, as little-endian bytes.
    Binary,
    /// The module, in the notation of `spirv-dis`.
    Assembly,
    /// The module, in glslang's columns.
    Listing,
    /// The module, as C source.
    Array(ArrayStyle),
    /// The module's interface, as JSON.
    Reflection,
    /// The module's interface, as `glslang -q` prints it.
    GlslangReflection,
    /// A by-product that the job's options ask for.
    Dump(Dump),
    /// A make rule.
    Depfile {
        /// What depends on the source files.
        target: PathBuf,
    },
    /// The included files, one a line.
    IncludedFiles,
}

/// A way to write a module as C source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ArrayStyle {
    /// An array of `unsigned char`, as DXC's `-Fh` writes.
    Bytes {
        /// The array's name.
        name: String,
    },
    /// An array of `uint32_t`, as glslang's `--vn` writes.
    Words {
        /// The array's name.
        name: String,
    },
    /// The words in braces.
    Initializer,
    /// The words alone.
    Numbers,
}

impl Product {
    /// This form of `compilation`; `None` if the compile failed or its options did not ask for it.
    ///
    /// The error is for a module that has no text form, because its inline SPIR-V is not in the grammar.
    pub fn render(&self, compilation: &Compilation) -> Option<io::Result<Vec<u8>>> {
        let decoded = |text: Result<String, _>| {
            let explain =
                |error| io::Error::other(format!("the module has inline SPIR-V that cannot be listed: {error}"));
            Some(text.map(String::into_bytes).map_err(explain))
        };
        let text = match self {
            Product::Binary => return Some(Ok(to_bytes(compilation.spirv()?))),
            Product::Assembly => return decoded(spirv_emit::disassemble(compilation.spirv()?)),
            Product::Listing => return decoded(spirv_emit::listing(compilation.spirv()?)),
            Product::Array(style) => style.render(compilation.spirv()?),
            Product::Reflection => compilation.reflection()?.to_json(),
            Product::GlslangReflection => compilation.reflection()?.to_glslang_text(),
            Product::Dump(dump) => compilation.dump(*dump)?.to_owned(),
            Product::Depfile { target } => make_rule(target, compilation.files()),
            Product::IncludedFiles => compilation.files().skip(1).map(|path| format!("{}\n", path.display())).collect(),
        };
        Some(Ok(text.into_bytes()))
    }

    /// The last phase that has to run for it.
    pub(crate) fn phase(&self) -> Phase {
        match self {
            Product::Depfile { .. } | Product::IncludedFiles => Phase::Preprocess,
            Product::Dump(dump) => dump.phase(),
            _ => Phase::Generate,
        }
    }

    pub(crate) fn needs_interface(&self) -> bool {
        matches!(self, Product::Reflection | Product::GlslangReflection | Product::Dump(Dump::Tree))
    }

    pub(crate) fn dump(&self) -> Option<Dump> {
        if let Product::Dump(dump) = self { Some(*dump) } else { None }
    }
}

impl ArrayStyle {
    fn render(&self, words: &[u32]) -> String {
        match self {
            ArrayStyle::Bytes { name } => {
                format!("const unsigned char {name}[] = {{\n{}}};\n", hex_rows(&to_bytes(words), 16))
            }
            ArrayStyle::Words { name } => {
                format!("#pragma once\nconst uint32_t {name}[] = {{\n{}}};\n", hex_rows(words, 8))
            }
            ArrayStyle::Initializer => format!("{{\n{}}}\n", hex_rows(words, 8)),
            ArrayStyle::Numbers => hex_rows(words, 8),
        }
    }
}

fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn hex_rows<T: std::fmt::LowerHex>(numbers: &[T], per_row: usize) -> String {
    let width = "0x".len() + 2 * size_of::<T>();
    let mut text = String::new();
    for (index, number) in numbers.iter().enumerate() {
        let separator = match index {
            0 => "    ",
            _ if index % per_row == 0 => ",\n    ",
            _ => ", ",
        };
        _ = write!(text, "{separator}{number:#0width$x}");
    }
    text + "\n"
}

fn make_rule<'a>(target: &Path, sources: impl Iterator<Item = &'a Path>) -> String {
    // On Windows a colon ends a drive's name, which make knows.
    let colon = if cfg!(windows) { ":" } else { "\\:" };
    let escape = |path: &Path| {
        portable_text(path).replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$").replace(':', colon)
    };
    let sources: Vec<_> = sources.filter(|path| *path != STDIN).map(escape).collect();
    format!("{}: {}\n", escape(target), sources.join(" \\\n "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn make_rules_escape_what_make_would_misread() {
        let sources = [STDIN, "my shaders/a.hlsl", "#1/$.h"].map(Path::new);
        assert_eq!(make_rule(Path::new("a.spv"), sources.into_iter()), "a.spv: my\\ shaders/a.hlsl \\\n \\#1/$$.h\n");
        let expected = if cfg!(windows) { "c:/a.spv: \n" } else { "c\\:/a.spv: \n" };
        assert_eq!(make_rule(Path::new("c:/a.spv"), std::iter::empty()), expected);
    }

    #[test]
    fn arrays_hold_little_endian_bytes_or_whole_words() {
        let bytes = ArrayStyle::Bytes { name: "g_main".into() }.render(&[0x0723_0203]);
        assert_eq!(bytes, "const unsigned char g_main[] = {\n    0x03, 0x02, 0x23, 0x07\n};\n");
        assert_eq!(ArrayStyle::Initializer.render(&[0x0723_0203, 1]), "{\n    0x07230203, 0x00000001\n}\n");
    }
}
