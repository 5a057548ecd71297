// SPIR-V has no matrices of integers or booleans, nor any with one row.
// buffer 0: i32 1 2 3 4
// expect 1: i32 7 10 15 22 3 1 0 11 5
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> results : register(u1);

[numthreads(1, 1, 1)]
void main() {
    int2x2 m = int2x2(given[0], given[1], given[2], given[3]);
    int2x2 square = mul(m, m);
    for (int i = 0; i < 4; i++) results[i] = square[i / 2][i % 2];
    results[4] = transpose(m)._12;
    bool2x2 large = m > 2;
    results[5] = any(large);
    results[6] = all(large);
    int1x2 row = m[0];
    int2x1 column = m[1];
    results[7] = mul(row, column)._11;
    results[8] = (row + 3)[0][1];
}
