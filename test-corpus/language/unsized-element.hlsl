// A buffer's elements have a stride, so they need a size.
RWStructuredBuffer<float[]> rows; // error: needs a length

[numthreads(1, 1, 1)]
void main() {}
