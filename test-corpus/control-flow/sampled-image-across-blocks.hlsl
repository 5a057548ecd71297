// An OpSampledImage may only be used in its own block, however often the optimiser could share it.
// args: -T ps_6_0
// has 3: OpSampledImage
Texture2D image;
SamplerState filter;

float4 main(float2 uv : UV) : SV_Target {
    float4 colour = image.Sample(filter, uv);
    [branch] if (colour.a < 1) colour += image.SampleLevel(filter, uv, 1);
    return colour + image.SampleLevel(filter, colour.xy, 2);
}
