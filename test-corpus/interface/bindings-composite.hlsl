// A struct of resources takes a binding for each, and arrays of arrays become one array.
// args: -T ps_6_0
// has: OpDecorate %material_albedo Binding 0$
// has: OpDecorate %material_filter Binding 1$
// has: OpDecorate %grid Binding 2$
// has: OpTypeArray * %uint_6$
// has: OpDecorate %last Binding 8$
// args: -T ps_6_0 -fspv-flatten-resource-arrays
// has: OpDecorate %grid_1__2_ Binding 7$
// has: OpDecorate %last Binding 8$
struct Material { Texture2D albedo; SamplerState filter; };
Material material;
Texture2D grid[2][3];
Texture2D last;

float4 main(float2 uv : UV) : SV_Target {
    return material.albedo.Sample(material.filter, uv) + grid[1][2][uv] + last[uv];
}
