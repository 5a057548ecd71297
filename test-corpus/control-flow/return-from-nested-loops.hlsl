// A return crosses two loops, one of which also ends by a break.
// expect 0: i32 0 -1 -2 -3 203 203 203 203
RWStructuredBuffer<int> results;

int f(int x) {
    for (int i = 0; i < x; i++) {
        for (int j = 0; j < x; j++) {
            if (i * j == 6) return 100 * i + j;
            if (j > i) break;
        }
    }
    return -x;
}

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID) { results[id] = f(id); }
