// An inout argument is copied in and written back, with a conversion each way if the types differ.
// buffer 0: i32 1
// expect 1: i32 12 1 3 5
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> results : register(u1);
static int counter;

void bump(inout int value) {
    value += 1;
    results[1] = counter;
    value += 10;
}

void halve(inout float value) { value /= 2; }
void change(int value[2]) { value[0] = 0; }

[numthreads(1, 1, 1)]
void main() {
    counter = given[0];
    bump(counter);
    results[0] = counter;
    int odd = 6 + given[0];
    halve(odd);
    results[2] = odd;
    int pair[2] = { 5, 6 };
    change(pair);
    results[3] = pair[0];
}
