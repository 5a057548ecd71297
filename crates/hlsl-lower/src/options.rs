//! Everything on a command line that bears on lowering.

/// How to lower a program. The default is what `dxc -spirv` does with no further flags.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// Whose rules give locations, bindings, offsets and names.
    pub conventions: Conventions,
    /// The stage of the entry point; `None` compiles a library (`lib_6_x`).
    pub stage: Option<Stage>,
    /// The profile's shader model as (major, minor); `None` allows everything.
    pub shader_model: Option<(u8, u8)>,
    /// The source function to compile; `None` means `main`.
    pub entry_point: Option<String>,
    /// The entry point's name in the module (`-fspv-entrypoint-name`, glslang's `-e` with `--source-entrypoint`).
    pub entry_point_name: Option<String>,
    /// `-fspv-target-env`, `--target-env`.
    pub target: Target,
    /// The extensions that may be used (`-fspv-extension`); empty allows all. `KHR` stands for every KHR extension.
    pub extensions: Vec<String>,
    /// `-fspv-max-id`: the bound on the ids of the module, in place of the one that all drivers take.
    pub max_id: Option<u32>,
    /// The layout of buffers.
    pub layout: BufferLayout,
    /// `-Zpr`: matrices in buffers lie row by row unless the source says otherwise.
    pub row_major: bool,
    /// The descriptor sets and bindings of resources.
    pub bindings: BindingOptions,
    /// The stage inputs and outputs.
    pub stage_io: StageIoOptions,
    /// `-fspv-reflect`, `-fhlsl_functionality1`: decorate with semantics, counters and HLSL types.
    pub reflection_decorations: bool,
    /// `-fspv-enable-maximal-reconvergence`.
    pub maximal_reconvergence: bool,
    /// `-fspv-use-vulkan-memory-model`.
    pub vulkan_memory_model: bool,
    /// `-fspv-use-unknown-image-format`: do not guess a storage image's format from its element type.
    pub unknown_image_format: bool,
    /// `-fspv-use-legacy-buffer-matrix-order`: raw buffer loads and stores take matrices row by row.
    pub legacy_buffer_matrix_order: bool,
    /// `-Gis`: every floating-point operation is `precise`.
    pub ieee_strict: bool,
    /// `-ffinite-math-only`: `min`, `max` and `clamp` need not handle NaN.
    pub finite_math_only: bool,
    /// `-denorm`: what happens to 32-bit denormals.
    pub denormals: Denormals,
    /// `-Od`: every local and parameter keeps a variable with its name.
    pub keep_variables: bool,
    /// Record the scopes and variables of the source, for a debugger.
    pub debug_scopes: bool,
    /// Whether to describe the interface as plain data, for reflection and listings.
    pub describe_interface: bool,
}

impl Options {
    /// Whether glslang's conventions are in force.
    pub fn is_glslang(&self) -> bool {
        self.conventions == Conventions::Glslang
    }

    /// Whether the module may use the named SPIR-V extension.
    pub fn allows_extension(&self, name: &str) -> bool {
        let matches = |allowed: &String| allowed == name || (allowed == "KHR" && name.starts_with("SPV_KHR_"));
        self.extensions.is_empty() || self.extensions.iter().any(matches)
    }

    /// Whether the named extension was asked for by name, as vendor alternatives to KHR extensions must be.
    pub fn requests_extension(&self, name: &str) -> bool {
        self.extensions.iter().any(|allowed| allowed == name)
    }
}

/// The compiler whose host-visible conventions are followed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Conventions {
    /// `dxc -spirv`.
    #[default]
    Dxc,
    /// The HLSL mode of glslang and glslc.
    Glslang,
}

/// A pipeline stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Stage {
    Vertex,
    Hull,
    Domain,
    Geometry,
    Pixel,
    Compute,
    Amplification,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

impl Stage {
    /// Whether this is one of the stages of a ray-tracing pipeline.
    pub fn is_ray_tracing(self) -> bool {
        use Stage::*;
        matches!(self, RayGeneration | Intersection | AnyHit | ClosestHit | Miss | Callable)
    }
}

/// The environment that a module is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// The Vulkan version as (major, minor); `None` for a universal environment.
    pub vulkan: Option<(u8, u8)>,
    /// The SPIR-V version as (major, minor).
    pub spirv: (u8, u8),
}

impl Target {
    /// Vulkan 1.`minor` with the newest SPIR-V that it guarantees.
    pub const fn vulkan(minor: u8) -> Target {
        let spirv_minor = match minor {
            0 => 0,
            1 => 3,
            2 => 5,
            _ => 6,
        };
        Target { vulkan: Some((1, minor)), spirv: (1, spirv_minor) }
    }

    /// The environment with one of the names that `-fspv-target-env` takes.
    pub fn from_name(name: &str) -> Option<Target> {
        Some(match name {
            "vulkan1.0" => Target::vulkan(0),
            "vulkan1.1" => Target::vulkan(1),
            "vulkan1.1spirv1.4" => Target { spirv: (1, 4), ..Target::vulkan(1) },
            "vulkan1.2" => Target::vulkan(2),
            "vulkan1.3" => Target::vulkan(3),
            "vulkan1.4" => Target::vulkan(4),
            "universal1.5" => Target { vulkan: None, spirv: (1, 5) },
            _ => return None,
        })
    }
}

