//! The C interface of hlslc: `include/hlslc.h` is generated from this crate.
//!
//! It only converts between C and the `hlslc` crate, and never lets a panic through. Strings are UTF-8 and end in a
//! zero. A pointer may be null only where its description says so.

#![warn(missing_docs)]

mod files;
mod job;
mod result;
mod session;

use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use crate::files::*;
pub use crate::job::*;
pub use crate::result::*;
pub use crate::session::*;

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn hlslc_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Compiles one job with nothing cached, and always returns a result, which the caller frees.
///
/// `source` is the main file's contents, or null to read that file like any other. `files` may be null for the disk.
///
/// # Safety
/// `job` and `files` are as their types describe, and `source` points to `source_size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlslc_compile(
    job: &HlslcJob,
    source: *const c_char,
    source_size: usize,
    files: Option<&HlslcFiles>,
) -> Box<HlslcResult> {
    HlslcResult::catching(|| {
        let job = unsafe { job.parse() }?;
        let mut files = Files::new(files);
        if !source.is_null() {
            files.preload(&job.file, unsafe { slice(source.cast(), source_size) });
        }
        Ok(hlslc::compile(&job, &files).into())
    })
}

/// Runs `work`, and gives `None` if it panics.
fn without_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

/// C allows a null pointer where there are no elements; Rust does not.
unsafe fn slice<'a, T>(start: *const T, length: usize) -> &'a [T] {
    if length == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, length) } }
}

unsafe fn text<'a>(string: *const c_char) -> Result<&'a str, String> {
    if string.is_null() {
        return Err("a string is null".to_owned());
    }
    let string = unsafe { CStr::from_ptr(string) };
    string.to_str().map_err(|_| format!("{string:?} is not UTF-8"))
}

/// A zero inside the text, which source files may hold, would end it early.
fn c_string(text: &str) -> std::ffi::CString {
    std::ffi::CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}
