// Atomics reach the workgroup for groupshared memory and the device otherwise, and compare by the target's sign.
// has: OpAtomicSMin %int * %uint_2 %uint_0
// has: OpAtomicUMax %uint * %uint_1 %uint_0
// has: OpAtomicCompareExchange %uint * %uint_1 %uint_0 %uint_0 %uint_9 %uint_7
// has: OpImageTexelPointer
groupshared int least;
RWStructuredBuffer<uint> buffer;
RWTexture2D<uint> image;

[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
  InterlockedMin(least, id, buffer[id + 1]);
  InterlockedMax(buffer[0], -int(id));
  InterlockedCompareStore(image[id.xx], 7, 9);
}
