// Division, shifts, comparisons and min follow the signedness that the usual conversions give.
// buffer 0: i32 -8 3
// expect 1: i32 -2 1431655762 -1 536870911 1 0 -8 3 -2 2 8
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> results : register(u1);

[numthreads(1, 1, 1)]
void main() {
    int a = given[0], b = given[1];
    uint u = b;
    results[0] = a / b;
    results[1] = a / u;
    results[2] = a >> u;
    results[3] = uint(a) >> b;
    results[4] = a < b;
    results[5] = a < u;
    results[6] = min(a, b);
    results[7] = min(uint(a), u);
    results[8] = a % b;
    results[9] = a % u;
    results[10] = abs(a);
}
