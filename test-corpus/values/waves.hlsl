// Four lanes fit in the smallest wave that a driver may have.
// args: -T cs_6_0 -fspv-target-env=vulkan1.1
// expect 0: i32 10 0 4 -2 4  10 1 3 -2 6  10 3 2 -2 4  10 6 1 -2 6
RWStructuredBuffer<int> results;

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
    int value = id + 1;
    results[id * 5] = WaveActiveSum(value);
    results[id * 5 + 1] = WavePrefixSum(value);
    results[id * 5 + 2] = WaveReadLaneAt(value, 3 - id);
    results[id * 5 + 3] = WaveActiveMin(value - 3);
    if (id & 1)
        results[id * 5 + 4] = WaveActiveSum(value);
    else
        results[id * 5 + 4] = WaveActiveSum(value);
}
