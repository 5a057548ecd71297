// Casts and initialiser lists flatten their operands, and convert each scalar in turn.
// buffer 0: f32 1.5 2.5 0 4.5
// expect 1: f32 1 2.5 0 1 4.5 2 1.5 1 2.5 0 4.5 1.5 7
StructuredBuffer<float4> In : register(t0);
RWStructuredBuffer<float> Out : register(u1);

struct Empty {};
struct Inner { float y; bool z; };
struct Outer { int x; Empty nothing; Inner inner; bool w; };

[numthreads(1, 1, 1)]
void main() {
  Outer o = (Outer)In[0];
  Out[0] = o.x;
  Out[1] = o.inner.y;
  Out[2] = o.inner.z;
  Out[3] = o.w;

  float2x2 m = (float2x2)In[0];
  Out[4] = m._m11;
  Out[5] = ((int2x2)m)[0][1];

  Outer filled = (Outer)In[0].x;
  Out[6] = filled.inner.y;
  Out[7] = filled.x;

  float3 rows[2] = {o.inner, m};
  Out[8] = rows[0].x;
  Out[9] = rows[1].y;
  Out[10] = rows[1].z;
  Out[11] = ((float2x1)m)[0].x;
  Out[12] = ((float2x2)float3x3(In[0], 7, In[0]))._m11;
}
