// Jumps out of nested constructs, fall-through, and operands that must not be evaluated.
// buffer 0: i32 0 1 2 3
// expect 1: i32 11 10 100 1100 4 23 0 1
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

int pick(int selector) {
  int total = 0;
  switch (selector) {
    case 0: int step = 1; total += step;
    case 1: step = 10; total += step; break;
    default: total += 1000;
    case 2: total += 100;
  }
  return total;
}

int find(int product) {
  for (int i = 0; i < 5; ++i)
    for (int j = 0;; ++j) {
      if (j == 5) break;
      if (i * j == product) return i * 10 + j;
    }
  return -1;
}

[numthreads(1, 1, 1)]
void main() {
  for (int i = 0; i < 4; ++i) Out[i] = pick(In[i]);
  int n = 0, odd = 0;
  do {
    switch (n & 1) { case 0: continue; }
    odd += n;
  } while (++n <= In[3]);
  Out[4] = odd;
  Out[5] = find(In[2] * In[3]);
  int effects = 0;
  bool skipped = In[0] && ++effects;
  Out[6] = In[1] ? effects : ++effects;
  Out[7] = (skipped || ++effects) * effects;
}
