//! Builds a project's shaders from a manifest, on all cores, once or on every change.
//!
//! ```
//! use std::path::Path;
//!
//! let text = r#"
//!     [[shader]]
//!     file = "blur.hlsl"
//!     args = ["-T", "cs_6_0"]
//!     output = "out/blur_{RADIUS}.spv"
//!     permute = { RADIUS = [1, 2, 4] }
//! "#;
//! let manifest = hlslc_build::Manifest::parse(Path::new("shaders.toml"), text)?;
//! assert_eq!(manifest.targets[2].output, Path::new("out/blur_4.spv"));
//! # Ok::<(), hlslc_build::ManifestError>(())
//! ```
//!
//! This crate never knows HLSL or the terminal: it drives an [`hlslc::Session`] and reports to an [`Observer`].

#![warn(missing_docs)]

mod manifest;
mod run;
mod shard;
mod watch;

pub use crate::manifest::{MAX_PERMUTATIONS, Manifest, ManifestError, Target};
pub use crate::run::{Observer, Settings, Summary, build};
pub use crate::shard::Shard;
pub use crate::watch::watch;
