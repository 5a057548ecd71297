// SPIR-V cannot keep a resource in workgroup memory.
RWStructuredBuffer<uint> buffers[2];
groupshared RWStructuredBuffer<uint> chosen; // error: cannot hold a resource

[numthreads(1, 1, 1)]
void main() {
    chosen = buffers[0];
    chosen[0] = 1;
}
