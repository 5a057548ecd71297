// Each invocation reads a buffer of its own.
// buffer 0: i32 10
// buffer 0: i32 20
// buffer 0: i32 30
// expect 4: i32 30 20 10
StructuredBuffer<int> inputs[3] : register(t0);
RWStructuredBuffer<int> results : register(u4);

[numthreads(3, 1, 1)]
void main(uint id : SV_GroupIndex) {
    results[id] = inputs[NonUniformResourceIndex(2 - id)][0];
}
