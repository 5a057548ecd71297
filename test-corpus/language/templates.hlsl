// expect 0: i32 1 2 3 13 0 4 7 2 60 5
RWStructuredBuffer<int> result : register(u0);

template <bool Holds, typename T> struct EnableIf {};
template <typename T> struct EnableIf<true, T> { using type = T; };
template <typename T> typename EnableIf<sizeof(T) == 4, int>::type words(T) { return 1; }
template <typename T> typename EnableIf<(sizeof(T) > 4), int>::type words(T) { return 2; }

template <typename T> struct Extent { static const int value = 0; };
template <typename T, int N> struct Extent<T[N]> { static const int value = N; };
template <typename T, int N> struct Extent<vector<T, N> > { static const int value = 10 + N; };

template <typename T> using Triple = vector<T, 3>;
template <typename T> T last(Triple<T> v) { return v.z; }

template <typename T> struct Box { T value; T get(); };
template <typename T> T Box<T>::get() { return value; }
template <template <typename> class Holder> int unwrap(Holder<int> holder) { return holder.get(); }

template <typename T> int calls() { static int count = 0; return ++count; }

template <int N> struct Depth { static const int value = Depth<N - 1>::value + 1; };
template <> struct Depth<0> { static const int value = 0; };

template <typename T> static const T five = (T)5.5;

[numthreads(1, 1, 1)]
void main() {
    Box<int> box = { 7 };
    calls<int>();
    calls<float>();
    result[0] = words(1.0f);
    result[1] = words(float2(1, 2));
    result[2] = Extent<int[3]>::value;
    result[3] = Extent<float3>::value;
    result[4] = Extent<int>::value;
    result[5] = last(int3(2, 3, 4));
    result[6] = unwrap<Box>(box);
    result[7] = calls<int>();
    result[8] = Depth<60>::value;
    result[9] = five<int>;
}
