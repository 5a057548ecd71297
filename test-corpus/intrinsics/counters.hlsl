// Increments give the old count and decrements the new one.
// buffer 0: u32 10 20 30 40
// buffer 1: u32 2
// expect 0: u32 2 2 1 40
// expect 1: u32 1
[[vk::binding(0), vk::counter_binding(1)]] RWStructuredBuffer<uint> items;

[numthreads(1, 1, 1)]
void main() {
  items[0] = items.IncrementCounter();
  items[1] = items.DecrementCounter();
  items[2] = items.DecrementCounter();
}
