// What the optimiser removes needs no capability.
// has 1: OpCapability
RWStructuredBuffer<uint> data;

[numthreads(1, 1, 1)]
void main() {
    double unused = data[0];
    data[1] = 2;
}
