// Each entry point lists its own variables and no other's.
// args: -T lib_6_3 -fspv-target-env=vulkan1.2
// has 1: OpEntryPoint*%first
// has 1: OpEntryPoint*%second
// has 2: OpEntryPoint*%common
RWStructuredBuffer<uint> first, second, common;

void count(uint id) { common[id]++; }

[shader("compute"), numthreads(1, 1, 1)]
void a(uint id : SV_DispatchThreadID) { first[id] = 1; count(id); }

[shader("compute"), numthreads(1, 1, 1)]
void b(uint id : SV_DispatchThreadID) { second[id] = 1; count(id); }
