// Unused inputs and resources stay beside an extension or an instruction set that might depend on them.
// args: -T ps_6_0 -DEXTENSION=SPV_KHR_expect_assume
// has: OpDecorate %in_var_UNREAD Location 1
// has: OpDecorate %Unnamed Binding 1
// args: -T ps_6_0 -DEXTENSION=SPV_KHR_non_semantic_info -DPROBE
// has: OpDecorate %in_var_UNREAD Location 1
// has: OpDecorate %Unnamed Binding 1
// args: -T ps_6_0 -DEXTENSION=SPV_KHR_shader_clock -Gis -fspv-extension=SPV_KHR_shader_clock
// has: OpDecorate %Unnamed Binding 1
// args: -T ps_6_0 -DEXTENSION=SPV_KHR_shader_clock
// lacks: %in_var_UNREAD
// lacks: %Unnamed
Buffer<float> Named;
Buffer<float> Unnamed;

[[vk::ext_instruction(1, "NonSemantic.Probe")]] void probe();

#define TEXT(words) #words
#define NAME(macro) TEXT(macro)
[[vk::ext_extension(NAME(EXTENSION))]]
float4 main(float4 color : COLOR, float unread : UNREAD) : SV_Target {
#ifdef PROBE
    probe();
#endif
    return color * Named[0];
}
