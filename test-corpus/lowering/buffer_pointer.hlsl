// A struct may point to its own kind, and every access through a pointer states an alignment.
// args: -T cs_6_0
// has: OpTypeForwardPointer
// has: OpLoad * Aligned
// has: OpStore * Aligned
// has: OpConvertPtrToU
struct Node;
typedef vk::BufferPointer<Node> Link;
struct Node { float4 value; Link next; };
struct Roots { Link first; uint64_t total; };
[[vk::push_constant]] Roots roots;

[numthreads(1, 1, 1)]
void main() {
  float4 sum = 0;
  for (Link node = roots.first; (uint64_t)node != 0; node = node.Get().next) sum += node.Get().value;
  vk::BufferPointer<float4>(roots.total).Get() = sum;
}
