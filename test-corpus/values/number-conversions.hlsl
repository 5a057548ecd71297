// Floats truncate towards zero, anything but zero is true, and the source decides how an integer widens.
// buffer 0: f32 -2.75 0.25 3e9 -1
// expect 1: i32 -2 0 1 -1294967296 -1 0 1 2
StructuredBuffer<float> given : register(t0);
RWStructuredBuffer<int> results : register(u1);

[numthreads(1, 1, 1)]
void main() {
    results[0] = int(given[0]);
    results[1] = int(given[1]);
    results[2] = bool(given[1]);
    results[3] = uint(given[2]);
    int negative = int(given[3]);
    results[4] = int(uint64_t(negative) >> 32);
    results[5] = int(int64_t(uint(negative)) >> 32);
    results[6] = float(uint(negative)) > 4e9;
    results[7] = bool(negative) + true;
}
