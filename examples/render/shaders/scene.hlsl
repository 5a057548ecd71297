// Draws one instance for each shape and one for the floor, each as a grid that needs no vertex buffer.
#include "shapes.hlsli"

[[vk::binding(1)]] Texture2D tiles;
[[vk::binding(2)]] SamplerState repeat;

static const uint GRID = 64;
static const float ASPECT = 16.0 / 9;
static const float3 EYE = float3(0.2, 3.0, -6.0);
static const float3 SUN = normalize(float3(-0.7, 0.75, -0.35));
static const float3 SKY = float3(0.03, 0.04, 0.07);

struct Fragment {
    float4 clip : SV_Position;
    Surface surface;
    nointerpolation float3 colour : COLOR;
};

float4 project(float3 position) {
    float3 forward = normalize(float3(0, 0.6, 0) - EYE);
    float3 right = normalize(cross(float3(0, 1, 0), forward));
    float3 view = mul(float3x3(right, cross(forward, right), forward), position - EYE);
    return float4(view.xy * float2(3.2 / ASPECT, 3.2), view.z - 0.1, view.z);
}

Fragment place(uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
    static const uint2 CORNERS[6] = {0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 1};
    uint quad = vertex / 6;
    float2 uv = float2(uint2(quad % GRID, quad / GRID) + CORNERS[vertex % 6]) / GRID;

    Fragment fragment;
    if (instance < SHAPE_COUNT) {
        Torus shape = SHAPES[instance];
        fragment.surface = shape.at(uv);
        fragment.colour = shape.colour;
    } else {
        fragment.surface = floorAt(uv);
        fragment.colour = 0.5;
    }
    fragment.clip = project(fragment.surface.position);
    return fragment;
}

// A soft shadow, from how closely a ray to the sun passes the shapes.
float sunlight(float3 position) {
    float light = 1;
    for (float travelled = 0.05; travelled < 6;) {
        float clearance = distanceToShapes(position + SUN * travelled);
        if (clearance < 0.001) return 0;
        light = min(light, 12 * clearance / travelled);
        travelled += clamp(clearance, 0.01, 0.1);
    }
    return light;
}

float4 shade(Fragment fragment) : SV_Target {
    float3 position = fragment.surface.position, normal = normalize(fragment.surface.normal);
    float4 texel = tiles.Sample(repeat, fragment.surface.uv);
    float sun = sunlight(position + normal * 0.01) * saturate(dot(normal, SUN));
    float openness = saturate(0.3 + distanceToShapes(position + normal * 0.4) / 0.55);
    float glint = pow(saturate(dot(normal, normalize(SUN + normalize(EYE - position)))), 90) * texel.a;

    float3 light = sun * float3(1.2, 1.08, 0.9) + openness * float3(0.12, 0.15, 0.24);
    float3 colour = fragment.colour * texel.rgb * light + glint * sun;
    return float4(lerp(colour, SKY, smoothstep(2.5, 9, length(position))), 1);
}
