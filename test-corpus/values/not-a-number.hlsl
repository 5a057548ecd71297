// Of the comparisons only != holds for a NaN, so a negated comparison is not the opposite one.
// buffer 0: f32 nan 1 inf
// expect 1: i32 0 0 0 1 1 1 0 1 0
StructuredBuffer<float> given : register(t0);
RWStructuredBuffer<int> results : register(u1);

[numthreads(1, 1, 1)]
void main() {
    float nan = given[0], one = given[1];
    results[0] = nan < one;
    results[1] = nan >= one;
    results[2] = nan == one;
    results[3] = !(nan < one);
    results[4] = nan != one;
    results[5] = isnan(nan);
    results[6] = isnan(given[2]);
    results[7] = isinf(given[2]);
    results[8] = isfinite(nan);
}
