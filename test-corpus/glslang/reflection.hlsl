// args: glslang -V -S comp -e main --amb -q
// prints: lights.colour: offset 16, type 8b52, size 1, index 1, binding -1, stages 32, topLevelArrayStride 32
// prints: view: offset 64, type 8b68, size 1, index 1, binding -1, stages 32
// prints: result.@data: offset 0, type 1406, size 0, index 2, binding -1, stages 32, arrayStride 4, topLevelArrayStride 4
// prints: ids: offset -1, type 8dd2, size 1, index -1, binding 4, stages 32
// prints: Scene: offset -1, type ffffffff, size 128, index 1, binding 1, stages 32, numMembers 3
// prints: result: offset -1, type ffffffff, size 4, index 2, binding 2, stages 32, counter 0, numMembers 1
// prints: Local size X: 8
struct Light { float3 direction; float4 colour; };
cbuffer Scene : register(b1) { Light lights[2]; float3x4 view; }
Texture2D<uint> ids : register(t4);
RWStructuredBuffer<float> result : register(u2);

[numthreads(8, 1, 1)]
void main(uint2 id : SV_DispatchThreadID) { result[result.IncrementCounter()] = lights[ids[id]].colour.r * view[0].x; }
