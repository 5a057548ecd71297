// A subpass input without an index reads the depth or stencil attachment.
// args: -T ps_6_0
// has: OpCapability InputAttachment
// lacks: InputAttachmentIndex
SubpassInput<float> depth;

float4 main() : SV_Target { return depth.SubpassLoad(); }
