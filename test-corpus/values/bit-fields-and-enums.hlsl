// A signed bit-field is sign-extended, and a store leaves its neighbours alone.
// buffer 0: i32 -3 21
// expect 1: i32 -3 5 6 4 -4
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> results : register(u1);

enum Kind { Opaque = 5, Masked };
struct Packed { int offset : 4; int count : 4; int rest : 24; };

[numthreads(1, 1, 1)]
void main() {
    Packed packed = (Packed)0;
    packed.offset = given[0];
    packed.count = given[1];
    packed.rest = Masked;
    results[0] = packed.offset;
    results[1] = packed.count;
    results[2] = packed.rest;
    results[3] = sizeof(Packed);
    packed.count += 7;
    results[4] = packed.count;
}
