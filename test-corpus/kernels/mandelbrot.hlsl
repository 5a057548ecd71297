// A loop that leaves at a different time in each invocation.
// dispatch: 16 16
// expect 0: u32 1 _*32895 256 _*32639
RWStructuredBuffer<uint> steps;

uint escape_time(float2 c, uint limit) {
    float2 z = 0;
    for (uint i = 0; i < limit; i++) {
        if (dot(z, z) > 4) return i;
        z = float2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    }
    return limit;
}

[numthreads(16, 16, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    steps[id.y * 256 + id.x] = escape_time((float2(id) - 128) / 64, 256);
}
