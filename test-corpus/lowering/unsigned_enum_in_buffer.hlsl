// An unsigned enum is an `int` to the host, and still unsigned to the shader.
// buffer 0: u32 0xffffffff
// expect 1: f32 4294967295
// has: OpTypeRuntimeArray %int
enum Mode { Off, All = 0xffffffff };
StructuredBuffer<Mode> In : register(t0);
RWStructuredBuffer<float> Out : register(u1);

[numthreads(1, 1, 1)]
void main() { Out[0] = In[0]; }
