// Since SPIR-V 1.4 an entry point lists every variable that it uses, also through calls.
// args: -T ps_6_0 -O0
// lacks: OpEntryPoint*%colours
// args: -T ps_6_0 -O0 -fspv-target-env=vulkan1.2
// has: OpEntryPoint*%colours
StructuredBuffer<float4> colours;

float4 first() { return colours[0]; }
float4 main() : SV_Target { return first(); }
