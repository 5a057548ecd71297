#pragma once

float3 palette(float t) {
    return 0.5 + 0.5 * cos(6.2832 * (t + float3(0.0, 0.33, 0.67)));
}
