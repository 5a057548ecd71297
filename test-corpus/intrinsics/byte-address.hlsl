// Templated loads and stores: structs as in a structured buffer, matrices by columns, halves within words.
// args: -T cs_6_2 -enable-16bit-types
// buffer 0: u32 7 0 f64 2.5 f32 1 2 3 4
// expect 1: u32 32 7 f64 5 f32 1 3 u16 0 9 8 0
struct Record { bool flag; double weight; };
ByteAddressBuffer input : register(t0);
RWByteAddressBuffer output : register(u1);

[numthreads(1, 1, 1)]
void main() {
  uint size;
  input.GetDimensions(size);
  output.Store2(0, uint2(size, input.Load(0)));
  Record record = input.Load<Record>(0);
  output.Store(8, record.flag ? record.weight * 2 : 0);
  output.Store(16, input.Load<float2x2>(16)[0]);
  output.Store(26, input.Load<uint16_t>(0) + uint16_t2(2, 1));
}
