// Both % and fmod keep the sign of the dividend, while frac does not.
// buffer 0: f32 -7.5 2
// expect 1: f32 -1.5 -1.5 1.5 0.5 -0.5 -7 -8 -8 -7
StructuredBuffer<float> given : register(t0);
RWStructuredBuffer<float> results : register(u1);

[numthreads(1, 1, 1)]
void main() {
    float a = given[0], b = given[1], whole;
    results[0] = a % b;
    results[1] = fmod(a, b);
    results[2] = fmod(-a, -b);
    results[3] = frac(a);
    results[4] = modf(a, whole);
    results[5] = whole;
    results[6] = round(a);
    results[7] = floor(a);
    results[8] = trunc(a);
}
