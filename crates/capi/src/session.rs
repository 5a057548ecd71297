//! Sessions, as C drives them.

use std::ffi::c_char;

use hlslc::Session;

use crate::{Files, HlslcFiles, HlslcJob, HlslcResult, HlslcStatus, Refusal, slice, text, without_panic};

/// A compiler that shares work between jobs and redoes only what an edit touches. Threads may share one.
pub struct HlslcSession(Session);

/// Makes a session. `files` is copied, and may be null for the disk.
///
/// # Safety
/// `files` is as its type describes for as long as the session lives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlslc_session_new(files: Option<&HlslcFiles>) -> Box<HlslcSession> {
    Box::new(HlslcSession(Session::with_file_system(Files::new(files))))
}

/// Gives `path` these contents, whatever the disk or the callback holds; null contents make it missing.
/// Returns false if `path` is not UTF-8.
///
/// # Safety
/// `path` is a string, and `contents` points to `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlslc_session_set_file(
    session: &HlslcSession,
    path: *const c_char,
    contents: *const c_char,
    size: usize,
) -> bool {
    let Ok(path) = (unsafe { text(path) }) else { return false };
    let set = || match contents.is_null() {
        true => session.0.remove_file(path),
        false => session.0.set_file(path, hlslc::files::decode(unsafe { slice(contents.cast(), size) }.to_vec())),
    };
    without_panic(set).is_some()
}

/// Reads `path` again from the disk or the callback, undoing `hlslc_session_set_file`. A null path stands for every
/// file that was not set. Returns whether anything changed.
///
/// # Safety
/// `path` is a string or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlslc_session_reload(session: &HlslcSession, path: *const c_char) -> bool {
    let reload = || match path.is_null() {
        true => session.0.reload(),
        false => unsafe { text(path) }.is_ok_and(|path| session.0.reload_file(path)),
    };
    without_panic(reload).unwrap_or(false)
}

/// Compiles a job, and always returns a result, which the caller frees. It may outlive the session.
///
/// # Safety
/// `job` is as its type describes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlslc_session_compile(session: &HlslcSession, job: &HlslcJob) -> Box<HlslcResult> {
    HlslcResult::catching(|| {
        let compiled = session.0.compile(&unsafe { job.parse() }?);
        compiled.map_err(|cancelled| Refusal(HlslcStatus::Cancelled, cancelled.to_string()))
    })
}

/// Drops what the session remembers about a job.
///
/// # Safety
/// `job` is as its type describes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlslc_session_forget(session: &HlslcSession, job: &HlslcJob) {
    without_panic(|| unsafe { job.parse() }.map(|job| session.0.forget(&job)));
}

/// Stops the compiles that are running on other threads, and waits for them.
#[unsafe(no_mangle)]
pub extern "C" fn hlslc_session_cancel(session: &HlslcSession) {
    without_panic(|| session.0.cancel());
}

/// Frees a session, which may be null. No other thread may be using it.
#[unsafe(no_mangle)]
pub extern "C" fn hlslc_session_free(session: Option<Box<HlslcSession>>) {
    without_panic(|| drop(session));
}
