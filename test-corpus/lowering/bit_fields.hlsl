// Bit-fields are cut when written and extended when read, in locals and in buffers, at any width.
// A cast sees the words that hold them.
// buffer 0: i32 13 -3
// expect 1: i32 5 -3 5 6 0xeae 14 -3 13 -3
// expect 2: u32 0x2d
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

struct Tile { uint kind : 3; uint layer : 9; int dx : 5; };
struct Wide { int64_t low : 40; int64_t high : 20; };
RWStructuredBuffer<Tile> Tiles : register(u2);

[numthreads(1, 1, 1)]
void main() {
  Tile t = {In[0], 0x1d5, In[1]};
  Out[0] = t.kind;
  Out[1] = t.dx;
  Out[2] = (t.kind = 21);
  Out[3] = ++t.kind;
  Out[4] = (uint)t;
  Out[5] = ((Tile)(In[0] << 3)).layer + ((Tile)8).layer;

  Wide w = {In[1], In[0]};
  Out[6] = int(w.low);
  Out[7] = int(w.high);
  w.high = w.low;
  Out[8] = int(w.high);

  Tiles[0].kind = In[0];
  Tiles[0].layer = Tiles[0].kind;
}
