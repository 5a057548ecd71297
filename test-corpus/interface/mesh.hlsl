// args: -T ms_6_5 -E mesh -fspv-target-env=vulkan1.2
// has: OpEntryPoint MeshEXT
// has: OpExecutionMode %mesh OutputPrimitivesEXT 1
// has: BuiltIn PrimitiveTriangleIndicesEXT
// has: OpDecorate %out_var_COLOR PerPrimitiveEXT
// args: -T as_6_5 -E amplify -fspv-target-env=vulkan1.2
// has: %shared_payload = OpVariable * TaskPayloadWorkgroupEXT
// lacks: OpTypePointer Workgroup
// args: -T ms_6_5 -E mesh
// has: OpEntryPoint MeshNV
// has: BuiltIn PrimitiveIndicesNV
// args: -T as_6_5 -E amplify
// has: BuiltIn TaskCountNV
struct Payload { float scale; };
struct Vertex { float4 position : SV_Position; float2 distances : SV_ClipDistance; };
struct Primitive { float4 colour : COLOR; };
groupshared Payload shared_payload;

[numthreads(1, 1, 1)]
void amplify() {
    shared_payload.scale = 2;
    DispatchMesh(3, 1, 1, shared_payload);
}

void place(out Vertex vertex, float scale) {
    vertex.position = scale;
    vertex.distances.x = 0;
    vertex.distances.y = 1;
}

[numthreads(3, 1, 1)] [outputtopology("triangle")]
void mesh(uint id : SV_GroupIndex, in payload Payload input, out vertices Vertex corners[3], out indices uint3 triangles[1],
          out primitives Primitive faces[1]) {
    SetMeshOutputCounts(3, 1);
    place(corners[id], input.scale);
    triangles[0][id] = id;
    faces[0].colour.rg = 1;
}
