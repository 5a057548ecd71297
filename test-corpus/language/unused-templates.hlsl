// A template that nothing uses is checked as far as that needs no arguments.
template <typename T, int N> T sound(T list[N], vector<T, N> v) {
    typename T::Inner inner = later(list[N - 1].anything, v.xyz);
    return T::template make<N>() + inner.template get<T>();
}

template <typename T> T misspelt(T value) {
    return valeu; // error: use of undeclared identifier 'valeu'; did you mean 'value'?
}

template <typename T> T unfinished(T value) {
    return value +; // error: expected an expression
}

template <typename T> struct Holder : T {
    Unknown field; // error: unknown type name 'Unknown'
    T get() { return this.inherited + missing; } // error: use of undeclared identifier 'missing'
};

template <typename T> struct Outer { template <int N> struct Inner { T value; }; };
template <typename T> struct User {
    typename Outer<T>::template Inner<1> marked;
    typename Outer<T>::Inner<1> unmarked; // error: use the 'template' keyword before 'Inner'
};
static User<int> user;

[numthreads(1, 1, 1)]
void main() {}
