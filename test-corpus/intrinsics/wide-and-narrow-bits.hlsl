// Vulkan's bit instructions are 32 bits wide, so other widths are built from them.
// args: -T cs_6_2 -enable-16bit-types
// buffer 0: u64 0x0000010000000030 0
// expect 1: i32 3 40 4 40 -1 -1 40 0x00800000 0x0c000000 14 5 15 0x0c00
StructuredBuffer<uint64_t> input : register(t0);
RWStructuredBuffer<uint> output : register(u1);

[numthreads(1, 1, 1)]
void main() {
  uint64_t x = input[0], zero = input[1];
  output[0] = countbits(x);
  output[1] = firstbithigh(x);
  output[2] = firstbitlow(x);
  output[3] = firstbitlow(x - 0x30);
  output[4] = firstbithigh(zero);
  output[5] = firstbitlow(zero);
  output[6] = firstbithigh(~int64_t(x));
  output[7] = uint(reversebits(x));
  output[8] = uint(reversebits(x) >> 32);
  int16_t small = ~int16_t(x);
  output[9] = countbits(small);
  output[10] = firstbithigh(small);
  output[11] = firstbithigh(uint16_t(small));
  output[12] = reversebits(uint16_t(x));
}
