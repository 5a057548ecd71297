// Swizzles compose, repeat and reorder, on the left of an assignment too.
// buffer 0: i32 1 2 3 4
// expect 1: i32 4 2 3 1  14 2 23 1  2 3  6
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> results : register(u1);

[numthreads(1, 1, 1)]
void main() {
    int4 v = int4(given[0], given[1], given[2], given[3]);
    v.xw = v.wx;
    for (int i = 0; i < 4; i++) results[i] = v[i];
    v.zyx.zx += int2(10, 20);
    for (int j = 0; j < 4; j++) results[4 + j] = v[j];
    results[8] = v.ggrr.y;
    v.wy[given[1] - 1]++;
    results[9] = v.y;
    results[10] = dot(given[1].xxx, 1);
}
