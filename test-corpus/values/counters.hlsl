// A counter follows its buffer through a parameter.
// buffer 0: u32 0*4
// buffer 1: u32 1
// expect 0: u32 0 7 7 0
// expect 1: u32 3
[[vk::binding(0), vk::counter_binding(1)]] AppendStructuredBuffer<uint> list;

void add(AppendStructuredBuffer<uint> to, uint value) { to.Append(value); }

[numthreads(2, 1, 1)]
void main() {
    add(list, 7);
}
