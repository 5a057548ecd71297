// Deduction, specialisation, non-type arguments and overloaded operators.
// buffer 0: i32 3 4
// expect 1: i32 6 -1 120 11 1
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> results : register(u1);

template <typename T> T twice(T x) { return x + x; }
template <> uint twice<uint>(uint x) { return ~0u; }

template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };

template <typename T, int N = 2> struct Tuple {
    T parts[N];
    T operator[](int at) { return parts[at]; }
    bool operator<(Tuple other) { return parts[0] < other.parts[0]; }
    Tuple operator+(Tuple other) {
        Tuple sum;
        for (int i = 0; i < N; i++) sum.parts[i] = parts[i] + other.parts[i];
        return sum;
    }
};

[numthreads(1, 1, 1)]
void main() {
    results[0] = twice(given[0]);
    results[1] = twice(uint(given[0]));
    results[2] = Factorial<5>::value;
    Tuple<int> tuple = { given[0], given[1] };
    Tuple<int> doubled = twice(tuple);
    results[3] = doubled[1] + tuple[0];
    results[4] = tuple < doubled;
}
