//! Finds or installs the outside programs that the tests need.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::process;

/// What is installed from conda-forge. Linux distributions' validators and drivers are often years older.
const PACKAGES: &[&str] =
    &["spirv-tools", "mesa-lavapipe", "libvulkan-loader", "cmake", "ninja", "nvim", "gdb", "ruff", "mypy"];
/// Installed only where the system lacks it, because it must suit the system's C library.
const FALLBACK_PACKAGE: &str = "valgrind";
const INSTALLERS: &[&str] = &["micromamba", "mamba", "conda"];
const ADVICE: &str = "put micromamba, mamba or conda on the PATH and run this again, or install the programs \
                      yourself (see docs/testing.md)";

/// Where the programs are: in a conda environment, or else among the system's own.
pub struct Tools {
    prefix: Option<PathBuf>,
}

impl Tools {
    /// Takes the environment that `HLSLC_TOOLS` names, or one in the user's cache folder, which is made on first use.
    pub fn find_or_install() -> Result<Tools> {
        if let Some(prefix) = env::var_os("HLSLC_TOOLS") {
            return Ok(Tools { prefix: Some(prefix.into()) });
        }
        let mut packages = PACKAGES.to_vec();
        packages.extend(which::which(FALLBACK_PACKAGE).is_err().then_some(FALLBACK_PACKAGE));
        Ok(Tools { prefix: environment(&packages)? })
    }

    /// The PATH, with the installed programs first.
    pub fn search_path(&self) -> Result<OsString> {
        let ours = self.prefix.iter().flat_map(|prefix| [prefix.join("bin"), prefix.join("Library/bin")]);
        Ok(env::join_paths(ours.chain(env::split_paths(&env::var_os("PATH").unwrap_or_default())))?)
    }

    /// The path of a program that the tests cannot do without.
    pub fn program(&self, name: &str) -> Result<PathBuf> {
        which::which_in(name, Some(self.search_path()?), ".").with_context(|| format!("{name} is missing: {ADVICE}"))
    }

    /// The installed Vulkan loader, if the system's is not to be used.
    pub fn vulkan_loader(&self) -> Option<PathBuf> {
        let prefix = self.prefix.as_ref()?;
        let names = ["lib/libvulkan.so.1", "lib/libvulkan.1.dylib", "Library/bin/vulkan-1.dll"];
        names.iter().map(|name| prefix.join(name)).find(|path| path.exists())
    }

    /// The manifest of the Vulkan driver to test on: lavapipe's, unless `VK_DRIVER_FILES` names another.
    pub fn vulkan_driver(&self) -> Result<OsString> {
        if let Some(chosen) = env::var_os("VK_DRIVER_FILES") {
            return Ok(chosen);
        }
        let prefix = self.prefix.as_deref().unwrap_or(Path::new("/usr"));
        let folders = ["share/vulkan/icd.d", "Library/bin"].map(|folder| fs::read_dir(prefix.join(folder)));
        let mut files = folders.into_iter().flatten().flatten().flatten();
        let manifest = files.find(|file| file.file_name().to_string_lossy().starts_with("lvp_icd"));
        Ok(manifest.with_context(|| format!("lavapipe is missing: {ADVICE}"))?.path().into())
    }

    /// Has spirv-val check the module at `path` for the oldest Vulkan that takes its SPIR-V version.
    pub fn validate(&self, path: &Path, flags: &[&str]) -> Result<()> {
        let environment = match fs::read(path)?.get(5).context("the module has no header")? {
            0 => "vulkan1.0",
            1..=3 => "vulkan1.1",
            4 => "vulkan1.1spv1.4",
            5 => "vulkan1.2",
            _ => "vulkan1.3",
        };
        let mut command = Command::new(self.program("spirv-val")?);
        let done = process::capture(command.args(["--target-env", environment]).args(flags).arg(path))?;
        ensure!(done.code == Some(0), "spirv-val objects:\n{}", done.log);
        Ok(())
    }
}

/// The conda environment in the user's cache folder, with `packages` in it; `None` without an installer.
fn environment(packages: &[&str]) -> Result<Option<PathBuf>> {
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    let cache = cache.context("there is no home folder; set XDG_CACHE_HOME")?.join("hlslc");
    fs::create_dir_all(&cache)?;
    let prefix = cache.join("tools");
    let lock = File::create(prefix.with_extension("lock"))?;
    lock.lock()?;

    let receipt = prefix.join("hlslc-packages.txt");
    let installed = fs::read_to_string(&receipt).unwrap_or_default();
    if !packages.iter().all(|package| installed.lines().any(|line| line == *package)) {
        let Some(installer) = INSTALLERS.iter().find_map(|name| which::which(name).ok()) else { return Ok(None) };
        install(&installer, &prefix, packages)?;
        fs::write(receipt, packages.join("\n"))?;
    }
    Ok(Some(prefix))
}

fn install(installer: &Path, prefix: &Path, packages: &[&str]) -> Result<()> {
    eprintln!("installing {} into {}", packages.join(", "), prefix.display());
    let verb = if prefix.join("conda-meta").exists() { "install" } else { "create" };
    let flags = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"];
    process::run(Command::new(installer).arg(verb).args(flags).arg(prefix).args(packages))
}
