// An inline decoration reaches a function that is not inlined, and a member in a buffer.
// has: OpDecorate %halve RelaxedPrecision
// has: OpMemberDecorate %Sample 1 NonReadable
// has: OpMemberDecorate %Sample 1 Offset 8
// has: ArrayStride 12
struct Sample { float given; [[vk::ext_decorate(25), vk::ext_decorate(35, 8)]] float halved; };
RWStructuredBuffer<Sample> samples;

[[vk::ext_decorate(0)]] [noinline]
float halve(float x) { return x / 2; }

[numthreads(1, 1, 1)]
void main() { samples[0].halved = halve(samples[0].given); }
