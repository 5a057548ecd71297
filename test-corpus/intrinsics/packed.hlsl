// Packing needs no 8-bit integers, and msad4 slides over the source's bytes from low to high.
// args: -T cs_6_6
// buffer 0: u32 0x80ff0201 0x04030201 0x08070605 0xffffffff
// expect 1: i32 1 2 -1 -128  1 2 255 128  0x80fe0402 0x00006432 0x80ce6432 0x3c00  0 4 8 12  0xfffffffe 3 0 0
// lacks: OpCapability Int8
StructuredBuffer<uint4> input : register(t0);
RWStructuredBuffer<uint4> output : register(u1);

[numthreads(1, 1, 1)]
void main() {
  uint4 v = input[0];
  int4 bytes = unpack_s8s32(v.x);
  output[0] = bytes;
  output[1] = unpack_u8u32(v.x);
  output[2] = uint4(pack_s8(bytes * int4(2, 2, 2, 1)), pack_clamp_u8(bytes * 50), pack_clamp_s8(bytes * 50), f32tof16(bytes.x));
  output[3] = msad4(v.y, v.yz, 0);
  output[4] = uint4(AddUint64(uint2(v.w, 1), uint2(v.w, 1)), 0, 0);
}
