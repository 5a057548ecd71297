// A choice between a combined sampler and a separate one keeps both apart, without optimisation too.
// args: -T ps_6_0 -O0
// has 1: OpSampledImage
// has 2: OpImageSampleImplicitLod
[[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D colour;
[[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState own;
[[vk::binding(1)]] SamplerState separate;

SamplerState pick(bool isOwn) {
  if (isOwn) return own;
  return separate;
}

float4 tap(bool isOwn, float2 uv) { return colour.Sample(pick(isOwn), uv); }

float4 main(float2 uv : UV) : SV_Target { return tap(true, uv) - tap(false, uv); }
