#include "palette.hlsli"

#ifndef RINGS
#define RINGS 1
#endif

float4 fullscreen(uint vertex : SV_VertexID, out float2 uv : TEXCOORD) : SV_Position {
    uv = float2(vertex & 1, vertex >> 1) * 4 - 1;
    return float4(uv, 0, 1);
}

float4 glow(float2 uv : TEXCOORD) : SV_Target {
    float radius = length(uv);
    return float4(palette(radius * RINGS) * saturate(1 - radius), 1);
}
