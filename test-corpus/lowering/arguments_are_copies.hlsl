// `out` and `inout` arguments are copied, converted each way, and found only once.
// buffer 0: i32 10 1
// expect 1: i32 10 11 5 15 3 1 2 41 7 6
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

static int balance;

int deposit(inout int account) { account += 1; return balance; }
void swap(inout int2 pair) { pair = pair.yx; }
void halve(inout float x) { x /= 2; }
void increment(inout int x) { ++x; }
void setFirst(out int2 pair) { pair.x = 7; }

[numthreads(1, 1, 1)]
void main() {
  balance = In[0];
  Out[0] = deposit(balance);
  Out[1] = balance;

  halve(balance);
  Out[2] = balance;

  int3 v = int3(3, 0, 15) * In[1];
  swap(v.zx);
  Out[3] = v.x;
  Out[4] = v.z;

  int slots[2] = {0, 1};
  int next = In[1];
  increment(slots[next++]);
  Out[5] = slots[0] + next - 1;
  Out[6] = slots[1];

  Out[7] = 40;
  increment(Out[7]);

  int2 pairs[2] = {0, 0, 5, 6};
  setFirst(pairs[In[1]]);
  Out[8] = pairs[1].x;
  Out[9] = pairs[1].y;
}
