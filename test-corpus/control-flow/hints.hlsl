// Attributes reach the merge instructions.
// has: OpLoopMerge * DontUnroll
// has: OpSelectionMerge * DontFlatten
RWStructuredBuffer<float> data;

[numthreads(1, 1, 1)]
void main() {
    [loop] for (uint i = 0; i < 4; i++) {
        [branch] if (data[i] > 0) data[i] = 0;
    }
}
