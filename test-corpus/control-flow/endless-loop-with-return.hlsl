// Nothing follows a loop that only a return leaves.
// expect 0: i32 0 0 1 7 2 5 8 16
RWStructuredBuffer<int> results;

int f(int x) {
    for (int steps = 0;; steps++) {
        if (x <= 1) return steps;
        x = x & 1 ? 3 * x + 1 : x >> 1;
    }
}

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID) { results[id] = f(id); }
