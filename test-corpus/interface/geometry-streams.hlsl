// Streams are numbered in order. Their locations run on, and a built-in belongs to the first that has it.
// args: -T gs_6_0
// has: OpCapability GeometryStreams
// has 1: BuiltIn Position
// has: OpDecorate %out_var_SIZE Location 0
// has: OpDecorate %out_var_SV_Position_0 Location 1
// has: OpDecorate %out_var_AGE Location 2
// has: OpDecorate %out_var_AGE Stream 1
// lacks: OpDecorate %out_var_SIZE Stream
// has 1: OpEmitStreamVertex %uint_0
// has 1: OpEmitStreamVertex %uint_1
// has 1: OpEndStreamPrimitive %uint_1
// lacks: OpEmitVertex
// args: -T gs_6_0 -pack-optimized
// has: OpDecorate %out_var_AGE Location 2
struct Drawn { float4 position : SV_Position; float size : SIZE; };
struct Kept { float4 position : SV_Position; float age : AGE; };

void keep(inout PointStream<Kept> stream, Kept particle) {
    stream.Append(particle);
    stream.RestartStrip();
}

[maxvertexcount(2)]
void main(point float4 centre[1] : CENTRE, inout PointStream<Drawn> drawn, inout PointStream<Kept> kept) {
    Drawn sprite = { centre[0], 2 };
    drawn.Append(sprite);
    Kept particle = { centre[0], 1 };
    keep(kept, particle);
}
