//! The include callback.

use std::ffi::{c_char, c_void};
use std::io;
use std::path::{Path, PathBuf};

use hlslc::files::portable_text;
use hlslc::{Disk, FileSystem};

use crate::{c_string, slice};

/// A source of files that replaces the disk.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HlslcFiles {
    /// Gives the file at `path` to `hlslc_buffer_append` and returns true, or returns false if there is none; then the
    /// include search goes on. `path` has slashes on every system. A session calls it on any thread that compiles, and
    /// it must not call that session. It must not throw.
    pub read:
        Option<unsafe extern "C" fn(user_data: *mut c_void, path: *const c_char, contents: &mut HlslcBuffer) -> bool>,
    /// Passed to `read`.
    pub user_data: *mut c_void,
}

// SAFETY: the description of `read` tells C which threads call it.
unsafe impl Send for HlslcFiles {}
unsafe impl Sync for HlslcFiles {}

/// Receives a file's contents.
pub struct HlslcBuffer(Vec<u8>);

/// Copies bytes to the end of a buffer.
///
/// # Safety
/// `data` points to `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlslc_buffer_append(buffer: &mut HlslcBuffer, data: *const c_char, size: usize) {
    buffer.0.extend_from_slice(unsafe { slice(data.cast(), size) });
}

/// The caller's files or else the disk, and perhaps one file from memory.
pub(crate) struct Files<'a> {
    others: Box<dyn FileSystem>,
    preloaded: Option<(PathBuf, &'a [u8])>,
}

impl<'a> Files<'a> {
    pub(crate) fn new(callback: Option<&HlslcFiles>) -> Files<'a> {
        let others: Box<dyn FileSystem> = match callback {
            Some(&callback) => Box::new(callback),
            None => Box::new(Disk::default()),
        };
        Files { others, preloaded: None }
    }

    pub(crate) fn preload(&mut self, path: &Path, contents: &'a [u8]) {
        self.preloaded = Some((self.identity(path), contents));
    }
}

impl FileSystem for Files<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match &self.preloaded {
            Some((identity, contents)) if identity == path => Ok(contents.to_vec()),
            _ => self.others.read(path),
        }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.others.identity(path)
    }

    fn find_ignoring_case(&self, path: &Path) -> Option<PathBuf> {
        self.others.find_ignoring_case(path)
    }
}

impl FileSystem for HlslcFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (path, mut contents) = (c_string(&portable_text(path)), HlslcBuffer(Vec::new()));
        let found = self.read.is_some_and(|read| unsafe { read(self.user_data, path.as_ptr(), &mut contents) });
        if found { Ok(contents.0) } else { Err(io::ErrorKind::NotFound.into()) }
    }
}
