// Two loop variables take each other's value, so their phis must not be updated in turn.
// expect 0: i32 12 21 12 21 12 21 12 21
RWStructuredBuffer<int> results;

int f(int x) {
    int a = 1, b = 2;
    for (int i = 0; i < x; i++) { int old = a; a = b; b = old; }
    return a * 10 + b;
}

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID) { results[id] = f(id); }
