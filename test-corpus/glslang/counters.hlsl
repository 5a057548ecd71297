// A counter follows its buffer, in set 0, and a buffer is not in use just because its counter is.
// args: glslang -V -S comp -e main --amb
// has: OpDecorate %tickets_count Binding 0$
// has: OpDecorate %list_count Binding 1$
// has: OpDecorate %list_count DescriptorSet 0$
RWStructuredBuffer<uint> tickets;
AppendStructuredBuffer<uint> list : register(u4, space2);

void main() { list.Append(tickets.IncrementCounter()); }
