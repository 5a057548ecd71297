// Push constants follow the storage rules, and a specialisation constant has its default.
// push: u32 1 2 3
// expect 0: u32 3 7
// has: SpecId 4$
struct Constants { uint values[3]; };
[[vk::push_constant]] Constants constants;
[[vk::constant_id(4)]] const uint seven = 7;
RWStructuredBuffer<uint> result;

[numthreads(1, 1, 1)]
void main() {
    result[0] = constants.values[2];
    result[1] = seven;
}
