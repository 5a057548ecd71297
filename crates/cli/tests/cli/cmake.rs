//! A CMake project that uses cmake/Hlslc.cmake.

use crate::{HLSLC, Project, succeed};

const LISTS: &str = "
cmake_minimum_required(VERSION 3.21)
project(game C)
include(Hlslc)
add_executable(game main.c)
target_include_directories(game PRIVATE ${CMAKE_BINARY_DIR})
hlslc_add_shader(game sky.hlsl OUTPUT spv/dxc.spv ARGS -T ps_6_0)
hlslc_add_shader(game sky.hlsl OUTPUT spv/glslang.spv DIALECT glslang ARGS -S frag -e main)
add_subdirectory(spv)
hlslc_add_shader(game flat.hlsl OUTPUT bytes.h HEADER bytes DEFINES GREY=1 INCLUDE_DIRS lib ARGS -T ps_6_0)
hlslc_add_shader(game flat.hlsl OUTPUT words.h HEADER words DIALECT glslang DEFINES GREY=1 INCLUDE_DIRS lib ARGS -S frag)
";

const MAIN: &str = r#"
#include <stdint.h>
#include "bytes.h"
#include "words.h"
int main(void) { return !(bytes[0] == 3 && words[0] == 0x07230203); }
"#;

#[test]
fn each_command_line_builds_and_follows_its_depfile() {
    let project = Project::new();
    project.write("CMakeLists.txt", LISTS);
    project.write(
        "spv/CMakeLists.txt",
        "hlslc_add_shader(game ../sky.hlsl OUTPUT glslc.spv DIALECT glslc ARGS -fshader-stage=frag)",
    );
    project.write("main.c", MAIN);
    project.write("flat.hlsl", "#include <flat.h>");
    project.write("lib/flat.h", "float4 main() : SV_Target { return GREY; }");
    let modules = format!("-DCMAKE_MODULE_PATH={}/../../cmake", env!("CARGO_MANIFEST_DIR").replace('\\', "/"));
    succeed(project.command("cmake", "-G Ninja -S . -B out").args([modules, format!("-DHLSLC_EXECUTABLE={HLSLC}")]));
    let shaders_built = || succeed(&mut project.command("cmake", "--build out")).matches("Compiling shader").count();

    assert_eq!(shaders_built(), 5);
    succeed(&mut project.command(project.path("out/game"), ""));
    assert_eq!(shaders_built(), 0);

    let outputs = || ["dxc", "glslang", "glslc"].map(|dialect| project.read(&format!("out/spv/{dialect}.spv")));
    let before = outputs();
    project.write("tint.h", "#define TINT 0.25\n");
    assert_eq!(shaders_built(), 3);
    assert!(before.iter().zip(outputs()).all(|(before, after)| *before != after));
}
