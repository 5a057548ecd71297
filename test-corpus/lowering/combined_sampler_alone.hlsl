// The sampler of a combined pair has no descriptor of its own.
// args: -T ps_6_0
[[vk::combinedImageSampler, vk::binding(0)]] Texture2D image;
[[vk::combinedImageSampler, vk::binding(0)]] SamplerState own;
[[vk::binding(1)]] Texture2D other;

float4 main(float2 uv : UV) : SV_Target {
  return image.Sample(own, uv) + other.Sample(own, uv); // error: only be used with a combined image
}
