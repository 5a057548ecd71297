// Vulkan has a feature for each kind of descriptor array and each way of indexing it.
// args: -T ps_6_0
// has: OpCapability SampledImageArrayNonUniformIndexing
// has: OpCapability StorageBufferArrayNonUniformIndexing
// has: OpCapability UniformBufferArrayDynamicIndexing
// has: OpCapability StorageTexelBufferArrayDynamicIndexing
// has: OpCapability RuntimeDescriptorArray
// has: OpExtension "SPV_EXT_descriptor_indexing"
// lacks: OpCapability StorageImageArray
// args: -T ps_6_0 -fspv-target-env=vulkan1.2
// has: OpCapability StorageBufferArrayNonUniformIndexing
// lacks: OpExtension
struct Material { float4 tint; };
Texture2D images[] : register(t0, space1);
StructuredBuffer<float4> buffers[4];
ConstantBuffer<Material> materials[4];
RWBuffer<float4> texels[4];
RWTexture2D<float4> targets[4];
SamplerState filter;
uint frame;

float4 main(float2 uv : UV, uint index : INDEX) : SV_Target {
    uint varying = NonUniformResourceIndex(index);
    return images[varying].Sample(filter, uv) + buffers[varying][0] + materials[frame].tint + texels[frame][0]
        + targets[2][uint2(uv)];
}
