//! Writing files so that no reader ever sees half of one.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io, process};

/// Replaces the file at `path` in one step, so that a full disk or a kill leaves the old contents whole.
pub fn write_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    // `/dev/stdout` may lead to a file, which its owner has open and would not see replaced.
    let names_open_file = || ["/dev", "/proc"].iter().any(|folder| path.starts_with(folder));
    match fs::symlink_metadata(path) {
        Ok(existing) if existing.is_file() => replace(path, contents),
        Err(error) if error.kind() == io::ErrorKind::NotFound => replace(path, contents),
        Ok(_) if path.is_file() && !names_open_file() => replace(&path.canonicalize()?, contents),
        // A rename would replace a device or a pipe instead of writing to it. Windows has no metadata for `NUL`.
        _ => fs::write(path, contents),
    }
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    static SERIAL: AtomicUsize = AtomicUsize::new(0);
    // Processes in different containers can have one id, so a name that is taken is passed over.
    let (temporary, mut file) = loop {
        let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
        let temporary = path.with_file_name(format!(".hlslc-{}-{serial}.tmp", process::id()));
        match fs::File::create_new(&temporary) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            file => break (temporary, file?),
        }
    };
    let written = io::Write::write_all(&mut file, contents);
    drop(file);
    written.and_then(|()| fs::rename(&temporary, path)).inspect_err(|_| _ = fs::remove_file(&temporary))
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
