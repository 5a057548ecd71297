// A constant of a minimum-precision type has 16 bits, and the type has overloads of its own at either width.
// args: -T cs_6_2
// expect 0: i32 4100 4465 1 2
// args: -T cs_6_2 -enable-16bit-types -Wno-conversion
// has: OpTypeFloat 16
RWStructuredBuffer<int> result : register(u0);

int which(half x) { return 1; }
int which(min16float x) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    min16float one = min16float(result[0] + 1);
    result[0] = one * 4099;
    result[1] = (min16int)70001;
    result[2] = which((half)one);
    result[3] = which(one);
}
