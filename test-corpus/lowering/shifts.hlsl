// Only the low five bits of an amount count, or six for a 64-bit operand.
// buffer 0: i32 33 -8 65
// expect 1: i32 2 -4 0x7ffffffc -16 2 2
// has: OpBitwiseAnd * %int_31
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  int one = In[0] - 32;
  Out[0] = one << In[0];
  Out[1] = In[1] >> In[0];
  Out[2] = uint(In[1]) >> In[0];
  Out[3] = In[1] << 33;
  Out[4] = int(int64_t(one) << In[2]);
  Out[5] = int((int64_t(one) << In[0]) >> 32);
}
