// A heap's array is coherent if its entries go into a globallycoherent variable.
// args: -T cs_6_6 -fspv-target-env=vulkan1.2
// has 1: OpDecorate %ResourceDescriptorHeap* Coherent
void count(globallycoherent RWByteAddressBuffer counter) { counter.Store(0, 1); }

[numthreads(1, 1, 1)]
void main() {
    RWBuffer<uint> plain = ResourceDescriptorHeap[0];
    plain[0] = 1;
    count(ResourceDescriptorHeap[1]);
}
