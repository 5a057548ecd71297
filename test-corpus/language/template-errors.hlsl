template <class A, class B> struct Pick {};
template <class A> struct Pick<A, int> {};
template <class B> struct Pick<int, B> {};
static Pick<int, int> both; // error: two specialisations of 'Pick' fit these arguments equally well

template <> struct Pick<bool, bool> {};
template <> struct Pick<bool, bool> { int again; }; // error: redefinition of 'Pick'
struct Pick<half, half> {}; // error: a specialisation needs 'template <>'

struct Outer { static int operator+(int x) { return x; } }; // error: cannot be static
struct Outer::Missing {}; // error: no struct named 'Missing'

template <class T> void fill(T with = 1) {} // error: cannot implicitly convert
template <class T> void reset(T x) { x = 0; } // error: which is const

[numthreads(1, 1, 1)]
void main() {
    reset<const int>(1);
    fill<Outer>();
    auto whole = 1, part = 2.5; // error: 'auto' cannot be both 'int' and 'float'
    1.0f16; // error: needs -enable-16bit-types
}
