// Each barrier's execution scope, memory scope and semantics.
// args: -T cs_6_8 -DBARRIER=GroupMemoryBarrier()
// has: OpMemoryBarrier %uint_2 %uint_264
// args: -T cs_6_8 -DBARRIER=GroupMemoryBarrierWithGroupSync()
// has: OpControlBarrier %uint_2 %uint_2 %uint_264
// args: -T cs_6_8 -DBARRIER=DeviceMemoryBarrier()
// has: OpMemoryBarrier %uint_1 %uint_2120
// args: -T cs_6_8 -DBARRIER=AllMemoryBarrierWithGroupSync()
// has: OpControlBarrier %uint_2 %uint_1 %uint_2376
// args: -T cs_6_8 -DBARRIER=Barrier(0,GROUP_SYNC)
// has: OpControlBarrier %uint_2 %uint_2 %uint_0
// args: -T cs_6_8 -DBARRIER=Barrier(image,DEVICE_SCOPE)
// has: OpMemoryBarrier %uint_1 %uint_2120
RWTexture2D<float> image;

[numthreads(8, 1, 1)]
void main() { BARRIER; }
