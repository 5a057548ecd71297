// Templates that never end are stopped, and so are types too large to work with.
template <int N> struct Endless { static const int value = Endless<N + 1>::value; }; // error: limit of 512 nested
template <int N> int endless() { return endless<N + 1>(); } // error: limit of 512 nested

static float huge[65536][65536]; // error: type is too large

int fromStruct() { return Endless<0>::value; }
int fromFunction() { return endless<0>(); }

[numthreads(1, 1, 1)]
void main() {}
