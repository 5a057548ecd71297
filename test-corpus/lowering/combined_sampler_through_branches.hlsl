// The sampler of a combined pair is not confused with one that another branch returns.
// args: -T ps_6_0 -O0
// has 1: = OpSampledImage
[[vk::combinedImageSampler, vk::binding(0)]] Texture2D image;
[[vk::combinedImageSampler, vk::binding(0)]] SamplerState own;
[[vk::binding(1)]] SamplerState other;

SamplerState pick(bool isOwn) {
  if (isOwn) return own;
  return other;
}

float4 fetch(bool isOwn, float2 uv) { return image.Sample(pick(isOwn), uv); }
float4 main(float2 uv : UV) : SV_Target { return fetch(true, uv) + fetch(false, uv); }
