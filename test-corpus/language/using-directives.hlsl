// A used namespace joins the innermost one that holds both it and the directive, so nearer names hide its own.
namespace used { static const int level = 1; int pick(int x) { return 1; } }
static const int depth = 2;
namespace outer {
    static const int level = 3;
    int pick(float x) { return 4; }
    namespace sibling { static const int depth = 5; }
    namespace inner {
        using namespace used;
        int levels() { return level; }
        int depths() { using namespace sibling; return depth; }
    }
    using namespace used;
}

// A method hides an intrinsic, and the nearer base is the better argument.
struct Hider {
    static int abs(int x) { return 6; }
    template <class T> int sign(T x) { return 7; }
    int both() { return abs(-1) * 10 + sign(-1); }
};
struct Top { int value; };
struct Middle : Top {};
struct Bottom : Middle {};
int rank(Top top) { return 1; }
int rank(Middle middle) { return 2; }

// expect 0: i32 3 5 4 67 2
RWStructuredBuffer<int> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int whole = 0;
    Hider hider;
    Bottom bottom = { 0 };
    result[0] = outer::inner::levels();
    result[1] = outer::inner::depths();
    result[2] = outer::pick(whole);
    result[3] = hider.both();
    result[4] = rank(bottom);
}
