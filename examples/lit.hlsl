// A textured surface under one directional light.

cbuffer Scene : register(b0) {
    float4x4 worldToClip;
    float3 toLight;
    float ambient;
};
Texture2D albedo : register(t1);
SamplerState bilinear : register(s2);

struct Surface {
    float4 position : SV_Position;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
};

Surface vertex(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD) {
    Surface surface = { mul(worldToClip, float4(position, 1)), normal, uv };
    return surface;
}

float4 main(Surface surface) : SV_Target {
    float light = ambient + saturate(dot(normalize(surface.normal), toLight));
    return float4(albedo.Sample(bilinear, surface.uv).rgb * light, 1);
}
