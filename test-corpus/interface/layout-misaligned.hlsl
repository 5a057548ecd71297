// No layout of Vulkan's lets a scalar lie at an offset that is not a multiple of its size.
struct Wide { double value; };
struct Outer {
    [[vk::offset(4)]] Wide wide; // error: 'wide' cannot be at offset 4
};
RWStructuredBuffer<Outer> data;

[numthreads(1, 1, 1)]
void main() { data[0].wide.value = 1; }
