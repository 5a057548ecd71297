// prints: this one needs 'float3' as argument 1
// prints: this one writes to argument 1, which is not assignable
void sign_(int x) {}
void sign_(uint x) {}
void three(float3 x) {}
void result(out float x) { x = 0; }
void forgets(out float x) {} // warning: 'x' is declared 'out' but is never written
template <typename T> void same(T a, T b) {}

[numthreads(1, 1, 1)]
void main() {
    const float fixed = 1;
    float4 wide;
    sign_(1);           // error: call to 'sign_' is ambiguous
    three(wide.xy);     // error: no matching function for call to 'three(float2)'
    three();            // error: no matching function
    result(fixed);      // error: no matching function
    result(wide.x + 1); // error: no matching function
    result(wide);       // error: cannot be truncated
    same(1u, 1.0f);     // error: no matching function
    wide(1);            // error: a value of type 'float4' cannot be called
    float x = three;    // error: function 'three' must be called
}
