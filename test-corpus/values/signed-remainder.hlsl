// The remainder has the sign of the dividend.
// buffer 0: i32 -100 7
// expect 1: i32 -2
// lacks: OpSMod
StructuredBuffer<int> operands : register(t0);
RWStructuredBuffer<int> result : register(u1);

[numthreads(1, 1, 1)]
void main() { result[0] = operands[0] % operands[1]; }
