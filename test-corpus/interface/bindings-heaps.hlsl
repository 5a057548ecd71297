// Heaps are unbounded arrays, one for each type, at the first free bindings.
// args: -T ps_6_6 -fspv-target-env=vulkan1.2
// has 2: OpDecorate %ResourceDescriptorHeap* Binding 1$
// has: OpDecorate %SamplerDescriptorHeap Binding 2$
// args: -T ps_6_6 -fspv-target-env=vulkan1.2 -fvk-bind-resource-heap 0 3 -fvk-bind-sampler-heap 1 3
// has 3: DescriptorSet 3$
cbuffer Indices { uint first; }

float4 main(float2 uv : UV) : SV_Target {
    Texture2D colour = ResourceDescriptorHeap[first];
    StructuredBuffer<float4> tints = ResourceDescriptorHeap[first + 1];
    SamplerState filter = SamplerDescriptorHeap[first];
    return colour.Sample(filter, uv) * tints[0];
}
