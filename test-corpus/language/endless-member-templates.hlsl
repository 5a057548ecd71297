// The member templates of an endless chain of instances are tried once, not once for each link.
// fails: passes the limit of 512 nested
template <int N> struct Chain {
    static const int value = Chain<N - 1>::value + 1; // error: passes the limit
    template <typename T> struct Box { T held; };
    template <int M> struct Inner { static const int value = Chain<M>::value; };
};
static const int length = Chain<60>::value;

[numthreads(1, 1, 1)]
void main() {}
