// With packing, an output that nothing writes keeps its place but is left out, unless it is a matrix.
// args: -T vs_6_0 -pack-optimized
// lacks: %out_var_UNSET
// has: OpDecorate %out_var_SET Component 1
// has: %out_var_MATRIX
// args: -T vs_6_0
// has: %out_var_UNSET
struct Output { float unset : UNSET; float set : SET; float2x2 basis : MATRIX; };

Output main() {
    Output output;
    output.set = 1;
    return output;
}
