// SPIR-V's continue construct must reach its back edge, yet a loop's step may end the invocation.
// args: -T ps_6_0
float advance(float x) {
    if (x > 5) discard;
    return x + 1;
}

float4 main(float limit : LIMIT) : SV_Target {
    float total = 0;
    for (float x = 0; x < limit; x = advance(x)) total += x;
    return total;
}
