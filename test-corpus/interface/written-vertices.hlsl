// A geometry shader that declares its vertices 'inout' changes only its own copy.
// args: -T gs_6_0
// lacks: OpStore %in_var
struct Vertex { float4 position : SV_Position; };

[maxvertexcount(1)]
void main(inout line float4 ends[2] : END, inout PointStream<Vertex> points) {
    ends[0] += ends[1];
    Vertex middle = { ends[0] / 2 };
    points.Append(middle);
}
