// C++'s rarer ways to declare a name.
int typedef Whole;
typedef float Curve(float);
struct Pair final { int first, second; } typedef Couple;
Whole (pick)(int (index), int (list)[2]) { return list[index]; }
static const int own_size = sizeof(own_size);
cbuffer Settings : register(b1) { namespace view { int zoom; } }

// A declaration in a namespace is of a new struct.
namespace inner {
    struct Pair;
    int last(Pair pair);
    struct Pair { int first, second, third; };
    int last(Pair pair) { return pair.third; }
}

// uniform 1: i32 9
// expect 0: i32 6 7 4 9 3 5
RWStructuredBuffer<int> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int (index) = 1, (list[2]) = { 5, 6 };
    int next(index + 6);
    inner::Pair three = { 1, 2, 3 };
    Couple two = { 1.0f32, 5.0f64 };
    result[0] = pick(index, list);
    result[1] = next;
    result[2] = own_size;
    result[3] = view::zoom;
    result[4] = inner::last(three);
    result[5] = two.second;
}
