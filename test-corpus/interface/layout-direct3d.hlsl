// Under Direct3D's packing a member may start inside the last row of a matrix.
// args: -T cs_6_0 -fvk-use-dx-layout
// uniform 0: f32 1 2 0 0 3 4 5 0 6 7 0 0 8 9 10
// expect 1: f32 4 5 17 10
struct Inner { row_major float2x2 rows; };
cbuffer Block { row_major float2x2 rows; float after; Inner inner; float last; }
RWStructuredBuffer<float4> result;

[numthreads(1, 1, 1)]
void main() { result[0] = float4(rows[1].y, after, mul(inner.rows, 1.0.xx).y, last); }
