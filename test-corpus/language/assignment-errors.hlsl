// What cannot be written to.
struct Settings { float gain; };
ConstantBuffer<Settings> settings;
StructuredBuffer<float> input;
Texture2D<float> picture;
float loose;
static const float constant = 1;
float2 make() { return 0; }

[numthreads(1, 1, 1)]
void main() {
    float4 v;
    bool flag;
    v.zx.y = 1;
    (float2)v = 1;
    v.xx = 1;                  // error: a swizzle that repeats a component
    constant = 2;              // error: cannot assign to 'constant', which is const
    loose += 2;                // error: a global that is not static is read-only
    settings.gain++;           // error: 'ConstantBuffer<Settings>', which is read-only
    input[0] = 1;              // error: which is read-only
    picture[uint2(0, 0)] = 1;  // error: which is read-only
    make().x = 1;              // error: expression is not assignable
    v.x++ = 1;                 // error: expression is not assignable
    flag++;                    // error: operator '++' cannot be used on 'bool'
    flag += 1;                 // error: operator '+=' cannot be used on 'bool'
}
