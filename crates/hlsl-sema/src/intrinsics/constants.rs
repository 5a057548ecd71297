//! The built-in constants. All are of type `uint`.

use super::Namespace;

macro_rules! constants {
    ($($namespace:ident { $($name:ident = $value:literal,)* })*) => {
        /// The value of the built-in constant `name`, if there is one.
        pub fn constant(namespace: Namespace, name: &str) -> Option<u32> {
            match (namespace, name) {
                $($((Namespace::$namespace, stringify!($name)) => Some($value),)*)*
                _ => None,
            }
        }

        /// The names of the built-in constants of `namespace`.
        pub fn constant_names(namespace: Namespace) -> impl Iterator<Item = &'static str> {
            let names = match namespace {
                $(Namespace::$namespace => concat!($(stringify!($name), " ",)*),)*
            };
            names.split_ascii_whitespace()
        }
    };
}

constants! {
    Global {
        RAY_FLAG_NONE = 0,
        RAY_FLAG_FORCE_OPAQUE = 0x1,
        RAY_FLAG_FORCE_NON_OPAQUE = 0x2,
        RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH = 0x4,
        RAY_FLAG_SKIP_CLOSEST_HIT_SHADER = 0x8,
        RAY_FLAG_CULL_BACK_FACING_TRIANGLES = 0x10,
        RAY_FLAG_CULL_FRONT_FACING_TRIANGLES = 0x20,
        RAY_FLAG_CULL_OPAQUE = 0x40,
        RAY_FLAG_CULL_NON_OPAQUE = 0x80,
        RAY_FLAG_SKIP_TRIANGLES = 0x100,
        RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES = 0x200,
        RAY_FLAG_FORCE_OMM_2_STATE = 0x400,
        RAYQUERY_FLAG_NONE = 0,
        RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS = 1,
        COMMITTED_NOTHING = 0,
        COMMITTED_TRIANGLE_HIT = 1,
        COMMITTED_PROCEDURAL_PRIMITIVE_HIT = 2,
        CANDIDATE_NON_OPAQUE_TRIANGLE = 0,
        CANDIDATE_PROCEDURAL_PRIMITIVE = 1,
        HIT_KIND_NONE = 0,
        HIT_KIND_TRIANGLE_FRONT_FACE = 0xfe,
        HIT_KIND_TRIANGLE_BACK_FACE = 0xff,
        STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS = 1,
        STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS = 2,
        STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS = 1,
        STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS = 2,
        STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS = 4,
        RAYTRACING_PIPELINE_FLAG_NONE = 0,
        RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES = 0x100,
        RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES = 0x200,
        SAMPLER_FEEDBACK_MIN_MIP = 0,
        SAMPLER_FEEDBACK_MIP_REGION_USED = 1,
        UAV_MEMORY = 0x1,
        GROUP_SHARED_MEMORY = 0x2,
        NODE_INPUT_MEMORY = 0x4,
        NODE_OUTPUT_MEMORY = 0x8,
        ALL_MEMORY = 0xf,
        GROUP_SYNC = 0x1,
        GROUP_SCOPE = 0x2,
        DEVICE_SCOPE = 0x4,
    }
    Vk {
        CrossDeviceScope = 0,
        DeviceScope = 1,
        WorkgroupScope = 2,
        SubgroupScope = 3,
        InvocationScope = 4,
        QueueFamilyScope = 5,
    }
}
