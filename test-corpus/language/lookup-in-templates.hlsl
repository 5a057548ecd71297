// A name in a template means what it did where the template was written, and never a member of a dependent base.
static const int level = 1;
namespace later {
    template <class T> struct Early { static const int value = level; };
    static const int level = 2;
}

int source() { return 3; }
template <int M> struct Base { static const int N = M; int source() { return 4; } int operator()(int x) { return x; } };
template <int N> struct Derived : Base<N + 1> {
    static const int own = N;
    int both() { return source() * 10 + this.source(); }
    int operator()(int x) { return Base<N + 1>::operator()(x) + 1; }
};

// Arguments bring the namespaces of their enums, bases and template arguments.
template <class T> struct Box { T held; };
namespace shapes {
    enum Kind { Round };
    struct Shape { int sides; };
    int code(Kind kind) { return 1; }
    int code(Shape shape) { return 2; }
    int code(Box<Shape> box) { return 3; }
}
struct Square : shapes::Shape {};

// A later overload counts for a vector, whose namespace is the global one, and never after a qualifier.
namespace detail { int width(float x) { return 1; } }
int width(float2 x) { return 1; }
template <class T> int widths(T x) { return width(x) * 10 + detail::width(x.x); }
namespace detail { int width(int x) { return 2; } }
int width(int2 x) { return 2; }

// expect 0: i32 1 5 34 8 123 21
RWStructuredBuffer<int> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Derived<5> derived;
    Square square = { 4 };
    Box<shapes::Shape> box = { 3 };
    result[0] = later::Early<int>::value;
    result[1] = Derived<5>::own;
    result[2] = derived.both();
    result[3] = derived(7);
    result[4] = code(shapes::Round) * 100 + code(square) * 10 + code(box);
    result[5] = widths(int2(1, 2));
}
