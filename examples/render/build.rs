use hlslc::build_script::compile;

fn main() {
    compile("shaders/tiles.hlsl", &["-T", "cs_6_0"], "tiles.spv");
    compile("shaders/scene.hlsl", &["-T", "vs_6_0", "-E", "place", "-fvk-invert-y"], "place.spv");
    compile("shaders/scene.hlsl", &["-T", "ps_6_0", "-E", "shade"], "shade.spv");
}
