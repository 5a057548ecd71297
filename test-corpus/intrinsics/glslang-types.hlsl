// Under glslang's conventions some intrinsics have GLSL's result types, and Store converts to uint.
// args: -T cs_6_0
// buffer 0: f32 -2.5 i32 0
// expect 1: f32 0 4294967296 -2.5 u32 0x40a00000
// args: glslang -D -V -S comp -e main
// buffer 0: f32 -2.5 i32 0
// expect 1: f32 -0.5 -1 -2.5 u32 5
ByteAddressBuffer input : register(t0);
RWByteAddressBuffer output : register(u1);

[numthreads(1, 1, 1)]
void main() {
  float x = asfloat(input.Load(0));
  int zero = input.Load(4);
  output.Store3(0, asuint(float3(sign(x) / 2, firstbitlow(zero), x)));
  output.Store(12, x * -2);
}
