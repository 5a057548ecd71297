// A template sees all that belongs to its arguments, wherever and however late that is declared.
template <class T> struct Kind { static const int value = 1; };
template <class T> int kindOf() { return Kind<T>::value; }
template <class T> struct Box { T held; };
template <class T> using Boxed = Box<T>;
template <class T> struct Kind<Boxed<T> > { static const int value = 2; };

template <class T> int sizeInside(Boxed<T> box) { return sizeof(T); }

// The members of a struct or enum that is local to an instance.
template <class F> int apply(F f) { return f(3) + F::bias + (typename F::Whole)2.5; }
template <class E> int second(E) { return (int)E::Second; }
template <class T> int local(T factor) {
    struct Scale {
        using Whole = int;
        enum { bias = 100 };
        T by;
        int operator()(int x) { return x * by; }
    };
    enum class Order { First, Second = 1000 };
    Scale scale = { factor };
    return apply(scale) + second(Order::First);
}

template <class T> struct Sized { enum class Order { First = sizeof(T), Second }; using Element = T; static const int inherited = 10; };
template <class T> struct Derived : Sized<T> {
    using typename Sized<T>::Element;
    static const int own = Derived::inherited;
    Element rounded() { return (Element)2.5; }
};

// No variable or field hides a namespace before `::`.
namespace fresnel { template <class T> struct Eta { T value; }; static const int air = 1; }
struct Surface {
    int fresnel;
    int eta() { fresnel::Eta<int> eta = { fresnel }; return eta.value + fresnel::air; }
};

// A default argument need not suit an instance that is given that argument.
struct Same { int map(int x) { return x; } static Same make() { Same same; return same; } };
struct Twice { int map(int x) { return 2 * x; } };
template <class Map> int mapped(int x, Map map = Same::make()) { return map.map(x); }
template <class T> T made() { return T::make(); }
template <class Map> int remapped(int x, Map map = made<Map>()) { return map.map(x); }

// A static member that is named through an object is a place, so it is neither `int` nor `const int`.
template <class T> struct Kind<const T> { static const int value = 3; };
struct Limits { static const int most = 1; static int used; };
int Limits::used = 0;

// expect 0: i32 21 8 1114 1109 5 12 7 663 311
RWStructuredBuffer<int> result : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int Boxed = 0, fresnel = 5;
    Box<int2> box = { 1, 2 };
    Derived<int> derived;
    Surface surface = { fresnel };
    result[0] = kindOf<Box<int> >() * 10 + kindOf<int>();
    result[1] = sizeInside(box) + Boxed;
    result[2] = local(4);
    result[3] = local(2.5f);
    result[4] = second(Sized<float>::Order::First);
    result[5] = derived.rounded() + derived.own;
    result[6] = surface.eta() + fresnel::air;
    Twice twice;
    result[7] = mapped(30, twice) + mapped<Same>(3) + remapped(100, twice) + remapped<Same>(400);
    Limits limits;
    result[8] = kindOf<__decltype(Limits::most)>() * 100 + kindOf<__decltype(limits.most)>() * 10 + kindOf<__decltype(limits.used)>();
}
