// A call that fits no overload names the argument at fault and the nearest signature.
Texture2D<float4> color;
SamplerState plain;
RWStructuredBuffer<float> numbers;

[numthreads(1, 1, 1)]
void main() {
  cross(float2(1, 2), float3(1, 2, 3)); // error: argument 1 is 'float2'
  lerp(1, 2); // error: no overload takes 2 argument(s)
  asuint(1.0L); // error: where T is int, uint or float
  color.SampleCmp(plain, 0, 0); // error: expected float SampleCmp(SamplerComparisonState s, float2 location
  InterlockedAdd(numbers[0], 1); // error: argument 1 is 'float'
}

Texture2D<uint> counts;
struct Base { int a; };
struct Other { int b; };

void restricted(vk::BufferPointer<Base, 4> pointer) {
  counts.SampleLevel(plain, 0, 0); // error: cannot read a texture of 'uint' before Shader Model 6.7
  color.SampleLevel(plain, 0, float2(0, 1)); // error: argument 3 is 'float2'
  vk::static_pointer_cast<Other>(pointer); // error: 'Other' is not a base of 'Base'
  vk::reinterpret_pointer_cast<Other, 8>(pointer); // error: cannot raise the alignment
}
