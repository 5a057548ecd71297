// What may size an array, label a case or stand in an assertion.
// expect 0: u32 24 12 16 16 4 120 3
RWStructuredBuffer<uint> result : register(u0);

static const uint2 tile = uint2(2, 3);
static const struct { int counts[2]; float scale; } table = { 1, 2, 1.5 };
enum Flags { Low = 1 << 0, High = 1 << 1, Both = Low | High };
struct Mixed { float a; double b; };
struct Bits { uint a : 4, b : 28; };

template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };

_Static_assert(table.counts[1] * table.scale == 3 && tile.yx.x == 3, "members and swizzles fold");
_Static_assert((int)((float2x2)float3x3(1, 2, 3, 4, 5, 6, 7, 8, 9))[1].y == 5, "a matrix keeps its corner");

[numthreads(1, 1, 1)]
void main() {
    const int count = max(Both, 2);
    float grid[tile.x * tile.y];
    float list[count];
    float sized[] = { tile, tile };
    result[0] = sizeof(grid);
    result[1] = sizeof(list);
    result[2] = sizeof(sized);
    result[3] = sizeof(Mixed);
    result[4] = sizeof(Bits);
    result[5] = Factorial<5>::value;
    switch (result[1]) {
    case count * 4: result[6] = count;
    }
}
