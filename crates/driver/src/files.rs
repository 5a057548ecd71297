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
        if path.is_absolute() {
            return path.clean();
        }
        self.root.get_or_init(|| env::current_dir().unwrap_or_default()).join(path).clean()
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

/// A path from a command line or an `#include`, where backslashes separate folders on every system.
pub fn portable_path(text: &str) -> PathBuf {
    if std::path::is_separator('\\') { text.into() } else { text.replace('\\', "/").into() }
}

/// Replaces the file at `path` in one step, so that a full disk or a kill leaves the old contents whole.
pub fn write_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(link) if link.is_symlink() && path.is_file() => return write_atomically(&fs::canonicalize(path)?, contents),
        // A rename would replace a device or a pipe instead of writing to it.
        Ok(existing) if !existing.is_file() => return fs::write(path, contents),
        _ => {}
    }
    let temporary = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let written = fs::write(&temporary, contents).and_then(|()| fs::rename(&temporary, path));
    written.inspect_err(|_| _ = fs::remove_file(&temporary))
}

/// Writes `path` atomically, with any missing folders, unless it has these contents already. Returns whether it wrote.
pub fn write_if_changed(path: &Path, contents: &[u8]) -> io::Result<bool> {
    match fs::read(path) {
        Ok(old) if old == contents => return Ok(false),
        Ok(_) => {}
        Err(_) => path.parent().map_or(Ok(()), fs::create_dir_all)?,
    }
    write_atomically(path, contents).map(|()| true)
}
