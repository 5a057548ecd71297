// A shift count is taken modulo the width of the shifted value.
// buffer 0: i32 33 -1
// expect 1: i32 2 -2147483648 -4 2 0
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> results : register(u1);

[numthreads(1, 1, 1)]
void main() {
    results[0] = 1 << given[0];
    results[1] = 1 << given[1];
    results[2] = -8 >> given[0];
    uint64_t wide = uint64_t(1) << given[0];
    results[3] = uint(wide >> 32);
    results[4] = uint(wide);
}
