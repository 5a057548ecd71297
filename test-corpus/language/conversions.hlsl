// Which conversions happen by themselves, which need a cast, and which are impossible.
struct Pair { float a, b; };
struct Other { float a, b; };
struct Triple : Pair { float c; };
enum Plain { One = 1 };
enum class Scoped { One = 1 };

void shapes(float s, float2 v2, float4 v4, float2x2 m22, float4x4 m44, float1x4 row) {
    float4x4 spread = s;
    float4 flattened = m22;
    float2x2 folded = v4;
    float4 fromRow = row;
    float3 shorter = v4;     // warning: implicit truncation of vector type
    float3x3 corner = m44;   // warning: implicit truncation of vector type
    float3 quiet = (float3)v4;
    float3 longer = v2;      // error: cannot convert from 'float2' to 'float3'
    float3 part = m22;       // error: cannot convert from 'float2x2' to 'float3'
    float4x1 column = row;   // error: cannot convert from 'float1x4' to 'float4x1'
}

void elements(double d, int64_t wide, float f) {
    int truncated = f;
    float narrowed = d;      // warning: from larger type 'double' to smaller type 'float'
    int cut = wide;          // warning: possible loss of data
    int fits = 5ll;
    int fraction = 1.5;      // warning: changes 1.5 to 1
}

void aggregates(Pair pair, Triple triple, float list[4], Texture2D texture) {
    Pair base = triple;
    float2 regrouped[2] = list;
    Triple filled = (Triple)0;
    int2 prefix = (int2)list;
    Other alike = pair;          // error: cannot implicitly convert from 'Pair' to 'Other'
    float2 numbers = pair;       // error: cannot implicitly convert
    Triple grown = (Triple)pair; // error: cannot convert from 'Pair' to 'Triple'
    float number = (float)texture; // error: cannot convert from 'Texture2D<float4>' to 'float'
}

void enums() {
    float fromPlain = One;
    int cast = (int)Scoped::One;
    Plain back = (Plain)1;
    int fromScoped = Scoped::One; // error: cannot implicitly convert from 'Scoped' to 'int'
    Plain fromNumber = 1;         // error: cannot implicitly convert
}

[numthreads(1, 1, 1)]
void main() {}
