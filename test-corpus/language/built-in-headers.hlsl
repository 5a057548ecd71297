// args: -T cs_6_2 -enable-16bit-types
// buffer 0: i32 -7 2 0 0 0
// expect 0: i32 -3 2 3 -7 5
// has: OpSDiv
// has: OpConvertSToF
// args: -T cs_6_0 -DMATRICES
// fails: 'vk/khr/cooperative_matrix.h' belongs to cooperative matrices
#include <type_traits>
#include <vector_utils>
#include <vk/opcode_selector.h>
#include <vk/spirv.h>
#ifdef MATRICES
#include <vk/khr/cooperative_matrix.h>
#endif

_Static_assert(hlsl::is_arithmetic<int16_t>::value && !hlsl::is_arithmetic<bool>::value, "");
_Static_assert(hlsl::is_arithmetic_vector<half3>::value && hlsl::is_vector<int1>::value, "");
_Static_assert(hlsl::is_signed<float>::value && !hlsl::is_signed<uint16_t>::value, "");
_Static_assert(vk::ScopeShaderCallKHR == 6 && vk::MemoryAccessNonPrivatePointerMask == 0x20, "");

RWStructuredBuffer<int> cells : register(u0);
groupshared int shared_cell;
[[vk::ext_instruction(61)]] int load(vk::WorkgroupSpirvPointer<int> pointer);

[numthreads(1, 1, 1)]
void main() {
    int first = cells[0];
    shared_cell = 5;
    cells[0] = vk::util::ArithmeticSelector<int>::Div(first, cells[1]);
    cells[2] = hlsl::slice<1, 2>(int4(1, 2, 3, 4)).y * hlsl::slice<1>(int2(1, 9)).x;
    cells[3] = int(vk::util::ConversionSelector<int, float>::Convert<float>(first));
    cells[4] = load(vk::GetGroupSharedAddress(shared_cell));
}
