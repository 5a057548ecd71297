// HLSL 202x types literals as C does.
// args: -T cs_6_0 -HV 202x
#define HAS_TYPE(T, e) _Static_assert(std::is_same<T, __decltype(e)>::value, #e)
HAS_TYPE(uint, 0x80000000);
HAS_TYPE(int64_t, 2147483648);
HAS_TYPE(int64_t, 1l);
HAS_TYPE(float, 1.0h * 2.0);
_Static_assert(1 << 31 < 0, "an int has 32 bits");

[numthreads(1, 1, 1)]
void main() {}
