static uniform float both;            // error: 'static' and 'uniform' cannot be used together
out float direction;                  // error: 'out' is not a valid modifier for a global variable
globallycoherent float coherent;      // error: not a valid modifier for a declaration of type 'float'
unorm int normalised;                 // error: 'unorm' is not a valid modifier
RWBuffer<float> buffer : register(t0); // error: needs a 'u' register
float packed : packoffset(c0);        // error: only allowed in a constant buffer
float gain = 2;                       // warning: the initialiser of 'gain' is ignored
static min10float tiny;               // warning: 'min10float' is promoted to 'min16float'

cbuffer Block {
    float3 straddles : packoffset(c0.z); // error: cannot start at this component
};

cbuffer Misplaced : register(t1) {};   // error: needs a 'b' register
Texture2D twoSlots : register(t2) : register(t3); // error: conflicts with an earlier one

template <typename T> struct Late {};
static Late<int> early;
template <> struct Late<int> { int value; }; // error: 'Late<int>' is specialised after it has been used
static Late<int> later;

struct Number {
    float value;
    groupshared int counter;          // error: not a valid modifier for a field
    float bits : 3;                   // error: non-integral type
    float value() { return 0; }       // error: redefinition of 'value'
    void operator+=(Number other) {}  // error: overloading 'operator+=' is not allowed
};

int twice(int x) { return x; }
int twice(int y) { return y; }        // error: redefinition of 'twice'
int forgets(bool b) { if (b) return 1; } // error: control reaches end of non-void function

[numthreads(1, 1, 1)]
void main() {
    float local : COLOR;              // error: a local variable cannot have a semantic
    float unsized[];                  // error: needs an explicit size
    auto unknown;                     // error: needs an initialiser
    [unroll] [loop] while (false) {}  // error: 'unroll' cannot be used together with 'loop'
    break;                            // error: 'break' is not in a loop or switch
}
