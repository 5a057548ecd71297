// A local array starts afresh in each iteration.
// expect 0: i32 0 13 16 49 32 35 98 51
RWStructuredBuffer<int> results;

int f(int x) {
    int total = 0;
    for (int i = 0; i < x; i++) {
        int a[3] = { 1, 2, 3 };
        a[i % 3] += 10;
        total += a[(i + x) % 3] + a[0];
    }
    return total;
}

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID) { results[id] = f(id); }
