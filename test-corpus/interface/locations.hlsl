// Locations follow the order of declaration, and a matrix or an array takes several.
// args: -T vs_6_0
// has: OpDecorate %in_var_WORLD Location 1$
// has: OpDecorate %in_var_COLOR Location 4$
// has: OpDecorate %out_var_UV Location 0$
// has: OpDecorate %out_var_ID Location 1$
// has: OpDecorate %out_var_ID Flat
// has: OpDecorate %out_var_FOG NoPerspective
// has: BuiltIn VertexIndex
// args: -T vs_6_0 -fvk-stage-io-order=alpha
// has: OpDecorate %in_var_COLOR Location 0$
// has: OpDecorate %out_var_UV Location 3$
// args: -T vs_6_0 -pack-optimized
// has: OpDecorate %out_var_FOG Component 3$
// has: OpDecorate %out_var_LIGHT Location 1$
// args: -T vs_6_0 -fvk-invert-y -fvk-support-nonzero-base-vertex
// has: OpFNegate
// has: BuiltIn BaseVertex
struct Output {
    float4 position : SV_Position;
    float2 uv : UV;
    uint id : ID;
    noperspective float fog : FOG;
    float2 light : LIGHT;
};

Output main(float4 position : POSITION, float3x4 world : WORLD, float4 colour : COLOR, uint id : SV_VertexID) {
    Output output = { mul(world, position), position.w, colour.xy, id, colour.a, colour.zw };
    return output;
}
