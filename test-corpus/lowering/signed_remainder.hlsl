// Vulkan leaves OpSRem and OpSMod undefined for negative operands, so neither may be used on unknown ones.
// buffer 0: i32 -100 7 -7 100
// expect 1: i32 -2 -2 2 2 -2 -2 -4
// lacks: OpSRem
// lacks: OpSMod
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  int4 r = int4(In[0], In[0], In[3], In[3]) % int4(In[1], In[2], In[1], In[2]);
  for (int i = 0; i < 4; ++i) Out[i] = r[i];
  int x = In[0];
  x %= In[1];
  Out[4] = x;
  Out[5] = -100 % 7;
  Out[6] = In[0] % 8;
}