impl Default for Target {
    fn default() -> Target {
        Target::vulkan(0)
    }
}

/// The family of rules that places the members of buffers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BufferLayout {
    /// The default of the [`Conventions`]: std140 and std430 with relaxed vector alignment.
    #[default]
    Relaxed,
    /// `-fvk-use-gl-layout`: strict std140 and std430.
    Gl,
    /// `-fvk-use-dx-layout`: Direct3D's packing.
    Dx,
    /// `-fvk-use-scalar-layout`.
    Scalar,
}

/// What happens to 32-bit denormals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Denormals {
    /// Whatever the device prefers.
    #[default]
    Any,
    /// They are kept.
    Preserve,
    /// They become zero.
    FlushToZero,
}

/// How stage inputs and outputs are numbered and adjusted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct StageIoOptions {
    /// `-fvk-stage-io-order=alpha`: number locations by semantic rather than in order of declaration.
    pub alphabetical: bool,
    /// `-pack-optimized`: let small variables share a location.
    pub pack: bool,
    /// `-fvk-invert-y`, `--invert-y`: negate the y of a position that goes to the rasteriser.
    pub invert_y: bool,
    /// `-fvk-use-dx-position-w`, `--hlsl-dx-position-w`: a pixel shader's position holds w, not 1/w.
    pub dx_position_w: bool,
    /// `-fvk-support-nonzero-base-vertex`: `SV_VertexID` does not count the base vertex.
    pub nonzero_base_vertex: bool,
    /// `-fvk-support-nonzero-base-instance`: `SV_InstanceID` does not count the base instance.
    pub nonzero_base_instance: bool,
    /// `--hlsl-dx9-compatible`: `POSITION`, `PSIZE`, `VPOS`, `COLOR` and `DEPTH` are system values.
    pub dx9_semantics: bool,
    /// `-fspv-preserve-interface`: unused inputs and outputs stay in the module.
    pub preserve: bool,
}

/// How resources get their descriptor sets and bindings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BindingOptions {
    /// Amounts added to register numbers, in command-line order; the last that matches counts.
    pub shifts: Vec<BindingShift>,
    /// `-fvk-auto-shift-bindings`: resources without a register are shifted too.
    pub shift_automatic: bool,
    /// `-fvk-bind-register`: if there are any, every resource must have one.
    pub registers: Vec<RegisterBinding>,
    /// `--resource-set-binding NAME SET BINDING`, `-fresource-set-binding`.
    pub named: Vec<NamedBinding>,
    /// The set of resources that name none (`-auto-binding-space`, `--resource-set-binding SET`).
    pub default_set: u32,
    /// `-fvk-bind-globals`: the block of loose uniforms.
    pub globals: Option<SetBinding>,
    /// `-fvk-bind-resource-heap`.
    pub resource_heap: Option<SetBinding>,
    /// `-fvk-bind-sampler-heap`.
    pub sampler_heap: Option<SetBinding>,
    /// `-fvk-bind-counter-heap`.
    pub counter_heap: Option<SetBinding>,
    /// `-fspv-use-descriptor-heap`: heaps use `SPV_EXT_descriptor_heap` rather than arrays of descriptors.
    pub native_heaps: bool,
    /// `-fspv-flatten-resource-arrays`, `--flatten-uniform-arrays`: a binding for each element of a resource array.
    pub flatten_arrays: bool,
    /// `-fspv-preserve-bindings`: unused resources stay in the module.
    pub preserve: bool,
    /// `--auto-map-bindings`, `-fauto-bind-uniforms`: under glslang's conventions, number resources without a register.
    pub auto_map: bool,
    /// `--hlsl-iomap`, `-fhlsl-iomap`: under glslang's conventions, shift by HLSL register class.
    pub hlsl_iomap: bool,
    /// `--auto-sampled-textures`, `-fauto-combined-image-sampler`: textures include their sampler, and samplers go.
    pub combine_samplers: bool,
}

/// A place in a pipeline layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SetBinding {
    /// The descriptor set.
    pub set: u32,
    /// The binding within it.
    pub binding: u32,
}

/// One `-fvk-*-shift`, `--shift-*-binding` or `-f*-binding-base`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BindingShift {
    /// The resources that move.
    pub class: ResourceClass,
    /// The register space or descriptor set in which they do; `None` for all.
    pub space: Option<u32>,
    /// How far.
    pub amount: u32,
}

/// The groups of resources that shift together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceClass {
    /// `b` registers; glslang's `--shift-UBO-binding` and `--shift-cbuffer-binding`.
    ConstantBuffer,
    /// `t` registers; glslang's `--shift-texture-binding`.
    Texture,
    /// `s` registers; glslang's `--shift-sampler-binding`.
    Sampler,
    /// `u` registers; glslang's `--shift-uav-binding`.
    Uav,
    /// glslang's `--shift-image-binding`.
    Image,
    /// glslang's `--shift-ssbo-binding`.
    StorageBuffer,
}

/// One `-fvk-bind-register`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegisterBinding {
    /// The register's letter, in lower case.
    pub class: char,
    /// The register's number.
    pub number: u32,
    /// The register space.
    pub space: u32,
    /// Where it goes.
    pub to: SetBinding,
}

/// One triple of `--resource-set-binding`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NamedBinding {
    /// A register such as `t0`.
    pub name: String,
    /// Where it goes.
    pub to: SetBinding,
}
