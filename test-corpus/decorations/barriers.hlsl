// Scopes are 1 for the device and 2 for the workgroup. Semantics are AcquireRelease (8) with workgroup memory (256),
// or buffers (64) and images (2048).
// has 1: OpControlBarrier %uint_2 %uint_2 %uint_264
// has 1: OpMemoryBarrier %uint_1 %uint_2120
// has 1: OpControlBarrier %uint_2 %uint_1 %uint_2376
// has 2: OpLoad %uint
RWStructuredBuffer<uint> data;
groupshared uint value;

[numthreads(2, 1, 1)]
void main() {
    value = 1;
    GroupMemoryBarrierWithGroupSync();
    data[0] = value;
    DeviceMemoryBarrier();
    AllMemoryBarrierWithGroupSync();
    data[1] = value;
}
