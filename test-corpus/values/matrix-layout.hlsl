// Memory holds a matrix by columns unless it is row_major, and a constant buffer pads each to 16 bytes.
// uniform 0: f32 1 2 0 0 3 4 0 0 5 6 0 0  1 2 3 0 4 5 6 0
// buffer 2: f32 1 2 3 4
// expect 1: f32 3 6 2 6 3
// expect 2: f32 1 9 3 4
cbuffer Matrices : register(b0) {
    float2x3 by_columns;
    row_major float2x3 by_rows;
};
struct Holder { float2x2 m; };
RWStructuredBuffer<float> results : register(u1);
RWStructuredBuffer<Holder> holders : register(u2);

[numthreads(1, 1, 1)]
void main() {
    results[0] = by_columns[0][1];
    results[1] = by_columns[1][2];
    results[2] = by_rows[0][1];
    results[3] = by_rows[1][2];
    results[4] = holders[0].m[0][1];
    holders[0].m[1][0] = 9;
}
