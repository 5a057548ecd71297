// -Os drops the members that nothing reads, and the rest stay where they were.
// args: glslang -V -S comp -e main -Os
// uniform 0: f32 1*4 2*4 3*4 4*4 5*4
// expect 1: f32 5
// has 2: OpMemberName * 0 "*read"
// lacks: "skipped"
struct Light { float4 skipped; float4 also_read; };
cbuffer Block : register(b0) { float4 skipped; Light read[2]; }
RWStructuredBuffer<float> result : register(u1);

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) { result[0] = read[id + 1].also_read.x; }
