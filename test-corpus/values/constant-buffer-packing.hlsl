// A vector shares 16 bytes with a scalar if it fits; arrays and structs start afresh.
// uniform 0: f32 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 u32 2
// expect 1: f32 3 4 8 12 16 21 1
struct Pair { float a, b; };
cbuffer Constants : register(b0) {
    float first;
    float3 packed;
    float2 next;
    float3 straddling;
    float list[2];
    Pair pair;
    bool enabled;
};
RWStructuredBuffer<float> results : register(u1);

[numthreads(1, 1, 1)]
void main() {
    results[0] = packed.z;
    results[1] = next.x;
    results[2] = straddling.x;
    results[3] = list[0];
    results[4] = list[1];
    Pair copy = pair;
    results[5] = copy.b;
    results[6] = enabled;
}
