// The place of a compound assignment is computed once.
// buffer 0: i32 0
// expect 1: i32 11 3 3 2 7 7
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> results : register(u1);

[numthreads(1, 1, 1)]
void main() {
    int list[3] = { 1, 2, 3 };
    int at = given[0];
    list[at++] += 10;
    list[at++]++;
    for (int i = 0; i < 3; i++) results[i] = list[i];
    results[3] = at;
    results[4] = results[5] = (at = 3, at + 4);
}
