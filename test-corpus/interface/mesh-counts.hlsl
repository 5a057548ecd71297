// A count that is known to be above the size of the outputs would be an invalid module.
// args: -T ms_6_5 -fspv-target-env=vulkan1.3 -DCOUNT=2
// has: OpSetMeshOutputsEXT %uint_3 %uint_2
// args: -T ms_6_5 -fspv-target-env=vulkan1.3 -DCOUNT=3
// fails: this sets 3 primitives, and the outputs have room for 2
struct Vertex { float4 position : SV_Position; };

[outputtopology("triangle"), numthreads(1, 1, 1)]
void main(out vertices Vertex corners[3], out indices uint3 triangles[2]) {
    SetMeshOutputCounts(3, COUNT);
    corners[0].position = 0;
    triangles[0] = 0;
}
