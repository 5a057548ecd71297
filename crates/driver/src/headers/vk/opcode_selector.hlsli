// Chooses SPIR-V's arithmetic and conversion instructions by a component type, for operands of any type.
#pragma once

template <typename T> [[vk::ext_instruction(83)]] T __builtin_spv_CopyObject(T value);
template <typename T> [[vk::ext_instruction(126)]] T __builtin_spv_SNegate(T value);
template <typename T> [[vk::ext_instruction(127)]] T __builtin_spv_FNegate(T value);

template <typename T> [[vk::ext_instruction(128)]] T __builtin_spv_IAdd(T left, T right);
template <typename T> [[vk::ext_instruction(129)]] T __builtin_spv_FAdd(T left, T right);
template <typename T> [[vk::ext_instruction(130)]] T __builtin_spv_ISub(T left, T right);
template <typename T> [[vk::ext_instruction(131)]] T __builtin_spv_FSub(T left, T right);
template <typename T> [[vk::ext_instruction(132)]] T __builtin_spv_IMul(T left, T right);
template <typename T> [[vk::ext_instruction(133)]] T __builtin_spv_FMul(T left, T right);
template <typename T> [[vk::ext_instruction(134)]] T __builtin_spv_UDiv(T left, T right);
template <typename T> [[vk::ext_instruction(135)]] T __builtin_spv_SDiv(T left, T right);
template <typename T> [[vk::ext_instruction(136)]] T __builtin_spv_FDiv(T left, T right);

template <typename To, typename From> [[vk::ext_instruction(109)]] To __builtin_spv_ConvertFtoU(From value);
template <typename To, typename From> [[vk::ext_instruction(110)]] To __builtin_spv_ConvertFtoS(From value);
template <typename To, typename From> [[vk::ext_instruction(111)]] To __builtin_spv_ConvertSToF(From value);
template <typename To, typename From> [[vk::ext_instruction(112)]] To __builtin_spv_ConvertUToF(From value);
template <typename To, typename From> [[vk::ext_instruction(113)]] To __builtin_spv_UConvert(From value);
template <typename To, typename From> [[vk::ext_instruction(114)]] To __builtin_spv_SConvert(From value);
template <typename To, typename From> [[vk::ext_instruction(115)]] To __builtin_spv_FConvert(From value);
template <typename To, typename From> [[vk::ext_instruction(124)]] To __builtin_spv_Bitcast(From value);

namespace vk {
namespace util {
template <typename T> struct __Component {
    static const bool is_float = T(0.5) != T(0);
    static const bool is_signed = T(-1) < T(0);
};

template <typename Component> struct ArithmeticSelector {
    typedef __Component<Component> Kind;
    static const int add = Kind::is_float ? 129 : 128;
    static const int divide = Kind::is_float ? 136 : Kind::is_signed ? 135 : 134;

    template <typename T> [[vk::ext_instruction(Kind::is_float ? 127 : 126)]] static T Negate(T value);
    template <typename T> [[vk::ext_instruction(add)]] static T Add(T left, T right);
    template <typename T> [[vk::ext_instruction(add + 2)]] static T Sub(T left, T right);
    template <typename T> [[vk::ext_instruction(add + 4)]] static T Mul(T left, T right);
    template <typename T> [[vk::ext_instruction(divide)]] static T Div(T left, T right);
};

// As in DXC, an integer is widened as the sign of the target type says.
template <typename Source, typename Target> struct ConversionSelector {
    typedef __Component<Source> From;
    typedef __Component<Target> To;
    static const bool resizes = sizeof(Source) != sizeof(Target);
    static const int from_float = !To::is_float ? (To::is_signed ? 110 : 109) : resizes ? 115 : 83;
    static const int from_integer = To::is_float ? (From::is_signed ? 111 : 112)
        : resizes ? (To::is_signed ? 114 : 113)
        : From::is_signed != To::is_signed ? 124 : 83;

    template <typename Result, typename Operand> [[vk::ext_instruction(From::is_float ? from_float : from_integer)]]
    static Result Convert(Operand value);
};
}
}
