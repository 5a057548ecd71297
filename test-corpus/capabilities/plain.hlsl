// An ordinary shader needs nothing but Shader.
// args: -T ps_6_0
// has 1: OpCapability
// lacks: OpExtension
Texture2D image;
SamplerState filter;

float4 main(float2 uv : UV) : SV_Target { return image.Sample(filter, uv, int2(1, 0)) * ddx(uv.x); }
