//! The capabilities and extensions that a module needs, and whether its target allows them.

mod extensions;
mod rules;
mod tables;

use hlslc_ir::Location;
use spirv::{Capability, Word};

pub(crate) use extensions::Extension;
pub use extensions::is_known_extension;
pub(crate) use tables::is_volatile;

use crate::emitter::Emitter;

/// What has been needed so far, each with the place that first needed it.
#[derive(Default)]
pub(crate) struct Requirements {
    capabilities: Vec<(Capability, Location)>,
    extensions: Vec<(Extension, Location)>,
    /// Ray queries and ray tracing each provide this type, so it waits until the rest is known.
    acceleration_structure: Option<Location>,
    /// The narrow scalars are searched for only in modules that have any.
    has_16_bit_types: bool,
}

impl<'a> Emitter<'a> {
    pub fn require(&mut self, capability: impl Into<Option<Capability>>) {
        let Some(mut capability) = capability.into() else { return };
        if capability == Capability::RayTracingKHR && self.is_asked_for(Extension::NvRayTracing) {
            capability = Capability::RayTracingNV;
        }
        if self.requirements.capabilities.iter().all(|(known, _)| *known != capability) {
            self.requirements.capabilities.push((capability, self.location));
        }
    }

    pub fn require_extension(&mut self, extension: impl Into<Option<Extension>>) {
        let known = &mut self.requirements.extensions;
        known.extend(
            extension.into().filter(|new| known.iter().all(|(old, _)| old != new)).map(|new| (new, self.location)),
        );
    }

    fn has(&self, capability: Capability) -> bool {
        self.module.capabilities.contains(&(capability as Word))
            || self.requirements.capabilities.iter().any(|(known, _)| *known == capability)
    }

    fn is_asked_for(&self, extension: Extension) -> bool {
        self.options.extensions.as_ref().is_some_and(|list| extension.is_in(list))
    }

    fn is_allowed(&self, extension: Extension) -> bool {
        self.options.extensions.is_none() || self.is_asked_for(extension)
    }

    /// The capabilities and extensions to declare. What the target lacks is reported.
    pub fn settle_requirements(&mut self) -> (Vec<Word>, Vec<&'a str>) {
        if self.module.entry_points.is_empty() {
            self.require(Capability::Shader);
            self.require(Capability::Linkage);
        }
        self.check_linkage();
        if let Some(location) = self.requirements.acceleration_structure
            && ![Capability::RayTracingKHR, Capability::RayTracingNV, Capability::RayQueryKHR]
                .iter()
                .any(|&c| self.has(c))
        {
            self.location = location;
            self.require(if self.is_allowed(Extension::RayQuery) {
                Capability::RayQueryKHR
            } else {
                Capability::RayTracingKHR
            });
        }

        let mut inferred = std::mem::take(&mut self.requirements.capabilities);
        inferred.sort_by_key(|&(capability, _)| capability);
        let is_wave = |capability: &Capability| {
            (Capability::GroupNonUniform..=Capability::GroupNonUniformQuad).contains(capability)
        };
        if let Some(&(_, location)) = inferred.iter().find(|(capability, _)| is_wave(capability)) {
            self.location = location;
            self.require_version(3, "a wave operation");
        }
        for &(capability, location) in &inferred {
            self.location = location;
            self.require_extension(match Extension::providing(capability) {
                Some(Extension::ComputeDerivatives) if self.is_asked_for(Extension::NvComputeDerivatives) => {
                    Some(Extension::NvComputeDerivatives)
                }
                extension => extension,
            });
        }
        let mut capabilities: Vec<Word> = inferred.iter().map(|&(capability, _)| capability as Word).collect();
        for &word in &self.module.capabilities {
            if !capabilities.contains(&word) && !Capability::from_u32(word).is_some_and(tables::is_for_a_number_type) {
                capabilities.push(word);
            }
        }
        (capabilities, self.settle_extensions())
    }

    fn check_linkage(&mut self) {
        let linkage = self.requirements.capabilities.iter().find(|(capability, _)| *capability == Capability::Linkage);
        if let Some(&(_, location)) = linkage.filter(|_| !self.options.target.allows_linkage) {
            self.location = location;
            let what = if self.module.entry_points.is_empty() { "a library without entry points" } else { "linkage" };
            self.error(format!(
                "Vulkan does not allow {what}; for a linker, compile with -fspv-target-env=universal1.5"
            ));
        }
    }

    fn settle_extensions(&mut self) -> Vec<&'a str> {
        let mut names: Vec<&str> = self.module.extensions.iter().map(|name| name.as_str()).collect();
        let mut inferred = std::mem::take(&mut self.requirements.extensions);
        inferred.sort();
        for (extension, location) in inferred {
            let (name, (first, built_in)) = (extension.name(), extension.versions());
            if self.options.target.spirv.1 >= built_in || names.iter().any(|given| extension.is_provided_by(given)) {
                continue;
            }
            self.location = location;
            self.require_version(first, name);
            if !self.is_allowed(extension) && !extension.is_always_allowed() {
                self.error(format!("this needs the SPIR-V extension '{name}', which -fspv-extension does not allow"));
            }
            names.push(name);
        }
        names
    }

    /// Reports that `what` cannot be had, if the target's SPIR-V is older than 1.`minor`.
    fn require_version(&mut self, minor: u8, what: &str) {
        if self.options.target.spirv.1 < minor {
            let environment = if minor <= 3 { "vulkan1.1" } else { "vulkan1.2" };
            self.error(format!("{what} needs SPIR-V 1.{minor}; compile with -fspv-target-env={environment} or later"));
        }
    }
}
