// Statics are initialised in source order before the entry point, and static locals when first reached.
// buffer 0: i32 5
// expect 1: i32 7 5 6 0 107 108 30
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

static int next = In[0];
int take() { return next++; }
static int first = take();
static int second = take();
static int untouched;
static const int table[] = {10, 20, 30};

int count() {
  static int calls = 100 + next;
  return calls++;
}

[numthreads(1, 1, 1)]
void main() {
  Out[0] = next;
  Out[2] = second;
  Out[1] = first;
  Out[3] = untouched;
  Out[4] = count();
  next = 0;
  Out[5] = count();
  Out[6] = table[In[0] - 3];
}
