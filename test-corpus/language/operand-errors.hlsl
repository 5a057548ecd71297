struct Light { float3 position; float intensity; };
Texture2D picture;

template <int N> float second(float list[N]) { return N > 1 ? list[1] : 0; }

[numthreads(1, 1, 1)]
void main() {
    Light light;
    float2 v;
    float2x2 m;
    float list[1];
    second(list);
    light.intensty;     // error: no member named 'intensty' in 'Light'; did you mean 'intensity'?
    picture.Lod(0);     // error: did you mean 'Load'?
    ligth.position;     // error: use of undeclared identifier 'ligth'; did you mean 'light'?
    v.z;                // error: a component is out of bounds
    v.xg;               // error: all come from 'xyzw' or all from 'rgba'
    v.xyxyx;            // error: more than four components
    m._m00_11;          // error: all be written as '_m00' or all as '_11'
    m._33;              // error: a component is out of bounds
    m[2];               // error: index 2 is out of bounds for 'float2x2'
    list[-1];           // error: index -1 is out of bounds
    light[0];           // error: cannot be subscripted
    light + light;      // error: scalar, vector, or matrix expected
    v & 1;              // error: an integer operand is required
    1.0l % 2;           // error: cannot be used on doubles
    sizeof(picture);    // error: invalid application of 'sizeof'
    if (v) {}           // error: must be a scalar, not 'float2'
    v = float3(v);      // error: too few elements for 'float3': expected 3, have 2
    Light(v, v);        // error: has no constructor
    Light big = { v, v, v };          // error: too many elements for 'Light': expected 4, have 6
    Light odd = { v, 1, picture };    // error: the types of the elements do not match
}
