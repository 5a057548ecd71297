// args: glslang -V -S frag -e main --amb --auto-sampled-textures
// has 1: OpVariable * UniformConstant
// has: OpDecorate %colour Binding 0$
SamplerState filter;
Texture2D colour;

float4 main(float2 uv) : SV_Target { return colour.Sample(filter, uv); }
