// A ray-tracing stage may move to another wave between two reads of its lane.
// args: -T lib_6_3 -fspv-target-env=vulkan1.2
// has 1: OpDecorate * Volatile
// args: -T lib_6_3 -fspv-target-env=vulkan1.2 -fspv-use-vulkan-memory-model
// lacks: OpDecorate * Volatile
// has: OpLoad * Volatile
RWStructuredBuffer<uint> lanes;

[shader("raygeneration")]
void generate() { lanes[0] = WaveGetLaneIndex(); }
