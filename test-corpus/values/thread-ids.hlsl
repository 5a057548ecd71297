// The system values of a compute shader.
// dispatch: 2 1 1
// expect 0: u32 0 101 1020 1121 212 313 1232 1333
RWStructuredBuffer<uint> results;

[numthreads(2, 2, 1)]
void main(uint3 global : SV_DispatchThreadID, uint2 local : SV_GroupThreadID, uint2 group : SV_GroupID,
          uint index : SV_GroupIndex) {
    results[group.x * 4 + index] = local.y * 1000 + global.x * 100 + (group.x + 2 * local.y) * 10 + global.x;
}
