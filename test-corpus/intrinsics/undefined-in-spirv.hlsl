// Direct3D defines these results, and the instructions of the same name do not.
// buffer 0: f32 nan 0.25 1 0 -3
// buffer 1: i32 5 9 2
// expect 2: f32 0 2 0 0.84375 0.84375 9 2 2 -1 0.15625
// lacks: FClamp
// lacks: Pow
// has 2: NClamp
// has 1: SClamp
StructuredBuffer<float> numbers : register(t0);
StructuredBuffer<int> integers : register(t1);
RWStructuredBuffer<float> results : register(u2);

[numthreads(1, 1, 1)]
void main() {
    float nan = numbers[0], quarter = numbers[1], one = numbers[2], zero = numbers[3];
    results[0] = saturate(nan);
    results[1] = clamp(nan, 2, 3);
    results[2] = clamp(quarter, one, zero);
    results[3] = smoothstep(one, zero, quarter);
    results[4] = smoothstep(1, 0, quarter);
    results[5] = pow(numbers[4], 2);
    results[6] = clamp(integers[0], integers[1], integers[2]);
    results[7] = clamp(integers[0], 9, 2);
    results[8] = clamp(integers[0], -4, -1);
    results[9] = smoothstep(0, 1, quarter);
}
