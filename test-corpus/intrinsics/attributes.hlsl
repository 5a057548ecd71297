// Attributes are traced back to their inputs through structs, swizzles and calls.
// args: -T ps_6_1
// has: InterpolateAtCentroid %in_var_UV
// has: InterpolateAtOffset %in_var_UV
// has: OpConstant %float -0.5
// has: OpDecorate %in_var_TINT PerVertexKHR
// lacks: OpDecorate %in_var_CORNER PerVertexKHR
struct Input { float2 uv : UV; nointerpolation float4 tint : TINT; uint corner : CORNER; };

float2 centred(Input input) { return EvaluateAttributeCentroid(input.uv.yx); }

float4 main(Input input) : SV_Target {
  float2 snapped = EvaluateAttributeSnapped(input.uv, int2(8, 0));
  return float4(centred(input), snapped) * GetAttributeAtVertex(input.tint, input.corner) + input.tint;
}
