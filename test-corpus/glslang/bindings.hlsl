// Only resources in use are numbered, and only if asked; shifts go by descriptor type unless --hlsl-iomap is given.
// args: glslang -V -S comp -e main
// has: OpDecorate %free Binding 0$
// has: OpDecorate %data Binding 0$
// args: glslang -V -S comp -e main --amb --stb 10 --sbb 20 --sib 30
// has: OpDecorate %free Binding 11$
// has: OpDecorate %stated Binding 10$
// has: OpDecorate %data Binding 20$
// has: OpDecorate %image Binding 31$
// args: glslang -V -S comp -e main --amb --hlsl-iomap --stb 10 --suavb 40
// has: OpDecorate %data Binding 12$
// has: OpDecorate %image Binding 41$
// args: glslang -V -S comp -e main --resource-set-binding u1 2 5
// has: OpDecorate %image DescriptorSet 2$
// has: OpDecorate %image Binding 5$
Texture2D unused;
Texture2D free;
Texture2D stated : register(t0);
StructuredBuffer<float4> data;
RWTexture2D<float4> image : register(u1);

void main(uint2 id : SV_DispatchThreadID) { image[id] = free[id] + stated[id] + data[0]; }
