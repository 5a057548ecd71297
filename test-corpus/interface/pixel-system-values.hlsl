// Each built-in has the type that Vulkan demands, whatever the shader declares.
// args: -T ps_6_0
// has: OpExecutionMode %main DepthGreater
// has: OpExecutionMode %main EarlyFragmentTests
// has: OpDecorate %out_var_SV_Target3 Location 3$
// has 2: BuiltIn SampleMask
// has: BuiltIn ClipDistance
// has: OpTypeArray %float %uint_3
// args: -T ps_6_0 -fvk-use-dx-position-w
// has: OpFDiv
struct Input {
    float4 position : SV_Position;
    uint front : SV_IsFrontFace;
    float far : SV_ClipDistance1;
    float2 near : SV_ClipDistance0;
    uint coverage : SV_Coverage;
};

[earlydepthstencil]
float4 main(Input input, out float depth : SV_DepthGreaterEqual, out uint coverage : SV_Coverage) : SV_Target3 {
    depth = input.far;
    coverage = input.coverage & input.front;
    return input.position + input.near.y;
}
