// A specialisation constant has its default when the pipeline does not set it.
// push: u32 5 f32 0.5
// expect 0: f32 35 0.5
// has: SpecId 3
struct Push { uint count; float scale; };
[[vk::push_constant]] Push push;
[[vk::constant_id(3)]] const uint factor = 7;
[[vk::constant_id(4)]] const bool is_scaled = true;
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main() {
    results[0] = push.count * factor;
    results[1] = is_scaled ? push.scale : 1;
}
