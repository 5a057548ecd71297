// Bit-fields share a unit if their types are stored alike, whatever their precision.
// expect 0: u32 0x030201 4
struct Packed { uint low : 8; min16uint middle : 8; uint high : 8; int apart : 8; };
RWStructuredBuffer<Packed> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Packed packed = { 1, 2, 3, 4 };
    result[0] = packed;
}
