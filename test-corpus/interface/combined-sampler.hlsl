// args: -T ps_6_0
// has 1: OpVariable * UniformConstant
// lacks: OpSampledImage
// args: -T ps_6_0 -DUNPAIRED
// fails: 'colour' needs a sampler with vk::combinedImageSampler at the same binding
[[vk::combinedImageSampler]] [[vk::binding(2)]] Texture2D colour;
#ifndef UNPAIRED
[[vk::combinedImageSampler]]
#endif
[[vk::binding(2)]] SamplerState filter;

float4 fetch(Texture2D image, SamplerState how, float2 uv) { return image.Sample(how, uv) + image[uv]; }

float4 main(float2 uv : UV) : SV_Target { return fetch(colour, filter, uv); }
