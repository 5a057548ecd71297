// args: -T gs_6_0
// has: OpExecutionMode %main InputLines
// has: OpExecutionMode %main OutputTriangleStrip
// has: OpExecutionMode %main Invocations 2
// has: OpExecutionMode %main OutputVertices 4
// has: BuiltIn Layer
// has: OpEndPrimitive
struct Vertex { float4 position : SV_Position; float distance : SV_ClipDistance; };
struct Layered : Vertex { uint layer : SV_RenderTargetArrayIndex; };

void emit(inout TriangleStream<Layered> stream, Vertex vertex, uint layer) {
    Layered output = { vertex, layer };
    stream.Append(output);
}

[instance(2)] [maxvertexcount(4)]
void main(line Vertex ends[2], uint layer : SV_GSInstanceID, inout TriangleStream<Layered> stream) {
    for (int i = 0; i < 4; i++) emit(stream, ends[i & 1], layer);
    stream.RestartStrip();
}
