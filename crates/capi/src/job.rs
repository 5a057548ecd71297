//! Jobs, as C describes them.

use std::ffi::c_char;

use hlslc::Job;
use hlslc::command_line::Dialect;

use crate::{slice, text};

/// A source file and the arguments to compile it with.
#[repr(C)]
pub struct HlslcJob {
    /// The main file's path. It names the file in messages, and includes are sought beside it.
    pub file: *const c_char,
    /// Arguments as on a command line, without the program and the input. Those that name outputs have no effect.
    pub args: *const *const c_char,
    /// How many arguments there are.
    pub arg_count: usize,
    /// Whose arguments they are: "dxc", "glslang" or "glslc". Null means "dxc".
    pub dialect: *const c_char,
    /// Whether to prepare the JSON of `hlslc_result_reflection`.
    pub reflect: bool,
}

impl HlslcJob {
    pub(crate) unsafe fn parse(&self) -> Result<Job, String> {
        let dialect = if self.dialect.is_null() { "dxc" } else { unsafe { text(self.dialect) }? };
        let dialect = Dialect::from_name(dialect).ok_or(format!("dialect '{dialect}' is not dxc, glslang or glslc"))?;
        let args = unsafe { slice(self.args, self.arg_count) }.iter().map(|&arg| unsafe { text(arg) });
        let args = args.collect::<Result<Vec<_>, _>>()?;
        let mut job =
            Job::with_dialect(dialect, unsafe { text(self.file) }?, &args).map_err(|error| error.to_string())?;
        job.options.lowering.describe_interface |= self.reflect;
        Ok(job)
    }
}
