// Counting, finding, reversing and packing bits.
// args: -T cs_6_6
// buffer 0: i32 0x00f00100 0 -256
// expect 1: i32 5 8 23 -1 7 0x00800f00 0x3e00 -1020 0x04030201
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> results : register(u1);

[numthreads(1, 1, 1)]
void main() {
    uint bits = given[0];
    results[0] = countbits(bits);
    results[1] = firstbitlow(bits);
    results[2] = firstbithigh(bits);
    results[3] = firstbithigh(uint(given[1]));
    results[4] = firstbithigh(given[2]);
    results[5] = reversebits(bits);
    results[6] = f32tof16(1.5 + given[1]);
    results[7] = dot4add_i8packed(given[2], 0x7f7f7f7f, -639);
    results[8] = pack_u8(uint4(1, 2, 3, 260) + given[1]);
}
