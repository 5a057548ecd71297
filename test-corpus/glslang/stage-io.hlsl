// Inputs need no semantics, arrays in structs are unrolled, and variables are named after the source.
// args: glslang -V -S vert -e main -Od
// has: OpName * "input.weights[1]"
// has: OpDecorate %input_weights_1_ Location 2$
// has: OpDecorate %input_position Location 3$
// has: OpDecorate %_entryPointOutput_position BuiltIn Position
// has: OpDecorate %_entryPointOutput_weights_0_ Location 0$
// has: OpName * "@main(vf4;struct-Vertex-vf2[2]-vf41;"
// has: OpFunctionCall
struct Vertex { float2 weights[2] : WEIGHT; float4 position : SV_Position; };

Vertex main(float4 offset, Vertex input) {
    input.position += offset;
    return input;
}
