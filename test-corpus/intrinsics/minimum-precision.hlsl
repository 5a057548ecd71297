// Results of minimum precision are relaxed, and the coordinates that lead to them are not.
// args: -T ps_6_0
// has 3: RelaxedPrecision
Texture2D<min16float4> color;
SamplerState linearSampler;

min16float4 main(float2 uv : UV) : SV_Target { return sin(color.Sample(linearSampler, frac(uv))); }
