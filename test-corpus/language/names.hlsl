// Lookup through namespaces, bases and a struct's own name.
// expect 0: i32 3 4 9 1 6 5
RWStructuredBuffer<int> result : register(u0);

namespace geometry {
    struct Point {
        int x;
        Point moved(Point by) { Point sum = { x + by.x }; return sum; }
    };
    int norm(Point p) { return p.x; }
    namespace detail { static const int margin = 4; }
}
using namespace geometry::detail;

struct Base { int value; int get() { return value; } };
struct Derived : Base { int value; int get() { return value + Base::get(); } };
enum Mode { Off, On };

[numthreads(1, 1, 1)]
void main() {
    geometry::Point p = { 3 };
    Derived derived = { 4, 5 };
    Mode Mode = Mode::On;
    auto doubled = p.moved(p);
    result[0] = norm(p);
    result[1] = margin;
    result[2] = derived.get();
    result[3] = Mode;
    result[4] = doubled.x;
    result[5] = derived.Base::get() + 1;
}
