// The typed tree of each kind of statement and expression, and the linker objects.
// args: glslang -D -V -S frag -e main --auto-map-bindings
// snapshot: tree
struct Light {
  float3 colour;
  float scaled(float by) { return colour.g * by; }
};
cbuffer Scene { Light light; float2x2 turn; };
Texture2D<float> mask;
static const int steps = 3;
static float gain = 2;

void halve(inout float2 v, out uint shift) { v.yx /= 2; shift = 1u << steps; }

float4 main(linear float2 uv : UV, nointerpolation int mode : MODE, float4 at : SV_Position) : SV_Target {
  float unset, sum = mode;
  uint shift;
  for (int i = 0; i < steps; i++) {
    if (i == mode) continue; else halve(uv, shift);
  }
  do --sum; while (sum > 0 && !(mode != 2));
  switch (mode) {
    case 1: discard;
    default: sum = mode ? -uv[mode] : turn._21; break;
  }
  return float4(max(uv, gain), light.scaled(sum), mask[at.xy]) + (float4)1;
}
