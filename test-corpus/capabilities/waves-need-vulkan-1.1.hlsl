// args: -T cs_6_0
// fails: -fspv-target-env=vulkan1.1
// prints: waves-need-vulkan-1.1.hlsl:11:
// args: -T cs_6_0 -fspv-target-env=vulkan1.1
// has: OpCapability GroupNonUniformArithmetic
// lacks: OpCapability GroupNonUniformBallot
RWStructuredBuffer<uint> data;

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    data[id] = WaveActiveSum(id);
}
