// Stated bindings come first, and the rest fill the gaps in order of declaration, used or not.
// has: OpDecorate %stated Binding 1$
// has: OpDecorate %registered Binding 2$
// has: OpDecorate %_Globals Binding 3$
// has: OpDecorate %inside Binding 4$
// has: OpDecorate %Block Binding 5$
// has: OpDecorate %spaced DescriptorSet 2$
// has: OpDecorate %spaced Binding 0$
// has: OpDecorate %appended Binding 6$
// has: OpDecorate %counter_var_appended Binding 7$
// has: OpDecorate %counter_var_counted Binding 9$
// lacks: %unused
Texture2D unused;
uint loose;
[[vk::binding(1)]] Buffer<uint> stated : register(t7, space3);
Buffer<uint> registered : register(t2);
cbuffer Block { uint member; Buffer<uint> inside; }
Buffer<uint> spaced : register(space2);
AppendStructuredBuffer<uint> appended;
RWStructuredBuffer<uint> counted;

[numthreads(1, 1, 1)]
void main() {
    appended.Append(loose + stated[0] + registered[0] + member + inside[0] + spaced[0] + counted.IncrementCounter());
}
