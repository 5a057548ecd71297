// Outside a loop nothing can be waiting on a coherent read, so an unused one goes, and its capability with it.
// lacks: OpCapability StorageImageReadWithoutFormat
// has: OpImageWrite
[[vk::image_format("unknown")]] globallycoherent RWTexture2D<float4> Image;

[numthreads(1, 1, 1)]
void main(uint2 id : SV_DispatchThreadID) {
  float4 unused = Image[id];
  Image[id] = 1;
}
