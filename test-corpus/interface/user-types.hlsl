// Declared resources are decorated with their HLSL types. The block of loose globals has none.
// args: -T ps_6_0 -fspv-reflect
// has: OpDecorateString %Scene UserTypeGOOGLE "cbuffer"
// has: OpDecorateString %Albedo UserTypeGOOGLE "texture2d:<float4>"
// has 2: UserTypeGOOGLE
float loose;
cbuffer Scene { float exposure; };
Texture2D<float4> Albedo;

float4 main(float4 position : SV_Position) : SV_Target { return Albedo[uint2(position.xy)] * exposure * loose; }
