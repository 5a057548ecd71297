// A write has as many components as the format, and an atomic needs a format.
// args: -T cs_6_0
// has: OpVectorShuffle %v4float * 0 1 2 0
// args: -T cs_6_0 -fspv-use-unknown-image-format
// fails: an atomic operation needs an image of format r32ui
[[vk::image_format("rgba16f")]] RWTexture2D<float3> colours;
RWTexture2D<uint> counts;

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    colours[id.xy] = id;
    InterlockedAdd(counts[id.xy], 1);
}
