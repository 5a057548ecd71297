// args: glslang -V -S frag -e main --hlsl-dx9-compatible
// has: BuiltIn FragCoord
// has: BuiltIn FragDepth
// has: OpDecorate %_entryPointOutput Location 1$
sampler2D colour;

float4 main(float2 pixel : VPOS, out float depth : DEPTH) : COLOR1 {
    depth = 0;
    return tex2D(colour, pixel);
}
