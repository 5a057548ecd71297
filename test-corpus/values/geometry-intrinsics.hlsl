// The order of arguments, where GLSL has another.
// buffer 0: f32 3 4 0.25
// expect 1: f32 5 0.6 12 -4 3.25 0.15625 0 0.643501 1 0.25 2.5 -1 48
StructuredBuffer<float> given : register(t0);
RWStructuredBuffer<float> results : register(u1);

[numthreads(1, 1, 1)]
void main() {
    float3 v = float3(given[0], given[1], 0);
    float t = given[2];
    results[0] = length(v);
    results[1] = normalize(v).x;
    results[2] = cross(float3(v.x, 0, 0), float3(0, v.y, 0)).z;
    results[3] = reflect(v, float3(0, 1, 0)).y;
    results[4] = lerp(v.x, v.y, t);
    results[5] = smoothstep(0, 1, t);
    results[6] = step(v.y, v.x);
    results[7] = atan2(v.x, v.y);
    results[8] = saturate(v.x);
    results[9] = rcp(v.y);
    results[10] = mad(t, 6, 1);
    results[11] = sign(-t);
    results[12] = ldexp(v.x, v.y);
}
