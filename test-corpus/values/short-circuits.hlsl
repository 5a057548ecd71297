// HLSL 2021 skips the operand that is not needed; earlier versions evaluate both.
// buffer 0: i32 0
// expect 1: i32 0 0 1
// args: -T cs_6_0 -HV 2018
// buffer 0: i32 0
// expect 1: i32 1 2 4
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> results : register(u1);
static int calls;

bool count() { return ++calls > 0; }

[numthreads(1, 1, 1)]
void main() {
    bool value = given[0] && count();
    results[0] = calls;
    value = !value || count();
    results[1] = calls;
    value = value ? count() : !count();
    results[2] = calls;
}
