// Component-wise maths on values that are known only at run time.
// buffer 0: f32 -2.5 4 0.25 100
// expect 1: f32 -2 -2.5 -0.5 -2 0.5 3 1 4 2 0 -1 1 0 0.25 0.0625 1 1 0 0.247404 0.968912
StructuredBuffer<float4> input : register(t0);
RWStructuredBuffer<float> output : register(u1);

[numthreads(1, 1, 1)]
void main() {
  float4 v = input[0];
  output[0] = round(v.x);
  output[1] = fmod(v.x, v.y);
  output[2] = modf(v.x, output[3]);
  output[4] = frexp(v.y, output[5]);
  output[6] = ldexp(v.z, 2);
  output[7] = rcp(v.z);
  output[8] = log10(v.w);
  output[9] = saturate(v.x);
  output[10] = sign(v.x);
  output[11] = isfinite(v.w) && isnormal(v.w);
  output[12] = isnormal(v.w - 100);
  float4 light = lit(v.z, v.z, 2);
  output[13] = light.y;
  output[14] = light.z;
  output[15] = light.w;
  output[16] = any(float2x2(v) < 0);
  output[17] = all(float2x2(v) < 0);
  sincos(v.z, output[18], output[19]);
}
