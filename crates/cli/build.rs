//! Links release builds on GNU/Linux for a quick start, since loading the program costs more than a small compile.

use std::{env, fs, io, path::Path, process::Command};

/// The libraries that rustc names, and the archives that stand in for each.
const ARCHIVES: [(&str, &str); 3] =
    [("gcc_s", "libgcc_eh.a libgcc.a"), ("c", "libc.a libgcc_eh.a libgcc.a"), ("m", "libm.a")];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=link-order.txt");
    println!("cargo::rerun-if-env-changed=HLSLC_PLAIN_LINK");
    if var("TARGET").ends_with("-windows-msvc") {
        // As on Linux. The usual 1 MB is what the limits allow for an optimised compile alone.
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }
    if is_ours_to_link() {
        let out = var("OUT_DIR");
        gather_hot_functions(Path::new(&out))?;
        if ["libc.a", "libm.a", "libgcc_eh.a"].into_iter().all(is_installed) {
            link_statically(Path::new(&out))?;
        }
    }
    Ok(())
}

fn var(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// Whoever chooses a linker or its flags gets just that: not every linker reads scripts.
fn is_ours_to_link() -> bool {
    let is_native_gnu = var("TARGET").ends_with("-linux-gnu") && var("TARGET") == var("HOST");
    let has_own_flags = ["link", "crt-static"].iter().any(|word| var("CARGO_ENCODED_RUSTFLAGS").contains(word));
    let has_own_choice = has_own_flags || !var("RUSTC_LINKER").is_empty() || !var("HLSLC_PLAIN_LINK").is_empty();
    is_native_gnu && var("PROFILE") == "release" && !has_own_choice
}

/// Puts the functions that most compiles run side by side, so that fewer pages are mapped. `cargo xtask link-order`
/// writes the list; a name in it that no longer exists does no harm.
fn gather_hot_functions(out: &Path) -> io::Result<()> {
    let list = fs::read_to_string("link-order.txt")?;
    let rules: String = list.lines().map(|name| format!("*(.text.{name}* .text.unlikely.{name}*)\n")).collect();
    let script = out.join("link-order.ld");
    fs::write(&script, format!("SECTIONS {{ .text.hot : {{\n{rules}}} }} INSERT BEFORE .text;\n"))?;
    println!("cargo::rustc-link-arg-bins=-T{}", script.display());
    Ok(())
}

/// `-C target-feature=+crt-static` does the same, but only from a Cargo configuration, which `cargo install --git`
/// ignores. Here the shared libraries are instead hidden behind linker scripts that name their archives.
fn link_statically(out: &Path) -> io::Result<()> {
    for (library, archives) in ARCHIVES {
        fs::write(out.join(format!("lib{library}.so")), format!("GROUP({archives})\n"))?;
    }
    for argument in [&format!("-L{}", out.display()), "-static", "-no-pie"] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}

/// Some distributions ship the static C library in a package of its own.
fn is_installed(archive: &str) -> bool {
    let found = Command::new("cc").arg(format!("-print-file-name={archive}")).output();
    found.is_ok_and(|found| found.stdout.starts_with(b"/"))
}
