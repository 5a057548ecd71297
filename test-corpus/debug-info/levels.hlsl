// Each kind of debug information is valid with the optimiser and without it.
// args: -T ps_6_0
// has: OpName %main "main"
// lacks: OpLine
// args: -T ps_6_0 -Zi
// has: OpString "*shade.hlsli"
// has: OpLine * 4 *
// has: OpSource HLSL 600 * "// Each kind
// args: -T ps_6_0 -fspv-debug=vulkan
// has: DebugCompilationUnit
// has: DebugGlobalVariable
// has: DebugLine
// lacks: OpLine
// has 0: OpString "// Each kind
// args: -T ps_6_0 -fspv-debug=vulkan-with-source -fspv-target-env=vulkan1.3
// has: OpString "// Each kind
// lacks: OpExtension
// args: -T ps_6_0 -fspv-debug=vulkan-with-source -O0
// has: OpString "facing"
// has: DebugDeclare
// has: DebugTypeMember
// has 1: DebugEntryPoint
#include "shade.hlsli"
StructuredBuffer<Light> lights;
Texture2D albedo;
SamplerState filter;
float4x4 tint;

float4 main(float3 normal : NORMAL, float2 uv : UV, uint count : COUNT) : SV_Target {
    float total = 0;
    for (uint i = 0; i < count; i++) total += shade(lights[i], normal);
    return mul(tint, albedo.Sample(filter, uv)) * total;
}
