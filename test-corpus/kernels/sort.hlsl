// Insertion sort of a local array that is indexed at run time.
// dispatch: 512
// expect 0: u32 6437490 6098043 5779106 _*32765
#include "hash.hlsli"
RWStructuredBuffer<uint> sums;

void sort(inout uint keys[16]) {
    for (int i = 1; i < 16; i++) {
        uint key = keys[i];
        int j = i - 1;
        for (; j >= 0 && keys[j] > key; j--) keys[j + 1] = keys[j];
        keys[j + 1] = key;
    }
}

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint keys[16];
    for (uint k = 0; k < 16; k++) keys[k] = pcg(id * 16 + k) & 0xffff;
    sort(keys);
    uint sum = 0;
    for (uint n = 0; n < 16; n++) sum += keys[n] * (n + 1);
    sums[id] = sum;
}
