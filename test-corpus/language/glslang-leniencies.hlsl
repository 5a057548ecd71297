// args: glslang -D -V -S comp -e main --hlsl-iomap
// expect 0: i32 0 7 2 1 0 6 1 2
RWStructuredBuffer<int> result : register(u0);
struct Pair { int a; int2 b; };

int nearest(float x) { return 1; }
int nearest(double x) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    int3 padded = { 1, 2 };
    int3 spread = int3(7);
    Pair pair = Pair(1, int2(2, 3)), copy = pair, zero = 0;
    result[0] = padded.z;
    result[1] = spread.z;
    result[2] = pair.b.x;
    result[3] = pair == copy;
    result[4] = pair == zero;
    result[5] = (bool2(true, false) ? int2(1, 2) : int2(5, 6)).y;
    result[6] = nearest(true);
    result[7] = (pair.a > 0 ? pair : zero).b.x;
}
