// Unrolled loops whose weights fold to constants.
// dispatch: 16 16
// expect 0: f32 0.441069 0.469352 _*1288 0.517552 _*64245
#include "hash.hlsli"
RWStructuredBuffer<float> blurred;

float pixel(int2 at) {
    at = clamp(at, 0, 255);
    return unit(at.y * 256 + at.x);
}

[numthreads(16, 16, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    float total = 0, weights = 0;
    [unroll] for (int y = -3; y <= 3; y++) {
        [unroll] for (int x = -3; x <= 3; x++) {
            float weight = exp(-(x * x + y * y) / 8.0);
            total += weight * pixel(int2(id) + int2(x, y));
            weights += weight;
        }
    }
    blurred[id.y * 256 + id.x] = total / weights;
}
