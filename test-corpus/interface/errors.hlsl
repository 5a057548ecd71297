// args: -T ps_6_0 -DCASE=0
// fails: 'colour' is a pixel shader input and so needs a semantic
// args: -T ps_6_0 -DCASE=1
// fails: the semantic 'SV_VertexID' cannot be a pixel shader input
// args: -T ps_6_0 -DCASE=2
// fails: there is no system value 'SV_Positoin'
// args: -T ps_6_0 -DCASE=3
// fails: the input semantic 'A' is used more than once
// args: -T ps_6_0 -DCASE=4
// fails: integers cannot be interpolated
// args: -T ps_6_0 -DCASE=5
// fails: 'SV_ViewID' needs Shader Model 6.1
// args: -T ps_6_0 -DCASE=6
// fails: location 1 overlaps
// args: -T vs_6_0 -DCASE=7
// fails: 'SV_Position' must be a float4
// args: -T cs_6_0 -DCASE=8
// fails: needs the attribute [numthreads]
// args: -T cs_6_0 -DCASE=9
// fails: a thread group has 1 to 1024 threads
// args: -T cs_6_0 -DCASE=10
// fails: [shader] contradicts the profile
// args: -T cs_6_0 -DCASE=11
// fails: there is no function 'main'
// args: -T gs_6_0 -DCASE=12
// fails: only one kind of input primitive
// args: -T lib_6_3 -DCASE=13
// fails: must be an 'inout' struct
// args: -T lib_6_3 -DCASE=14
// fails: Vulkan cannot link modules
// args: -T ps_6_0 -DCASE=15
// fails: vk::binding cannot stand on a variable that goes into $Globals
// args: -T ps_6_0 -DCASE=16
// fails: only one push constant block
// args: -T ps_6_0 -DCASE=17
// fails: does not suit its element type
struct Vertex { float4 position : SV_Position; };

#if CASE == 0
float4 main(float4 colour) : SV_Target { return colour; }
#elif CASE == 1
float4 main(uint id : SV_VertexID) : SV_Target { return id; }
#elif CASE == 2
float4 main(float4 at : SV_Positoin) : SV_Target { return at; }
#elif CASE == 3
float4 main(float a : A, float b : A) : SV_Target { return a + b; }
#elif CASE == 4
float4 main(centroid int a : A) : SV_Target { return a; }
#elif CASE == 5
float4 main(uint view : SV_ViewID) : SV_Target { return view; }
#elif CASE == 6
float4 main([[vk::location(0)]] float2x2 a : A, [[vk::location(1)]] float b : B) : SV_Target { return b; }
#elif CASE == 7
float3 main() : SV_Position { return 0; }
#elif CASE == 8
void main() {}
#elif CASE == 9
[numthreads(64, 64, 1)] void main() {}
#elif CASE == 10
[shader("pixel")] [numthreads(1, 1, 1)] void main() {}
#elif CASE == 11
namespace inner { [numthreads(1, 1, 1)] void main() {} }
#elif CASE == 12
[maxvertexcount(1)] void main(line float a[2] : A, point float b[1] : B, inout PointStream<Vertex> s) {}
#elif CASE == 13
[shader("miss")] void miss(Vertex ray) {}
#elif CASE == 14
export float twice(float x) { return 2 * x; }
#elif CASE == 15
[[vk::binding(0)]] float loose; void main() {}
#elif CASE == 16
[[vk::push_constant]] Vertex a; [[vk::push_constant]] Vertex b; void main() {}
#elif CASE == 17
[[vk::image_format("r32ui")]] RWTexture2D<float> image; void main() {}
#endif
