// Outside its domain, a function of a constant gives what Direct3D gives, whatever the driver would.
// args: -T cs_6_0 -O3
// expect 0: f32 nan nan nan -inf
// lacks: OpExtInst %float
RWStructuredBuffer<float4> result : register(u0);

[numthreads(1, 1, 1)]
void main() { result[0] = float4(sqrt(-1), log(-1), acos(2), log2(0)); }
