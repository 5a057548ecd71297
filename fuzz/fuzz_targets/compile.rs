//! Any bytes give a module or an error, and the IR stays sound after every pass.

#![no_main]

use std::path::Path;

use hlslc::{Job, command_line::Dialect};

/// The job that an input's first `// args:` comment asks for, as in `test-corpus/`, or else a compute shader.
fn job(text: &str) -> Option<Job> {
    let line = text.lines().find_map(|line| line.strip_prefix("// args:")).unwrap_or("-T cs_6_0");
    let args: Vec<_> = line.split_whitespace().collect();
    // A response file would be read from the disk.
    if args.iter().any(|arg| arg.starts_with('@')) {
        return None;
    }
    match args.first().and_then(|first| Dialect::from_name(first)) {
        Some(dialect) => Job::with_dialect(dialect, "main.hlsl", &args[1..]).ok(),
        None => Job::new("main.hlsl", &args).ok(),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(mut job) = job(&String::from_utf8_lossy(bytes)) else { return };
    job.options.optimizer.verify_each = true;
    job.options.optimizer.print_after = None;
    let compilation = hlslc::compile(&job, &|path: &Path| (path == "main.hlsl").then(|| bytes.to_vec()));
    let generates = job.options.last_phase == hlslc::Phase::Generate;
    assert!(!generates || compilation.succeeded() == compilation.spirv().is_some());
    assert!(
        !compilation.diagnostics().iter().any(|it| it.message.starts_with("internal")),
        "{}",
        compilation.messages()
    );
});
