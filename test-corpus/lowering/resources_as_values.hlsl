// A buffer keeps its counter through locals, structs, statics, parameters and results.
// buffer 2: u32 5
// expect 0: i32 _ _ _ _ _ 10 20 30
// expect 1: i32 5 6 7 8
// expect 2: u32 8
[[vk::counter_binding(2)]] RWStructuredBuffer<int> Queue : register(u0);
RWByteAddressBuffer Log : register(u1);

struct Channel {
  RWStructuredBuffer<int> items;
  RWByteAddressBuffer log;
  void push(uint turn) {
    uint slot = items.IncrementCounter();
    items[slot] = 10 * (turn + 1);
    log.Store(4 * turn, slot);
  }
};

static Channel fixed = {Queue, Log};
RWStructuredBuffer<int> queue() { return Queue; }
void open(out Channel channel) { channel.items = queue(); channel.log = Log; }

[numthreads(1, 1, 1)]
void main() {
  fixed.push(0);
  Channel local;
  open(local);
  local.push(1);
  Channel both[2] = {local, fixed};
  both[1].push(2);
  Log.Store(12, queue().DecrementCounter() + 1);
  Queue.IncrementCounter();
}
