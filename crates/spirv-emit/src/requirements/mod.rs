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
        let Some(extension) = extension.into() else { return };
        if self.requirements.extensions.iter().all(|(known, _)| *known != extension) {
            self.requirements.extensions.push((extension, self.location));
        }
    }

    /// Goes to the first place that needed a capability that `is_sought`, and says whether there is one.
    fn go_to_need(&mut self, is_sought: impl Fn(Capability) -> bool) -> bool {
        let found = self.requirements.capabilities.iter().find(|&&(capability, _)| is_sought(capability));
        found.map(|&(_, location)| self.location = location).is_some()
    }

    fn is_asked_for(&self, extension: Extension) -> bool {
        self.options.extensions.as_ref().is_some_and(|list| extension.is_in(list))
    }

    fn is_allowed(&self, extension: Extension) -> bool {
        self.options.extensions.is_none() || self.is_asked_for(extension)
    }

    /// The capabilities and extensions to declare. What the target lacks is reported.
    pub fn settle_requirements(&mut self) -> (Vec<Word>, Vec<&'a str>) {
        self.settle_linkage();
        self.settle_acceleration_structures();
        if self.go_to_need(|capability| {
            (Capability::GroupNonUniform..=Capability::GroupNonUniformQuad).contains(&capability)
        }) {
            self.require_version(3, "a wave operation");
        }

        let mut capabilities = Vec::new();
        for (capability, location) in std::mem::take(&mut self.requirements.capabilities) {
            self.location = location;
            self.require_extension(self.provider(capability));
            capabilities.push(capability as Word);
        }
        let is_inferred = |word: &Word| Capability::from_u32(*word).is_some_and(tables::is_for_a_number_type);
        capabilities.extend(self.module.capabilities.iter().filter(|word| !is_inferred(word)));
        capabilities.sort_unstable();
        capabilities.dedup();
        (capabilities, self.settle_extensions())
    }

    fn provider(&self, capability: Capability) -> Option<Extension> {
        Some(match Extension::providing(capability)? {
            Extension::ComputeDerivatives if self.is_asked_for(Extension::NvComputeDerivatives) => {
                Extension::NvComputeDerivatives
            }
            extension => extension,
        })
    }

    fn settle_linkage(&mut self) {
        let mut what = "linkage";
        if self.module.entry_points.is_empty() {
            what = "a library without entry points";
            self.require(Capability::Shader);
            self.require(Capability::Linkage);
        }
        if !self.options.target.allows_linkage && self.go_to_need(|capability| capability == Capability::Linkage) {
            self.error(format!("Vulkan does not allow {what}; for a linker, use -fspv-target-env=universal1.5"));
        }
    }

    fn settle_acceleration_structures(&mut self) {
        use Capability::{RayQueryKHR, RayTracingKHR, RayTracingNV};
        let Some(location) = self.requirements.acceleration_structure else { return };
        if !self.go_to_need(|capability| matches!(capability, RayQueryKHR | RayTracingKHR | RayTracingNV)) {
            self.location = location;
            self.require(if self.is_allowed(Extension::RayQuery) { RayQueryKHR } else { RayTracingKHR });
        }
    }

    fn settle_extensions(&mut self) -> Vec<&'a str> {
        let mut names: Vec<&str> = self.module.extensions.iter().map(|name| name.as_str()).collect();
        for (extension, location) in std::mem::take(&mut self.requirements.extensions) {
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
