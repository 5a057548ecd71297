// A shader that uses a rasteriser-ordered view is one critical section.
// args: -T ps_6_0
// has: OpExecutionMode %main PixelInterlockOrderedEXT
// has 1: OpBeginInvocationInterlockEXT
// has 1: OpEndInvocationInterlockEXT
// has: OpDecorate %image Coherent
RasterizerOrderedTexture2D<float4> image;

void main(float4 position : SV_Position) {
    if (position.z > 0.5) return;
    image[position.xy] += 1;
}
