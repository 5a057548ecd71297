// Both stages number their shared values by semantic, so that they agree.
// args: -T hs_6_0 -E hull
// has: OpExecutionMode %hull OutputVertices 3
// has: OpExecutionMode %hull SpacingFractionalOdd
// has: OpDecorate %out_var_CENTRE Location 0$
// has: OpDecorate %out_var_CENTRE Patch
// has: OpDecorate %out_var_POSITION Location 1$
// has: OpControlBarrier
// args: -T ds_6_0 -E domain
// has: OpDecorate %in_var_CENTRE Location 0$
// has: OpDecorate %in_var_POSITION Location 1$
struct Point { float3 position : POSITION; };
struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float3 centre : CENTRE; };

Patch constants(InputPatch<Point, 3> inputs, OutputPatch<Point, 3> outputs) {
    Patch patch = { 1, 2, 3, inputs[0].position.x, outputs[0].position + outputs[2].position };
    return patch;
}

[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("constants")]
Point hull(InputPatch<Point, 3> inputs, uint id : SV_OutputControlPointID) { return inputs[id]; }

[domain("tri")]
float4 domain(OutputPatch<Point, 3> points, Patch patch, float3 weights : SV_DomainLocation) : SV_Position {
    return float4(points[1].position * weights + patch.centre, patch.inside);
}
