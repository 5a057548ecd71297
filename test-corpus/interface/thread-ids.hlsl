// Thread ids may be declared shorter or as another type.
// dispatch: 2
// expect 0: u32 0 1 100 101
RWStructuredBuffer<uint> result;

[numthreads(2, 1, 1)]
void main(int id : SV_DispatchThreadID, float2 group : SV_GroupID, min16uint index : SV_GroupIndex) {
    result[id] = group.x * 100 + index;
}
