// args: -T cs_6_0
// has: OpTypeImage %float 2D 2 0 0 2 Rgba8$
// has: OpTypeImage %uint 2D 2 0 0 2 Rg32ui$
// has: OpTypeImage %float 3D 2 0 0 2 Unknown$
// args: -T cs_6_0 -fspv-use-unknown-image-format
// has: Rgba8$
// lacks: Rg32ui
[[vk::image_format("rgba8")]] RWTexture2D<float4> stated;
RWTexture2D<uint2> guessed;
RWTexture3D<float3> unknown;

void clear(RWTexture2D<float4> image, uint2 at) { image[at] = 0; }

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    clear(stated, id.xy);
    guessed[id.xy] = 1;
    unknown[id] = 2;
}
