// Variables may be arrays of length zero, and enums and bit-fields take the room that they need.
#define COUNT 0
groupshared int shared_cells[COUNT];
cbuffer Unused { float4 lights[COUNT]; } // warning: takes the room of one element

enum Wide { Below = -1, Above = 0xffffffff };
struct Split { uint low : 3; uint : 0; uint high : 3; };
static const int WIDTH = 3;
struct Whole { uint bits : WIDTH; }; // warning: taken for a semantic
_Static_assert(sizeof(Wide) == 8 && Below < 0 && Above > 0 && sizeof(Split) == 8, "");
_Static_assert(asuint(1.0f) == 0x3f800000 && '\xff' == -1, "");

// expect 0: i32 7 0
RWStructuredBuffer<int> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int cells[COUNT];
    int sum = 7;
    for (int i = 0; i < COUNT; i++) {
        sum += cells[i] + shared_cells[i];
    }
    result[0] = sum;
    result[1] = sizeof(cells) / sizeof(cells[0]);
}
