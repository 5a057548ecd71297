// More early returns than are worth nesting.
// expect 0: i32 0 3 6 9 12 15 18 21 24 27 30 33 36 39 -1 -1
RWStructuredBuffer<int> results;

#define TRY(n) if (x == n) { results[x] = n; return results[x] * 3; }
int f(int x) {
    TRY(0) TRY(1) TRY(2) TRY(3) TRY(4) TRY(5) TRY(6) TRY(7) TRY(8) TRY(9) TRY(10) TRY(11) TRY(12) TRY(13)
    return -1;
}

[numthreads(16, 1, 1)]
void main(uint id : SV_DispatchThreadID) { results[id] = f(id); }
