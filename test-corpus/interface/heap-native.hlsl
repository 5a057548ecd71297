// Each heap is one untyped variable. Counters have no place in it, and keep their array.
// args: -T cs_6_6 -fspv-use-descriptor-heap -enable-16bit-types -fspv-target-env=vulkan1.1
// has 1: BuiltIn ResourceHeapEXT
// has 1: BuiltIn SamplerHeapEXT
// has 2: OpUntypedVariableKHR
// has 3: OpConstantSizeOfEXT
// has: OpTypeBufferEXT StorageBuffer
// has: OpUntypedImageTexelPointerEXT
// has: OpCapability StorageBuffer16BitAccess
// has: OpDecorate %ResourceDescriptorHeap Coherent
// has 2: Coherent
// has 1: Binding
// has: OpDecorate %counter_var_ResourceDescriptorHeap Binding 0
// args: -T cs_6_6 -fspv-use-descriptor-heap -enable-16bit-types -fspv-target-env=vulkan1.3 -fspv-use-vulkan-memory-model
// has: OpEntryPoint * %ResourceDescriptorHeap
// has: OpImageWrite * MakeTexelAvailable
// args: -T cs_6_6 -fspv-use-descriptor-heap -enable-16bit-types -fspv-target-env=vulkan1.2 -fspv-reflect -fspv-debug=vulkan-with-source
// args: -T cs_6_6 -fspv-use-descriptor-heap -enable-16bit-types -DMIXED
// fails: samplers, and nothing else, come from SamplerDescriptorHeap
// args: -T cs_6_6 -fspv-use-descriptor-heap -enable-16bit-types
// fails: SPV_EXT_descriptor_heap needs SPIR-V 1.3
struct Settings { uint texture; float2 position; };

float4 fetch(Texture2D source, SamplerState filter, float2 position) { return source.SampleLevel(filter, position, 0); }

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    ConstantBuffer<Settings> settings = ResourceDescriptorHeap[0];
    Texture2D colours = ResourceDescriptorHeap[NonUniformResourceIndex(settings.texture + id)];
#ifdef MIXED
    SamplerState filter = ResourceDescriptorHeap[1];
#else
    SamplerState filter = SamplerDescriptorHeap[1];
#endif
    StructuredBuffer<half> weights = ResourceDescriptorHeap[2];
    AppendStructuredBuffer<float4> results = ResourceDescriptorHeap[3];
    results.Append(fetch(colours, filter, settings.position) * weights[id]);

    uint count, stride;
    weights.GetDimensions(count, stride);
    globallycoherent RWTexture2D<uint> histogram = ResourceDescriptorHeap[4];
    InterlockedAdd(histogram[id.xx], count);
    histogram[uint2(id, 9)] = stride;

    globallycoherent RWStructuredBuffer<uint> flags = ResourceDescriptorHeap[5];
    flags[id] = 1;
    RWByteAddressBuffer totals = ResourceDescriptorHeap[6];
    totals.InterlockedAdd(0, 1);
}
