// $Global is strict std140, while a cbuffer relaxes the alignment of vectors.
// args: glslang -V -S frag -e main --amb
// has: OpMemberDecorate %_Global 1 Offset 16$
// has: OpMemberDecorate %_Global 2 Offset 28$
// has: OpMemberDecorate %Block 1 Offset 4$
float a;
float3 b;
cbuffer Block { float c; float3 d; }

float4 main(uniform float e) : SV_Target { return float4(b + d, a + c + e); }
