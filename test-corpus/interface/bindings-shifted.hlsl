// args: -T cs_6_0 -fvk-t-shift 100 0 -fvk-u-shift 200 all -fvk-b-shift 300 1
// has: OpDecorate %source Binding 101$
// has: OpDecorate %other Binding 1$
// has: OpDecorate %target Binding 201$
// has: OpDecorate %Settings Binding 301$
// has: OpDecorate %free Binding 0$
// args: -T cs_6_0 -fvk-t-shift 100 all -fvk-auto-shift-bindings
// has: OpDecorate %free Binding 100$
// args: -T cs_6_0 -auto-binding-space 4
// has: OpDecorate %source DescriptorSet 4$
// has: OpDecorate %other DescriptorSet 1$
// args: -T cs_6_0 -DREGISTERED -fvk-bind-register t1 0 5 6 -fvk-bind-register t1 1 7 6 -fvk-bind-register u1 0 8 6 -fvk-bind-register b1 1 9 6
// has: OpDecorate %source Binding 5$
// has: OpDecorate %other Binding 7$
// has 4: DescriptorSet 6$
// args: -T cs_6_0 -fvk-bind-register t1 0 5 6
// fails: no -fvk-bind-register names this resource's register
Buffer<uint> source : register(t1);
Buffer<uint> other : register(t1, space1);
RWBuffer<uint> target : register(u1);
cbuffer Settings : register(b1, space1) { uint offset; }
#ifdef REGISTERED
#define free source
#else
Buffer<uint> free;
#endif

[numthreads(1, 1, 1)]
void main() { target[offset] = source[0] + other[0] + free[1]; }
