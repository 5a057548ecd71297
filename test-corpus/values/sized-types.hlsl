// 16-bit integers wrap at 16 bits, and doubles keep what floats lose.
// args: -T cs_6_2 -enable-16bit-types
// buffer 0: i16 32767 -2
// expect 1: i32 -32768 65534 -1 1 2048
StructuredBuffer<int16_t> given : register(t0);
RWStructuredBuffer<int> results : register(u1);

[numthreads(1, 1, 1)]
void main() {
    int16_t largest = given[0];
    largest += int16_t(1);
    results[0] = largest;
    results[1] = uint16_t(given[1]);
    results[2] = given[1] >> int16_t(1);
    double fine = double(given[0]) + 1e-9L;
    results[3] = fine > double(given[0]);
    results[4] = int(asfloat16(uint16_t(given[1] + int16_t(0x6802))));
}
