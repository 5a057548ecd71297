//! The macros that are defined before the first line, as DXC and glslang define them.

use hlsl_lower::options::Stage;

use crate::options::Options;

/// DXC's version, since shaders test it to learn which features they may use.
const DXC_MACROS: &[(&str, u32)] = &[
    ("__hlsl_dx_compiler", 1),
    ("__DXC_VERSION_MAJOR", 1),
    ("__DXC_VERSION_MINOR", 9),
    ("__DXC_VERSION_RELEASE", 2607),
    ("__DXC_VERSION_COMMITS", 0),
    ("__spirv__", 1),
    ("__SHADER_STAGE_LIBRARY", LIBRARY),
];

const GLSLANG_MACROS: &[(&str, u32)] = &[
    ("VULKAN", 100),
    ("__VERSION__", 500),
    ("GL_core_profile", 1),
    ("GL_GOOGLE_include_directive", 1),
    ("GL_GOOGLE_cpp_style_line_directive", 1),
];

const LIBRARY: u32 = 6;

/// Each stage with DXC's macro and number for it, and glslang's macro.
const STAGES: &[(Stage, &str, u32, &str)] = &[
    (Stage::Pixel, "__SHADER_STAGE_PIXEL", 0, "GL_FRAGMENT_SHADER"),
    (Stage::Vertex, "__SHADER_STAGE_VERTEX", 1, "GL_VERTEX_SHADER"),
    (Stage::Geometry, "__SHADER_STAGE_GEOMETRY", 2, "GL_GEOMETRY_SHADER"),
    (Stage::Hull, "__SHADER_STAGE_HULL", 3, "GL_TESSELLATION_CONTROL_SHADER"),
    (Stage::Domain, "__SHADER_STAGE_DOMAIN", 4, "GL_TESSELLATION_EVALUATION_SHADER"),
    (Stage::Compute, "__SHADER_STAGE_COMPUTE", 5, "GL_COMPUTE_SHADER"),
    (Stage::Mesh, "__SHADER_STAGE_MESH", 13, "GL_MESH_SHADER_NV"),
    (Stage::Amplification, "__SHADER_STAGE_AMPLIFICATION", 14, "GL_TASK_SHADER_NV"),
];

/// The predefined macros followed by the command line's, in the form that the preprocessor takes.
pub(crate) fn initial_macros(options: &Options) -> Vec<(String, Option<String>)> {
    let predefined = predefined(options).into_iter().map(|(name, value)| (name.to_owned(), Some(value.to_string())));
    predefined.chain(options.macros.iter().map(|given| (given.name.clone(), given.value.clone()))).collect()
}

fn predefined(options: &Options) -> Vec<(&'static str, u32)> {
    let Options { language, lowering, .. } = options;
    let stage = STAGES.iter().find(|row| Some(row.0) == lowering.stage);
    let mut macros = Vec::with_capacity(32);
    macros.push(("__HLSLC__", 1));
    if lowering.is_glslang() {
        macros.extend(GLSLANG_MACROS);
        macros.extend(stage.map(|&(.., name)| (name, 1)));
        return macros;
    }
    let (model, spirv) = (options.shader_model(), lowering.target.spirv);
    macros.extend(DXC_MACROS);
    macros.extend(STAGES.iter().map(|&(_, name, number, _)| (name, number)));
    macros.extend([
        ("__HLSL_VERSION", language.version.into()),
        ("__SHADER_TARGET_STAGE", stage.map_or(LIBRARY, |&(_, _, number, _)| number)),
        ("__SHADER_TARGET_MAJOR", model.0.into()),
        ("__SHADER_TARGET_MINOR", model.1.into()),
        ("__SPIRV_MAJOR_VERSION__", spirv.0.into()),
        ("__SPIRV_MINOR_VERSION__", spirv.1.into()),
    ]);
    macros.extend(language.enable_16bit_types.then_some(("__HLSL_ENABLE_16_BIT", 1)));
    macros
}
