// In a do-while loop, continue goes to the test.
// expect 0: i32 11 11 12 43 44 95 96 97
RWStructuredBuffer<int> results;

int f(int x) {
    int total = 0, i = 0;
    do {
        if (++i % 2 == 0) continue;
        if (i > 5) break;
        total += i;
    } while (i < x);
    return total * 10 + i;
}

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID) { results[id] = f(id); }
