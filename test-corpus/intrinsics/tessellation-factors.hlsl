// Factors are limited and rounded by the hull shader's partitioning.
// args: -T hs_6_0 -DSPACING=integer
// has: OpConstantComposite %v3float %float_1 %float_3 %float_64
// has: OpStore * %float_32
// args: -T hs_6_0 -DSPACING=fractional_even
// has: OpConstantComposite %v3float %float_2 %float_2_5 %float_64
// has: OpStore * %float_31_25
#define QUOTE(x) #x
#define EXPAND(x) QUOTE(x)
struct Point { float3 position : POSITION; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float3 rounded : ROUNDED; };

Factors factors() {
  Factors result;
  float unrounded;
  ProcessTriTessFactorsMax(float3(0, 2.5, 125), 0.25, result.rounded, result.inside, unrounded);
  result.edges = (float[3])result.rounded;
  return result;
}

[domain("tri"), partitioning(EXPAND(SPACING)), outputtopology("triangle_cw"), outputcontrolpoints(3)]
[patchconstantfunc("factors")]
Point main(InputPatch<Point, 3> patch, uint id : SV_OutputControlPointID) { return patch[id]; }
