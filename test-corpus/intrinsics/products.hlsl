// mul and transpose on integer matrices and on matrices with one row or column.
// buffer 0: i32 1 2 3 4 5 6
// expect 1: i32 14 32 9 12 15 14 32 32 77 3 4 6 8 11 -2 12
StructuredBuffer<int> input : register(t0);
RWStructuredBuffer<int> output : register(u1);

static uint next = 0;
void put(int x) { output[next++] = x; }
void put(int2 v) { put(v.x); put(v.y); }

[numthreads(1, 1, 1)]
void main() {
  int2x3 m = int2x3(input[0], input[1], input[2], input[3], input[4], input[5]);
  put(mul(m, m[0]));
  int3 row = mul(m[0].xy, m);
  put(row.xy);
  put(row.z);
  int2x2 square = mul(m, transpose(m));
  put(square[0]);
  put(square[1]);
  float2x1 tall = float2x1(m[0].xy);
  float1x2 wide = float1x2(m[0].z, m[1].x);
  float2x2 outer = mul(tall, wide);
  put(int2(outer[0]));
  put(int2(outer[1]));
  put(int(mul(wide, tall)));
  put(int(determinant(float2x2(m[0], m[1].x))));
  put(mul(2, m)[1].z);
}
