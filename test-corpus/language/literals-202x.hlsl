// HLSL 202x types literals, and a choice between scalars, as C does.
// args: -T cs_6_0 -HV 202x
#define HAS_TYPE(T, e) _Static_assert(std::is_same<T, __decltype(e)>::value, #e)
HAS_TYPE(uint, 0x80000000);
HAS_TYPE(int64_t, 2147483648);
HAS_TYPE(int64_t, 1l);
HAS_TYPE(float, 1.0h * 2.0);
_Static_assert(1 << 31 < 0, "an int has 32 bits");

// buffer 0: i32 -1 0 0 0
// expect 0: i32 -1 0 1 5
RWStructuredBuffer<int> values;

[numthreads(1, 1, 1)]
void main() {
    values[2] = (values[0] ? (int64_t)values[0] : 1u) < 0;
    values[3] = bool2(values[0], values[1]) ? 5 : 6; // warning: truncation
}
