// What writing the layer needs depends on the SPIR-V version.
// args: -T vs_6_0
// has: OpExtension "SPV_EXT_shader_viewport_index_layer"
// args: -T vs_6_0 -fspv-target-env=vulkan1.2
// has: OpCapability ShaderLayer
// lacks: OpExtension
float4 main(uint instance : SV_InstanceID, out uint layer : SV_RenderTargetArrayIndex) : SV_Position {
    layer = instance;
    return 0;
}
