//! Results, as C reads them.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::Arc;

use hlslc::files::portable_text;
use hlslc::{Compilation, Diagnostic};

use crate::{c_string, without_panic};

/// What came of a compile. Every pointer that it gives out lives until `hlslc_result_free`.
pub struct HlslcResult {
    status: HlslcStatus,
    compilation: Arc<Compilation>,
    messages: CString,
    reflection: Option<CString>,
    /// Each with its file name and message.
    diagnostics: Vec<(Diagnostic, CString, CString)>,
    files: Vec<CString>,
}

/// How a compile ended.
/// cbindgen:prefix-with-name
#[repr(C)]
#[derive(Clone, Copy)]
pub enum HlslcStatus {
    /// There was no error.
    Success,
    /// The source has errors.
    Failed,
    /// The job's arguments were refused.
    BadArguments,
    /// `hlslc_session_cancel` stopped it.
    Cancelled,
    /// The compiler has a bug.
    InternalError,
}

/// An error or a warning.
#[repr(C)]
pub struct HlslcDiagnostic {
    /// Whether it is an error.
    pub is_error: bool,
    /// What is wrong.
    pub message: *const c_char,
    /// The file, or an empty string if no place in the source is at fault.
    pub file: *const c_char,
    /// The line from 1, or 0 if there is no file.
    pub line: u32,
    /// The column in bytes from 1, or 0 if there is no file.
    pub column: u32,
}

/// Why there is no compilation.
pub(crate) struct Refusal(pub(crate) HlslcStatus, pub(crate) String);

impl From<String> for Refusal {
    fn from(message: String) -> Refusal {
        Refusal(HlslcStatus::BadArguments, message)
    }
}

impl HlslcResult {
    /// The result of `compile`, whatever happens in it.
    pub(crate) fn catching(compile: impl FnOnce() -> Result<Arc<Compilation>, Refusal>) -> Box<HlslcResult> {
        let outcome = without_panic(|| compile().map(HlslcResult::compiled));
        let outcome =
            outcome.unwrap_or_else(|| Err(Refusal(HlslcStatus::InternalError, "internal compiler error".into())));
        Box::new(outcome.unwrap_or_else(|Refusal(status, message)| {
            HlslcResult::new(status, Arc::default(), &[Diagnostic::error(message)])
        }))
    }

    fn compiled(compilation: Arc<Compilation>) -> HlslcResult {
        let status = if compilation.succeeded() { HlslcStatus::Success } else { HlslcStatus::Failed };
        HlslcResult::new(status, compilation.clone(), compilation.diagnostics())
    }

    fn new(status: HlslcStatus, compilation: Arc<Compilation>, diagnostics: &[Diagnostic]) -> HlslcResult {
        let with_strings = |diagnostic: &Diagnostic| {
            let file = diagnostic.location.as_ref().map_or("", |location| &location.name);
            (diagnostic.clone(), c_string(file), c_string(&diagnostic.message))
        };
        HlslcResult {
            status,
            messages: c_string(&diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")).collect::<String>()),
            reflection: compilation.reflection().map(|reflection| c_string(&reflection.to_json())),
            diagnostics: diagnostics.iter().map(with_strings).collect(),
            files: compilation.files().map(|path| c_string(&portable_text(path))).collect(),
            compilation,
        }
    }
}

/// How the compile ended.
#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_status(result: &HlslcResult) -> HlslcStatus {
    result.status
}

/// The module's words, with their number in `word_count`; null and 0 if there is no module.
#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_spirv(result: &HlslcResult, word_count: &mut MaybeUninit<usize>) -> *const u32 {
    let words = result.compilation.spirv();
    word_count.write(words.map_or(0, <[u32]>::len));
    words.map_or(ptr::null(), <[u32]>::as_ptr)
}

/// All errors and warnings as the command prints them; empty if there are none.
#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_messages(result: &HlslcResult) -> *const c_char {
    result.messages.as_ptr()
}

/// Fills `diagnostic` with the error or warning at `index`, or returns false if that is past the last.
#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_diagnostic(
    result: &HlslcResult,
    index: usize,
    diagnostic: &mut MaybeUninit<HlslcDiagnostic>,
) -> bool {
    let Some((found, file, message)) = result.diagnostics.get(index) else { return false };
    let (line, column) = found.location.as_ref().map_or((0, 0), |location| (location.line, location.column));
    let (is_error, message, file) = (found.is_error(), message.as_ptr(), file.as_ptr());
    diagnostic.write(HlslcDiagnostic { is_error, message, file, line, column });
    true
}

/// The path of each file that was read, the main file at index 0; null past the last.
#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_file(result: &HlslcResult, index: usize) -> *const c_char {
    result.files.get(index).map_or(ptr::null(), |path| path.as_ptr())
}

/// The module's interface as JSON; null unless the job asked for it and succeeded.
#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_reflection(result: &HlslcResult) -> *const c_char {
    result.reflection.as_ref().map_or(ptr::null(), |json| json.as_ptr())
}

/// Frees a result, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_free(result: Option<Box<HlslcResult>>) {
    drop(result);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_internal_error() {
        let result = HlslcResult::catching(|| panic!("a bug"));
        assert!(matches!(hlslc_result_status(&result), HlslcStatus::InternalError));
        assert_eq!(result.messages.to_str(), Ok("error: internal compiler error\n"));
    }
}
