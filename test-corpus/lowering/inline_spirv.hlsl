// Instructions, literals, references and types that are spelt as SPIR-V.
// buffer 0: i32 -9 0 0
// expect 0: i32 9 10 12
// has: OpCapability Int8
RWStructuredBuffer<int> Data : register(u0);

#define WORD(n) vk::Literal<vk::integral_constant<uint, n> >
typedef vk::SpirvType<21, 1, 1, WORD(8), WORD(0) > Byte;

[[vk::ext_instruction(5, "GLSL.std.450")]] int absolute(int x);
[[vk::ext_instruction(62)]] void store([[vk::ext_reference]] int target, int value, [[vk::ext_literal]] int access);
[[vk::ext_capability(39), vk::ext_instruction(113)]] Byte narrow(uint x);
[[vk::ext_instruction(113)]] uint widen(Byte x);

[numthreads(1, 1, 1)]
void main() {
  int x = absolute(Data[0]), y;
  store(y, x + 1, 0);
  Data[0] = x;
  Data[1] = y;
  Data[2] = widen(narrow(x + 259));
}
