// args: -T ps_6_1 -fspv-extension=KHR
// has: OpExtension "SPV_KHR_multiview"
// args: -T ps_6_1 -fspv-extension=SPV_KHR_device_group
// fails: 'SPV_KHR_multiview', which -fspv-extension does not allow
// args: -T ps_6_1 -fspv-extension=SPV_KHR_device_group -fspv-target-env=vulkan1.1
// has: OpCapability MultiView
// lacks: OpExtension
float4 main(uint view : SV_ViewID) : SV_Target { return view; }
