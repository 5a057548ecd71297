// Offsets are constants wherever they fold to one, and only gathers take others.
// args: -T ps_6_7
// has 2: OpImageSampleImplicitLod %v4float * ConstOffset
// has: OpImageSampleDrefExplicitLod %float * Lod %float_0
// has: OpImageSparseSampleExplicitLod * Grad|MinLod
// has: OpImageGather %v4float * %int_1 Offset
// has: OpImageGather %v4float * %int_3 ConstOffsets
// has: OpImageFetch %v4int * Sample
// has: OpImageQueryLevels
Texture2D<float4> color;
Texture2DMS<int2> samples;
SamplerState linearSampler;
SamplerComparisonState shadow;

float4 tap(float2 uv, int2 offset) { return color.Sample(linearSampler, uv, offset); }

float4 main(float2 uv : UV, nointerpolation int2 at : AT) : SV_Target {
  uint status;
  float3 size;
  color.GetDimensions(1, size.x, size.y, size.z);
  float4 sum = tap(uv, int2(1, 0)) + tap(uv, int2(0, 1)) + color.SampleCmpLevelZero(shadow, uv, 0.5);
  sum += color.SampleGrad(linearSampler, uv, uv, uv, 0, 1, status);
  sum += color.GatherGreen(linearSampler, uv, at) + color.GatherAlpha(linearSampler, uv, 0, 1, 2, 3);
  sum += color.Load(int3(at, 0), at) + samples.sample[1][at].xyxy + samples.GetSamplePosition(at.x).xyxy;
  return CheckAccessFullyMapped(status) ? sum : size.xyzz;
}
