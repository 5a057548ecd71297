// Unlike in C, a bit-field of zero width does not start a new word.
// expect 0: u32 0x04030201 0x000a6005 0x9
// has: ArrayStride 12
struct Packed {
  int a : 8, b : 8, c : 8, d : 8, e : 8;
  int : 4;
  int f : 5;
  int : 0;
  int g : 6;
  uint : 0;
  uint h : 4;
};
RWStructuredBuffer<Packed> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  Packed p = (Packed)0;
  p.a = 1; p.b = 2; p.c = 3; p.d = 4; p.e = 5; p.f = 6; p.g = 5; p.h = 9;
  Out[0] = p;
}
