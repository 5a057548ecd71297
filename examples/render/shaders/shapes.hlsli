// The scene's shapes, as surfaces over the unit square and as distance fields.
#pragma once

static const float TAU = 6.2831853;

struct Surface {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
};

// A torus around the y axis. With no major radius it is a sphere.
struct Torus {
    float3 centre;
    float major, minor;
    float2 repeats;
    float3 colour;

    Surface at(float2 uv) {
        float around = uv.x * TAU, across = (uv.y - 0.5) * (major > 0 ? TAU : TAU / 2);
        float3 outward = float3(cos(around), 0, sin(around));
        float3 normal = outward * cos(across) + float3(0, sin(across), 0);
        Surface surface = {centre + outward * major + normal * minor, normal, uv * repeats};
        return surface;
    }

    float distanceTo(float3 p) {
        p -= centre;
        return length(float2(length(p.xz) - major, p.y)) - minor;
    }
};

static const uint SHAPE_COUNT = 3;
static const Torus SHAPES[SHAPE_COUNT] = {
    {float3(1.0, 0.42, -0.3), 1.0, 0.42, float2(5, 2), float3(1.0, 0.32, 0.08)},
    {float3(-1.5, 1.0, 0.7), 0.0, 1.0, float2(4, 2), float3(0.08, 0.45, 0.95)},
    {float3(1.0, 1.02, -0.3), 0.0, 0.72, float2(3, 1.5), float3(0.95, 0.85, 0.45)},
};

Surface floorAt(float2 uv) {
    float2 position = (uv - 0.5) * 60;
    Surface surface = {position.x, 0, position.y, float3(0, 1, 0), position / 4};
    return surface;
}

float distanceToShapes(float3 p) {
    float nearest = 1e6;
    [unroll] for (uint i = 0; i < SHAPE_COUNT; ++i) {
        Torus shape = SHAPES[i];
        nearest = min(nearest, shape.distanceTo(p));
    }
    return nearest;
}
