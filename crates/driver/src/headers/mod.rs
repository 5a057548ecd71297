//! The headers that DXC has built in, which `#include <name>` finds after everything else.

use hlsl_syntax::SourceFile;

/// Starts the path of each, as in DXC's diagnostics.
const FOLDER: &str = "<built-in:hlsl>/";

/// The header called `name`, or why it is not offered.
#[cold]
pub(crate) fn find(name: &str) -> Option<Result<SourceFile, String>> {
    let name = name.replace('\\', "/");
    let unsupported = |feature| Some(Err(format!("'{name}' belongs to {feature}, which hlslc does not support")));
    let text = match name.as_str() {
        "enable_if" => include_str!("enable_if.hlsli"),
        "type_traits" => include_str!("type_traits.hlsli"),
        "vector_utils" => include_str!("vector_utils.hlsli"),
        "vk/spirv.h" => include_str!("vk/spirv.hlsli"),
        "vk/opcode_selector.h" => include_str!("vk/opcode_selector.hlsli"),
        "vk/khr/cooperative_matrix.h" => return unsupported("cooperative matrices"),
        "dx/linalg.h" => return unsupported("Shader Model 6.9 and later"),
        _ => return None,
    };
    Some(Ok(SourceFile::new(&format!("{FOLDER}{name}"), text)))
}

/// Whether `path` names no file, so that a build cannot depend on it.
pub(crate) fn is_built_in(path: &str) -> bool {
    path.starts_with(FOLDER)
}
