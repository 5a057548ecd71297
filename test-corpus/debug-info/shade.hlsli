struct Light { float3 direction; float power[2]; };

float shade(Light light, float3 normal) {
    float facing = dot(light.direction, normal);
    if (facing < 0) return 0;
    return facing * light.power[1];
}
