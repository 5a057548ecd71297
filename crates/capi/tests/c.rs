//! The header is current, and a C program works with both libraries.

use std::path::Path;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn generated_header() {
    let config = cbindgen::Config::from_root_or_default(CRATE);
    let bindings =
        cbindgen::Builder::new().with_config(config).with_src(Path::new(CRATE).join("src/lib.rs")).generate();
    let mut header = Vec::new();
    bindings.unwrap().write(&mut header);
    expect_test::expect_file!["../include/hlslc.h"].assert_eq(&String::from_utf8(header).unwrap());
}

#[cfg(target_os = "linux")]
#[test]
fn a_c_program_is_clean_under_valgrind() {
    use std::process::Command;

    let run = |command: &mut Command| {
        let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    };
    // `cargo test` builds no library that Rust cannot link.
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    run(Command::new(env!("CARGO")).args(["build", "--package", "hlslc-capi", "--target-dir"]).arg(target));

    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("client");
    for library in ["libhlslc_c.a", "libhlslc_c.so"] {
        let library = target.join("debug").join(library);
        let flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-Iinclude", "tests/client.c"];
        run(Command::new("cc")
            .current_dir(CRATE)
            .args(flags)
            .arg(library)
            .args(["-lm", "-lpthread", "-ldl", "-o"])
            .arg(&program));
        run(&mut Command::new(&program));
    }
    let checks = ["--error-exitcode=1", "--leak-check=full", "--errors-for-leak-kinds=definite,indirect"];
    run(Command::new("valgrind").args(checks).arg(&program));
}
