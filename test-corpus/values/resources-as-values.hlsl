// Resources pass through locals, structs, statics and return values.
// buffer 0: i32 5
// buffer 1: i32 7
// expect 2: i32 12 7
StructuredBuffer<int> first : register(t0);
StructuredBuffer<int> second : register(t1);
RWStructuredBuffer<int> results : register(u2);
static RWStructuredBuffer<int> output = results;

struct Sources {
    StructuredBuffer<int> a, b;
    int sum() { return a[0] + b[0]; }
};

StructuredBuffer<int> choose(bool is_first) {
    if (is_first) return first;
    return second;
}

[numthreads(1, 1, 1)]
void main() {
    Sources sources = { choose(true), choose(false) };
    output[0] = sources.sum();
    sources.a = sources.b;
    output[1] = sources.a[0];
}
