// args: -T cs_6_0 -fspv-max-id 3
// fails: the module needs -fspv-max-id
// args: -T cs_6_0 -fspv-max-id FF -Zi
// has: OpLine
// args: -T cs_6_0 -Zi -fspv-debug=file
// has: OpString
// lacks: OpLine
RWStructuredBuffer<uint> result;

[numthreads(1, 1, 1)]
void main() { result[0] = 1; }
