// The outputs that are read, and no others, are mirrored in the group's memory.
// args: -T ms_6_5 -fspv-target-env=vulkan1.2
// has 3: OpVariable * Workgroup
// args: -T ms_6_5 -fspv-target-env=vulkan1.2 -fvk-invert-y -DONLY_Y
// has: OpStore * %float_n3
// args: -T ms_6_5
// lacks: Workgroup
struct Vertex { float4 position : SV_Position; float2 distances : SV_ClipDistance; float3 colour : COLOR; };

void stretch(inout Vertex vertex, uint lane) { vertex.position.zw[lane] *= vertex.distances.y; }

[numthreads(3, 1, 1)] [outputtopology("triangle")]
void main(uint id : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
#ifdef ONLY_Y
    corners[id].position.y = 1;
    corners[id].position.y += 2;
    triangles[0] = 0;
#else
    corners[id] = (Vertex)id;
    corners[id].position += 1;
    stretch(corners[id], id & 1);
    triangles[0][id] = id;
    triangles[0][id]++;
#endif
}
