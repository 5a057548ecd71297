// Blocks and inlined calls have scopes, and variables can be followed through optimised code.
// args: -T cs_6_0 -fspv-debug=vulkan -fspv-target-env=vulkan1.3
// buffer 0: f32 3 5 0
// expect 0: f32 3 5 18
// has: OpString "Pair::doubled"
// has: DebugLexicalBlock %* %uint_35 %uint_33 %
// has 1: DebugInlinedAt %uint_37 %* %
// has 1: DebugInlinedAt %uint_40 %* %
// has: DebugLocalVariable %* %uint_27 %uint_23 %* %uint_4 %uint_1$
// has: DebugValue %* %float_0 %
// has: DebugValue %* %* %* %uint_1$
// lacks: DebugDeclare
// lacks: OpVariable * Function
// lacks: OpCapability Float64
// args: -T cs_6_0 -fspv-debug=vulkan -fspv-target-env=vulkan1.3 -O0
// buffer 0: f32 3 5 0
// expect 0: f32 3 5 18
// has 4: DebugFunctionDefinition
// has 8: DebugDeclare
// lacks: DebugInlinedAt
RWStructuredBuffer<float> data : register(u0);

struct Pair {
    float first, second;
    float doubled() { return first + first + second * 2; }
};
void bump(inout float sum, float by) {
    sum += by;
}

[numthreads(1, 1, 1)]
void main() {
    double unseen = 1;
    float total = 0;
    for (int i = 0; i < 2; i++) {
        float next = data[i];
        bump(total, next);
    }
    Pair pair = { total, 1 };
    data[2] = pair.doubled();
}
