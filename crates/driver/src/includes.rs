//! The include search.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use hlsl_syntax::{IncludeRequest, Includer, LexedFile, SourceFile};
use path_clean::PathClean;
use rustc_hash::FxHashMap;

use crate::files::{FileSystem, portable_path};
use crate::headers;
use crate::options::Options;
use crate::report::Report;

/// Why a file has no text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ReadError {
    Missing,
    Other(String),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> ReadError {
        use io::ErrorKind::{IsADirectory, NotADirectory, NotFound};
        let is_missing = matches!(error.kind(), NotFound | NotADirectory | IsADirectory);
        if is_missing { ReadError::Missing } else { ReadError::Other(error.to_string()) }
    }
}

/// Gives the tokens of the file with some [identity](FileSystem::identity), from a cache or not.
pub(crate) type Lexer<'a> = dyn Fn(&Path) -> Result<Arc<LexedFile>, ReadError> + 'a;

/// Gives [`FileSystem::find_ignoring_case`], from a cache or not.
pub(crate) type NearMissFinder<'a> = dyn Fn(&Path) -> Option<PathBuf> + 'a;

/// Finds the files of one compile.
pub(crate) struct Resolver<'a> {
    files: &'a dyn FileSystem,
    lex: &'a Lexer<'a>,
    near_miss: &'a NearMissFinder<'a>,
    options: &'a Options,
    /// Every path tried, by identity. A file keeps the spelling under which it was first found.
    tried: FxHashMap<PathBuf, Result<SourceFile, ReadError>>,
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(
        files: &'a dyn FileSystem,
        lex: &'a Lexer<'a>,
        near_miss: &'a NearMissFinder<'a>,
        options: &'a Options,
    ) -> Resolver<'a> {
        Resolver { files, lex, near_miss, options, tried: FxHashMap::default() }
    }

    /// The file at `path`. One that cannot be read is reported, and stands as empty.
    pub(crate) fn main_file(&mut self, path: &Path, report: &mut Report<'_>) -> SourceFile {
        self.first_of(path.display(), [path.to_owned()].into_iter()).unwrap_or_else(|message| {
            report.add_error(&message);
            SourceFile::new(&path.to_string_lossy(), "")
        })
    }

    fn open(&mut self, path: &Path) -> &Result<SourceFile, ReadError> {
        let identity = self.files.identity(path);
        // Windows opens one file under any letter case, and `#pragma once` must know that it is the same.
        let key = if cfg!(windows) { identity.as_os_str().to_ascii_lowercase().into() } else { identity.clone() };
        self.tried.entry(key).or_insert_with(|| {
            (self.lex)(&identity).map(|lexed| SourceFile { path: path.to_string_lossy().into(), lexed })
        })
    }

    fn first_of(
        &mut self,
        name: impl fmt::Display,
        mut candidates: impl Iterator<Item = PathBuf> + Clone,
    ) -> Result<SourceFile, String> {
        for path in candidates.clone() {
            match self.open(&path) {
                Ok(file) => return Ok(file.clone()),
                Err(ReadError::Missing) => {}
                Err(ReadError::Other(reason)) => return Err(format!("cannot read '{}': {reason}", path.display())),
            }
        }
        let near_miss = candidates.find_map(|path| (self.near_miss)(&path).filter(|other| self.open(other).is_ok()));
        Err(match near_miss {
            Some(other) => format!("'{name}' file not found; '{}' differs only in letter case", other.display()),
            None => format!("'{name}' file not found"),
        })
    }
}

impl Includer for Resolver<'_> {
    /// As in DXC, `"name"` is sought beside each file being read, innermost first, and then in the `-I` folders.
    /// `<name>` is sought in the `-I` folders first, and last among the built-in headers.
    fn include(&mut self, request: IncludeRequest<'_>) -> Result<SourceFile, String> {
        let name = portable_path(request.name);
        // For glslang and glslc, angle brackets mean the search path alone.
        let includers = if request.angled && self.options.lowering.is_glslang() { &[] } else { request.includers };
        let beside_includers = includers.iter().rev().filter_map(|file| Path::new(&*file.path).parent());
        let include_dirs = &self.options.include_dirs;
        let (early, late) = include_dirs.split_at(if request.angled { include_dirs.len() } else { 0 });
        let folders =
            early.iter().map(PathBuf::as_path).chain(beside_includers).chain(late.iter().map(PathBuf::as_path));
        let files = self.files;
        let built_in =
            || (request.angled && !self.options.lowering.is_glslang()).then(|| headers::find(request.name))?;
        self.first_of(request.name, folders.map(|folder| tidy(&folder.join(&name), files)))
            .or_else(|message| built_in().unwrap_or(Err(message)))
    }
}

/// `path` without `.` and `..`, for messages and depfiles. Dropping `link/..` would name another file.
fn tidy(path: &Path, files: &dyn FileSystem) -> PathBuf {
    let by_spelling = path.clean();
    let identity = path.components().any(|part| part == Component::ParentDir).then(|| files.identity(path));
    identity.filter(|identity| *identity != files.identity(&by_spelling)).unwrap_or(by_spelling)
}
