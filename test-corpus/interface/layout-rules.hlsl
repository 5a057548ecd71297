// The same block under each family of rules.
// args: -T cs_6_0
// has: OpMemberDecorate %type_Block 1 Offset 4$
// has: OpMemberDecorate %type_Block 2 Offset 16$
// has: OpMemberDecorate %type_Block 3 Offset 48$
// has: OpMemberDecorate %type_Block 4 Offset 64$
// has: OpMemberDecorate %type_Block 5 Offset 112$
// args: -T cs_6_0 -fvk-use-gl-layout
// has: OpMemberDecorate %type_Block 1 Offset 16$
// has: OpMemberDecorate %type_Block 5 Offset 128$
// args: -T cs_6_0 -fvk-use-dx-layout
// has: OpMemberDecorate %type_Block 3 Offset 36$
// has: OpMemberDecorate %type_Block 4 Offset 48$
// has: OpMemberDecorate %type_Block 5 Offset 88$
// args: -T cs_6_0 -fvk-use-scalar-layout
// has: OpMemberDecorate %type_Block 3 Offset 24$
// has: OpMemberDecorate %type_Block 5 Offset 52$
// args: -T cs_6_0 -Zpr
// has: OpMemberDecorate %type_Block 4 ColMajor
// has: OpMemberDecorate %type_Block 5 Offset 96$
cbuffer Block { float a; float3 b; float c[2]; float d; float2x3 e; float f; }
RWBuffer<float> result;

[numthreads(1, 1, 1)]
void main() { result[0] = a + b.x + c[1] + d + e[1][2] + f; }
