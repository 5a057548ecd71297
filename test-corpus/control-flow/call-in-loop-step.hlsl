// A function with a loop and early returns is inlined into the step of another loop.
// expect 0: i32 0 1 3 7 13 21 31 43
RWStructuredBuffer<int> results;

int stride(int i) {
    if (i < 2) return 1;
    for (int d = 2; d < i; d++)
        if (i % d == 0) return d;
    return 2;
}

int f(int x) {
    int total = 0;
    for (int i = 0; i < x * 2; i += stride(i)) total += i;
    return total;
}

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID) { results[id] = f(id); }
