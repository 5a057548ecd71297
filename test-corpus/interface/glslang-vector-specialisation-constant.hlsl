// args: glslang -D -V -S frag -e main
[[vk::constant_id(0)]] const float4 tint = 2; // error: is only for scalars
float4 main() : SV_Target { return tint; }
