// Matrices are written and indexed by rows; * is by component and mul is the product.
// buffer 0: f32 1 2 3 4 5 6
// expect 1: f32 6 2 4 36 321 654 41 52 63 32 77 54 9
StructuredBuffer<float> given : register(t0);
RWStructuredBuffer<float> results : register(u1);

[numthreads(1, 1, 1)]
void main() {
    float2x3 m = { given[0], given[1], given[2], given[3], given[4], given[5] };
    results[0] = m[1][2];
    results[1] = m._m01;
    results[2] = m._21;
    results[3] = (m * m)[1].z;
    float2 column = mul(m, float3(1, 10, 100));
    results[4] = column.x;
    results[5] = column.y;
    float3 row = mul(float2(1, 10), m);
    for (int i = 0; i < 3; i++) results[6 + i] = row[i];
    float2x2 square = mul(m, transpose(m));
    results[9] = square._12;
    results[10] = square._22;
    results[11] = determinant(square);
    m._13_21 = float2(4, 5);
    results[12] = m[0][2] + m[1][0];
}
