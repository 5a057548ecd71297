// A call on literals alone is like a literal: it does not widen the half that it meets.
// args: -T cs_6_2 -enable-16bit-types
// buffer 0: u16 0x4200 0
// expect 1: u32 2 2 4
StructuredBuffer<half2> input : register(t0);
RWStructuredBuffer<uint> output : register(u1);

[numthreads(1, 1, 1)]
void main() {
  half three = input[0].x;
  output[0] = sizeof(three * sqrt(2.0));
  output[1] = sizeof(three * select(three > 0, 1.0, 0.5));
  output[2] = sizeof(three * sqrt(2.0f));
}
