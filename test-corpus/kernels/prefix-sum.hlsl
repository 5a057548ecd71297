// A scan in group memory, with a barrier in each step.
// dispatch: 512
// expect 0: u32 226 286 _*253 32269 _*130816
#include "hash.hlsli"
RWStructuredBuffer<uint> sums;
groupshared uint partial[2][256];

[numthreads(256, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    uint from = 0;
    partial[from][lane] = pcg(id) & 255;
    [unroll] for (uint distance = 1; distance < 256; distance *= 2) {
        GroupMemoryBarrierWithGroupSync();
        uint sum = partial[from][lane];
        if (lane >= distance) sum += partial[from][lane - distance];
        from ^= 1;
        partial[from][lane] = sum;
    }
    sums[id] = partial[from][lane];
}
