// SPIR-V has no integer or bool matrices, yet they keep their order in memory.
// buffer 0: i32 1 2 3 4 1 2 3 4 0 1 0 0 1
// expect 1: i32 3 2 2 4 1 0
// expect 0: i32 1 20 3 40 1 3 2 4
struct Data {
  column_major int2x2 columns;
  row_major int2x2 rows;
  column_major bool2x2 flags;
  int index;
};
RWStructuredBuffer<Data> In : register(u0);
RWStructuredBuffer<int> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Data copy = In[0];
  Out[0] = In[0].columns[0][1];
  Out[1] = In[0].rows[0][1];
  Out[2] = copy.columns._m10;
  Out[3] = In[0].columns[copy.index][copy.index];
  Out[4] = copy.flags[1][0];
  Out[5] = In[0].flags._m01;
  In[0].columns[copy.index] *= 10;
  In[0].rows = copy.columns;
}
