// An unsuffixed literal computes in 64 bits, and takes the type of whatever it meets.
// buffer 0: i32 1
// expect 1: u32 134217728 5 2147483648 1 0 4294967295 65 8 2
// expect 2: f32 0.25 3 2147483648 -1
StructuredBuffer<int> one : register(t0);
RWStructuredBuffer<uint> integers : register(u1);
RWStructuredBuffer<float> floats : register(u2);

#define HAS_TYPE(T, e) _Static_assert(std::is_same<T, __decltype(e)>::value, #e)

[numthreads(1, 1, 1)]
void main() {
    half h = 1;
    min16int small = 1;
    HAS_TYPE(half, h * 2.0);
    HAS_TYPE(float, h * 2.0f);
    HAS_TYPE(float, h * one[0]);
    HAS_TYPE(min16int, small + 1);
    HAS_TYPE(float, small * 0.5);
    HAS_TYPE(int, true + true);
    HAS_TYPE(int, 1l);
    HAS_TYPE(uint64_t, 1ull);
    HAS_TYPE(double, 1.0l);

    integers[0] = 0x80000000 >> 4;
    integers[1] = 5000000000 / 1000000000;
    integers[2] = 1 << 31;
    integers[3] = 1u << 32;
    integers[4] = (uint)one[0] > -1;
    integers[5] = one[0] ? 0xFFFFFFFF : 0;
    integers[6] = 'A';
    integers[7] = 010;
    integers[8] = (1, 2);
    floats[0] = (one[0] ? 1 : 2.5) / 4;
    floats[1] = 7 / 2;
    floats[2] = 1 << 31;
    floats[3] = -7 % 3;
}
