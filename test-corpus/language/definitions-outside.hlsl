// Structs, templates and specialisations may be defined outside the scope that declares them.
struct Outer { struct Inner; template <class T> struct Holder; };
struct Outer::Inner { int value; int twice() { return 2 * value; } };
template <class T> struct Outer::Holder { T held; };

template <class T> struct Tree { struct Leaf; static const T unit; template <class U> int pick() { return 1; } };
template <class U> struct Tree<U>::Leaf { U value; };
template <class T> const T Tree<T>::unit = 1;
template <> const float Tree<float>::unit = 6;
template <> template <> int Tree<int>::pick<int>() { return 2; }

struct Tag {};
namespace traits {
    struct Tag {};
    template <int N> struct Number { static const int value = N; };
    template <class T> struct Rank : Number<0> {};
    template <class T> static const int weight = 1;
    template <class T> T triple(T x);
}
// The arguments are looked up where they are written, and the rest in the namespace.
template <> struct traits::Rank<Tag> : Number<1> {};
template <class T> struct ::traits::Rank<T[2]> : Number<2> {};
template <> const int traits::weight<float> = 5;
template <class T> T traits::triple(T x) { return 3 * x; }
_Static_assert(traits::Rank<Tag>::value == 1 && traits::Rank<traits::Tag>::value == 0, "");
_Static_assert(traits::Rank<int[2]>::value == 2 && traits::weight<int> + traits::weight<float> == 6, "");

// expect 0: i32 8 5 7 21 9
RWStructuredBuffer<int> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    struct Outer::Inner inner = { 4 };
    Outer::Holder<Tree<int>::Leaf> holder = { 5 };
    Tree<int> tree;
    result[0] = inner.twice();
    result[1] = holder.held.value;
    result[2] = Tree<int>::unit + Tree<float>::unit;
    result[3] = tree.pick<int>() * 10 + tree.pick<float>();
    result[4] = traits::triple(3);
}
