// A line number that #line made up must not point outside the embedded text.
// args: -T ps_6_0 -fspv-debug=vulkan-with-source
// has: DebugLine
#line 900
float4 main(float4 colour : COLOUR) : SV_Target { return colour * 2; }
