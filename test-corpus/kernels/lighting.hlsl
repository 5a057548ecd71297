// Structs, small functions and early returns, as in a shading pass.
// dispatch: 512
// expect 0: f32 0.2139 8.13185 0.63892 _*32765
#include "hash.hlsli"
RWStructuredBuffer<float> brightness;

struct Light { float3 position; bool is_local; };

struct Surface {
    float3 position, normal, view;

    float reflected(float3 direction) {
        float alignment = max(dot(normal, normalize(direction + view)), 0);
        float spread = alignment * alignment * (0.25 - 1) + 1;
        return max(dot(normal, direction), 0) * (0.5 + 0.25 / (3.14159265 * spread * spread));
    }
};

float3 point_in_cube(uint seed, float size) { return float3(unit(seed), unit(seed + 1), unit(seed + 2)) * size; }

float shade(Surface surface, Light light) {
    float3 offset = light.position - surface.position;
    float squared = dot(offset, offset);
    if (light.is_local && squared > 16) return 0;
    return surface.reflected(normalize(offset)) / (light.is_local ? 1 + squared : 1);
}

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    Surface surface;
    surface.position = point_in_cube(id * 3, 4);
    surface.normal = normalize(float3(surface.position.x - 2, 3, surface.position.z - 2));
    surface.view = normalize(float3(0, 8, 0) - surface.position);
    float total = 0;
    for (uint i = 0; i < 32; i++) {
        Light light = { point_in_cube(i * 3 + 7, 6), i % 3 != 0 };
        total += shade(surface, light);
    }
    brightness[id] = total;
}
