// args: -T ps_6_0
// has: OpDecorate %in_var_TINT RelaxedPrecision
// lacks: OpDecorate %in_var_GAIN RelaxedPrecision
// lacks: OpTypeFloat 16
float4 main(min16float4 tint : TINT, float gain : GAIN) : SV_Target { return tint * tint * gain; }
