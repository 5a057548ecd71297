//! Links release builds statically on GNU/Linux, where the dynamic loader would take a third of a small compile.
//!
//! `-C target-feature=+crt-static` does the same, but only from a Cargo configuration, which `cargo install --git`
//! ignores. Here the libraries that rustc names are instead replaced by linker scripts that name their archives.

use std::{env, fs, io, path::Path, process::Command};

const ARCHIVES: [(&str, &str); 3] =
    [("gcc_s", "libgcc_eh.a libgcc.a"), ("c", "libc.a libgcc_eh.a libgcc.a"), ("m", "libm.a")];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=HLSLC_LINK_DYNAMICALLY");
    if !can_link_statically() {
        return Ok(());
    }
    let out = env::var("OUT_DIR").map_err(io::Error::other)?;
    for (library, archives) in ARCHIVES {
        fs::write(Path::new(&out).join(format!("lib{library}.so")), format!("GROUP({archives})\n"))?;
    }
    for argument in [&format!("-L{out}"), "-static", "-no-pie"] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}

fn can_link_statically() -> bool {
    let var = |name| env::var(name).unwrap_or_default();
    let is_native_gnu = var("TARGET").ends_with("-linux-gnu") && var("TARGET") == var("HOST");
    let is_wanted = var("PROFILE") == "release" && env::var_os("HLSLC_LINK_DYNAMICALLY").is_none();
    let is_left_to_us = !var("CARGO_CFG_TARGET_FEATURE").contains("crt-static") && var("RUSTC_LINKER").is_empty();
    is_native_gnu && is_wanted && is_left_to_us && ["libc.a", "libm.a", "libgcc_eh.a"].into_iter().all(is_installed)
}

/// Some distributions ship the static C library in a package of its own.
fn is_installed(archive: &str) -> bool {
    let found = Command::new("cc").arg(format!("-print-file-name={archive}")).output();
    found.is_ok_and(|found| found.stdout.starts_with(b"/"))
}
