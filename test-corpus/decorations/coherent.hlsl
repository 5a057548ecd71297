// GLSL450's memory model decorates the variable; Vulkan's marks each access.
// args: -T cs_6_0
// has 2: Coherent
// args: -T cs_6_0 -fspv-target-env=vulkan1.2 -fspv-use-vulkan-memory-model
// lacks: Coherent
// has: OpMemoryModel Logical Vulkan
// has 2: OpLoad * MakePointerVisible|NonPrivatePointer
// has 1: OpStore * MakePointerAvailable|NonPrivatePointer
// has 1: OpImageWrite * MakeTexelAvailable|NonPrivateTexel
// has 1: OpLoad %uint %* NonPrivatePointer$
// has: OpControlBarrier %uint_2 %uint_5 %uint_26952
// lacks: VulkanMemoryModelDeviceScope
globallycoherent RWStructuredBuffer<uint> flags;
globallycoherent RWTexture2D<uint> image;
RWStructuredBuffer<uint> counts;
groupshared uint shared_flags[2];

[numthreads(2, 1, 1)]
void main(uint id : SV_GroupIndex) {
    shared_flags[id] = flags[id];
    AllMemoryBarrierWithGroupSync();
    image[uint2(id, 0)] = shared_flags[1 - id] + counts[1];
    InterlockedAdd(counts[0], 1);
}
