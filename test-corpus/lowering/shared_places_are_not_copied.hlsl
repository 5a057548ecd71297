// Copying these arguments would lose the other invocations' writes.
// expect 0: u32 4 4 0 1 2 3 15
RWStructuredBuffer<uint> Out : register(u0);

struct Board {
  uint cells[4];
  void put(uint i) { cells[i] = i; }
};

groupshared uint count;
groupshared Board board;
groupshared uint4 lanes;

void add(inout uint target) { InterlockedAdd(target, 1); }
void forward(inout uint target) { add(target); }

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  count = 0;
  GroupMemoryBarrierWithGroupSync();
  forward(count);
  forward(Out[1]);
  board.put(lane);
  if (lane == 0) lanes.xz = uint2(1, 2);
  if (lane == 1) lanes.wy = uint2(4, 8);
  GroupMemoryBarrierWithGroupSync();
  Out[0] = count;
  Out[2 + lane] = board.cells[lane];
  Out[6] = dot(lanes, 1u);
}
