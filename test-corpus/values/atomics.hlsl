// Atomics on buffers and on group memory, signed and unsigned.
// buffer 0: i32 0 0 0 0 0
// expect 0: i32 28 -3 255 1 8
RWStructuredBuffer<int> results;
groupshared uint count;

[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
    if (id == 0) count = 0;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(results[0], int(id));
    InterlockedMin(results[1], int(id) - 3);
    InterlockedOr(results[2], 1 << id);
    int before;
    InterlockedCompareExchange(results[3], 0, 1, before);
    InterlockedAdd(count, 1u);
    GroupMemoryBarrierWithGroupSync();
    results[4] = count;
}
