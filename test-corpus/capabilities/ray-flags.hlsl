// args: -T cs_6_5
RaytracingAccelerationStructure scene;

[numthreads(1, 1, 1)]
void main() {
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, 0x400, 0xff, (RayDesc)1);  // error: opacity micromaps
}
