//! Where source text comes from. The library reads no file except through a [`FileSystem`].

use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs, io};

pub use hlsl_syntax::decode;
use path_clean::PathClean;

/// Gives the compiler its source files.
///
/// A closure from a path to the file's bytes is a file system, which makes it an include callback.
pub trait FileSystem: Send + Sync {
    /// The bytes of a file, given its [identity](Self::identity).
    /// [`io::ErrorKind::NotFound`] makes the include search try its next candidate.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The one name shared by every way of spelling `path`, by which `#pragma once` and edits find a file.
    fn identity(&self, path: &Path) -> PathBuf {
        path.clean()
    }

    /// A file whose path differs from the missing `path` only in letter case, for the error message.
    fn find_ignoring_case(&self, _path: &Path) -> Option<PathBuf> {
        None
    }
}

impl<F: Fn(&Path) -> Option<Vec<u8>> + Send + Sync> FileSystem for F {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self(path).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// The operating system's files. By default, relative paths start at the current directory.
#[derive(Debug, Default)]
pub struct Disk {
    root: OnceLock<PathBuf>,
}

impl Disk {
    /// The disk as seen from `folder`.
    pub fn at(folder: &Path) -> Disk {
        Disk { root: Disk::default().identity(folder).into() }
    }
}

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(self.identity(path))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        let mut identity = match path.is_absolute() {
            true => PathBuf::new(),
            false => self.root.get_or_init(|| env::current_dir().unwrap_or_default()).clone(),
        };
        for part in path.components().filter(|&part| part != Component::CurDir) {
            if part != Component::ParentDir {
                identity.push(part);
                continue;
            }
            // Windows goes up by the spelling, and other systems from where a link leads.
            if !cfg!(windows) && identity.is_symlink() {
                identity = identity.canonicalize().unwrap_or(identity);
            }
            identity.pop();
        }
        identity
    }

    fn find_ignoring_case(&self, path: &Path) -> Option<PathBuf> {
        path.components().try_fold(PathBuf::new(), |folder, part| {
            let exact = folder.join(part);
            if !matches!(part, Component::Normal(_)) || self.identity(&exact).exists() {
                return Some(exact);
            }
            let entries = fs::read_dir(self.identity(&folder)).ok()?;
            let names = entries.flatten().map(|entry| entry.file_name());
            Some(folder.join(names.filter(|name| name.eq_ignore_ascii_case(part)).min()?))
        })
    }
}

/// A path as its user wrote it, where backslashes separate folders on every system.
pub fn portable_path(path: impl AsRef<Path>) -> PathBuf {
    match path.as_ref().to_str() {
        Some(text) if !std::path::is_separator('\\') => text.replace('\\', "/").into(),
        _ => path.as_ref().to_owned(),
    }
}

/// A path as text for other programs, with slashes between its folders on every system.
pub fn portable_text(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
