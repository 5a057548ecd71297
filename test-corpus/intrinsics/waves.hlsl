// Wave operations choose their instruction by sign, and take matrices row by row.
// args: -T cs_6_6 -fspv-target-env=vulkan1.1
// buffer 0: i32 -3 5 1 2
// expect 1: i32 -3 1 3 3 2 3 5
// has: OpGroupNonUniformSMin
// has: OpGroupNonUniformUMin
StructuredBuffer<int> input : register(t0);
RWStructuredBuffer<int> output : register(u1);

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
  int x = input[id];
  int results[] = {
    WaveActiveMin(x), WaveActiveMin(uint(x)), WavePrefixSum(x), WaveActiveCountBits(x > 0),
    WavePrefixCountBits(x > 0), WaveActiveSum(float2x2(0, 0, 0, x > 0))._22, WaveReadLaneAt(x, 1),
  };
  if (id == 3)
    for (int i = 0; i < 7; ++i) output[i] = results[i];
}
