// Before 2021, logic works on vectors and evaluates every operand, and a loop's variable outlives it.
// args: -T cs_6_0 -HV 2018
// expect 0: i32 2 5 8 3 7
// args: -T cs_6_0 -HV 2021
// fails: must be scalars; use and() for vectors
// fails: use select() for vectors
// fails: use of undeclared identifier 'i'
// fails: cannot implicitly convert from 'A' to 'B'
RWStructuredBuffer<int> result : register(u0);
struct A { int x; };
struct B { int y; };

[numthreads(1, 1, 1)]
void main() {
    int calls = 0;
    bool ignored = calls++ > 0 && calls++ > 0;
    result[0] = calls;
    bool2 mask = bool2(true, false);
    bool2 both = mask && mask;
    int2 picked = mask ? int2(5, 6) : int2(7, 8);
    result[1] = picked.x;
    result[2] = picked.y;
    for (int i = 0; i < 3; i++) {}
    result[3] = i;
    A a = { 7 };
    B b = a;
    result[4] = b.y;
}
