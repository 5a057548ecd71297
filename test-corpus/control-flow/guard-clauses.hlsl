// A few early returns become nested branches, with no switch to break out of.
// expect 0: i32 0 6 10 15
// lacks: OpSwitch
// buffer 0: i32 0*8
RWStructuredBuffer<int> results;

int f(int x) {
    if (x == 0) return results[7];
    results[x] = 5;
    if (x == 1) return results[x] + 1;
    return results[x] * x;
}

[numthreads(4, 1, 1)]
void main(uint id : SV_DispatchThreadID) { results[id] = f(id); }
