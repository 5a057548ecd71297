// Only the arithmetic that feeds the precise value is protected.
// has 2: NoContraction
StructuredBuffer<float> data;
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main() {
    precise float exact = data[0] * data[1] + data[2];
    results[0] = exact;
    results[1] = data[5] * data[6] + data[7];
}
