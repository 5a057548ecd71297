// Each entry point has its own variables, also for what a shared function reads.
// args: -T lib_6_3 -fspv-target-env=vulkan1.2
// has 3: OpEntryPoint
// has 2: OpVariable * IncomingRayPayloadKHR
// has 1: OpVariable * ShaderRecordBufferKHR
struct Payload { float4 colour; };
struct Record { float4 tint; };
[[vk::shader_record_ext]] ConstantBuffer<Record> record;
RWTexture2D<float4> image;

float4 shade() { return DispatchRaysIndex().x; }

[shader("raygeneration")] void generate() { image[DispatchRaysIndex().xy] = shade(); }
[shader("miss")] void miss(inout Payload ray) { ray.colour = shade(); }
[shader("closesthit")] void hit(inout Payload ray, BuiltInTriangleIntersectionAttributes at) {
    ray.colour = record.tint * at.barycentrics.x;
}
