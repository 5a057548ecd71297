// Template arguments keep their qualifiers, and patterns see through aliases and template parameters.
template <class A, class B> struct Same { static const bool value = false; };
template <class A> struct Same<A, A> { static const bool value = true; };
template <bool B, class T = void> struct EnableIf {};
template <class T> struct EnableIf<true, T> { using type = T; };

template <class T> struct Peel { static const int kind = 0; using type = T; };
template <class T> struct Peel<const T> { static const int kind = 1; using type = T; };
template <class T> struct Peel<const volatile T> { static const int kind = 2; using type = T; };
using Fixed = int const;
_Static_assert(Peel<int>::kind == 0 && Peel<Fixed>::kind == 1 && Peel<volatile Fixed>::kind == 2, "");
_Static_assert(Same<Peel<const float[2]>::type, float[2]>::value && !Same<const int, int>::value, "");

template <class T> struct Box { T held; };
template <class T, int N> using Vector = vector<T, N>;
namespace math { template <class T> using Triple = Vector<T, 3>; }
template <class T> struct Shape { static const int kind = 0; };
template <class T> struct Shape<math::Triple<T> > { static const int kind = 1; };
template <template <class> class C, class T> struct Shape<C<T> > { static const int kind = sizeof(T); };
_Static_assert(Shape<int2>::kind == 0 && Shape<int3>::kind == 1 && Shape<Box<double> >::kind == 8, "");

// The most specialised pattern wins, however it is spelled.
template <class T, class U = int> struct Two {};
template <class T> struct Best { static const int rank = 0; };
template <class T> struct Best<Two<T> > { static const int rank = 2; };
template <class T, class U> struct Best< ::Two<T, U> > { static const int rank = 1; };
_Static_assert(Best<Two<float> >::rank == 2 && Best<Two<int, float> >::rank == 1, "");

// `__decltype` and `sizeof` evaluate nothing, and see the static members before them.
template <class T> T declared() { return T::missing; }
template <class T> struct Void { using type = void; };
template <class T, class = void> struct HasHeld { static const bool value = false; };
template <class T> struct HasHeld<T, typename Void<__decltype(declared<T>().held)>::type> { static const bool value = true; };
_Static_assert(HasHeld<Box<int> >::value && !HasHeld<int>::value, "");
template <class T, class = void> struct HasX { static const bool value = false; };
template <class T> struct HasX<T, typename Void<__decltype(declared<T>().x)>::type> { static const bool value = true; };
_Static_assert(HasX<float2>::value && !HasX<float>::value, "");
struct Record {
    int2 pair;
    static float cells[1];
    static double make();
    using Made = __decltype(make());
    using Cell = __decltype(cells[0]);
};
_Static_assert(Same<Record::Made, double>::value, "");
_Static_assert(!Same<Record::Cell, float>::value && std::is_same<float, Record::Cell>::value, "a reference");

// `<`, `>=` and `>>` are operators among arguments.
template <uint N> struct Log2 { static const int value = Log2<N >> 1>::value + 1; };
template <> struct Log2<1> { static const int value = 0; };
template <int N> typename EnableIf<Log2<N>::value < 4, int>::type size() { return 1; }
template <int N> typename EnableIf<Log2<N>::value >= 4, int>::type size() { return 2; }

template <int N> struct Sum { static const int value = Sum<N - 1>::value + N; };
template <> struct Sum<0> { static const int value = 0; };

// Each argument is checked once, however deeply it lies.
#define FIVE(x) Sum<Sum<Sum<Sum<Sum<x>::value>::value>::value>::value>::value
_Static_assert(FIVE(FIVE(FIVE(FIVE(FIVE(FIVE(FIVE(1))))))) == 1, "");

// Naming an instance does not make it.
template <bool B, class Yes, class No> struct Choose { using type = Yes; };
template <class Yes, class No> struct Choose<false, Yes, No> { using type = No; };
template <int N> struct Count {
    static const int value = Choose<(N > 1), Count<N - 1>, Sum<0> >::type::value + 1;
    int held;
    template <int A, bool B> int add(int x) { return x + A + B; }
    int after(Count<N - 1> last) { return last.held + 1; }
    Count<N + 1> next() { Count<N + 1> result = { held * 2 }; return result; }
};

// A struct may be an argument before it is complete.
template <class Derived> struct Sized { int size() { Derived whole; return sizeof(whole); } };
struct Leaf : Sized<Leaf> {
    int2 cells;
    using Boxed = Box<Leaf>;
    Boxed boxed() { Boxed box = { this }; return box; }
};
static Leaf leaf = { 3, 4 };

// expect 0: i32 1 2 45150 3 20 7 5 6 12 -1
RWStructuredBuffer<int> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    const int fixed = 1;
    _Static_assert(Same<__decltype(fixed), const int>::value, "");
    Count<1> one = { 5 };
    Record record = (Record)0;
    __decltype(record)::Made half_of_15 = 7.5;
    result[0] = size<8>();
    result[1] = size<16>();
    result[2] = Sum<300>::value;
    result[3] = Count<3>::value;
    result[4] = one.next().next().held;
    result[5] = __decltype(fixed)(half_of_15);
    result[6] = one.add<fixed | 2, fixed == 1>(1);
    result[7] = one.next().after(one);
    result[8] = leaf.size() + leaf.boxed().held.cells.y;
    result[9] = (Peel<int>::type)-1.5;
}
