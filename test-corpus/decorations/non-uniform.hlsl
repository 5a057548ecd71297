// The sampled image is what must be decorated, also when the index is computed from the marked value:
// the marked value, the pointer, the image and the sampled image make four.
// args: -T ps_6_0
// has 4: OpDecorate * NonUniform
Texture2D images[8];
SamplerState filter;

float4 main(float2 uv : UV, uint index : INDEX) : SV_Target {
    return images[NonUniformResourceIndex(index) + 1].Sample(filter, uv) + images[0].Sample(filter, uv);
}
