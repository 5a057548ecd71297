// Only the arithmetic that feeds the precise value is protected.
// has 2: NoContraction
RWStructuredBuffer<float> data;

[numthreads(1, 1, 1)]
void main() {
    precise float exact = data[0] * data[1] + data[2];
    data[3] = exact;
    data[4] = data[5] * data[6] + data[7];
}
