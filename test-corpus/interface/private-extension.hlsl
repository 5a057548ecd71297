// A tool's own instructions may observe anything, so inputs and named resources stay although their values are dead.
// args: -T ps_6_0
// has: OpDecorate %in_var_UNREAD Location 1
// has: OpDecorate %Named Binding 0
// lacks: OpDecorate %Unnamed Binding 1
Buffer<float> Named;
Buffer<float> Unnamed;

[[vk::ext_extension("SPV_KHR_non_semantic_info"), vk::ext_instruction(1, "NonSemantic.Probe")]] void probe();

float4 main(float4 color : COLOR, float unread : UNREAD) : SV_Target {
  float dead = Named[0];
  probe();
  return color;
}
