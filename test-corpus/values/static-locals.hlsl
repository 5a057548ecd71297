// A static local is initialised once, when control first reaches it.
// buffer 0: i32 10 20
// expect 1: i32 11 12 5
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> results : register(u1);
static int start = given[1] / 4;

int next(int first) {
    static int value = first;
    return ++value;
}

[numthreads(1, 1, 1)]
void main() {
    results[0] = next(given[0]);
    results[1] = next(given[1]);
    results[2] = start;
}
