// Initialiser lists and casts see only the sequence of scalars.
// buffer 0: i32 1 2
// expect 1: i32 1 2 3 4 5 9 9 4 3
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> results : register(u1);

struct Inner { int2 pair; };
struct Outer { int first; Inner inner[2]; };

[numthreads(1, 1, 1)]
void main() {
    int2 start = int2(given[0], given[1]);
    Outer outer = { start, 3, { 4, 5 } };
    int flat[5] = (int[5])outer;
    for (int i = 0; i < 5; i++) results[i] = flat[i];
    Outer nines = (Outer)9;
    results[5] = nines.first;
    results[6] = nines.inner[1].pair.y;
    results[7] = outer.inner[1].pair.x;
    int3 head = (int3)outer;
    results[8] = head.z;
}
