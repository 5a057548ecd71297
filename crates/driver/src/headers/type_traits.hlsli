#pragma once
#if __HLSL_VERSION >= 2021

namespace hlsl {
template <bool Answer> struct __answer { static const bool value = Answer; };

template <typename A, typename B> struct is_same : __answer<false> {};
template <typename A> struct is_same<A, A> : __answer<true> {};

template <typename T, typename A, typename B>
struct __is_either : __answer<is_same<T, A>::value || is_same<T, B>::value> {};

#if __HLSL_ENABLE_16_BIT
template <typename T> struct __is_short : __is_either<T, int16_t, uint16_t> {};
#else
template <typename T> struct __is_short : __answer<false> {};
#endif

// Integer and floating-point scalars, but not `bool` or the minimum-precision types.
template <typename T>
struct is_arithmetic : __answer<__is_short<T>::value || __is_either<T, int, uint>::value
    || __is_either<T, int64_t, uint64_t>::value || __is_either<T, half, float>::value || is_same<T, double>::value> {};

// Anything but an unsigned scalar, as in DXC.
template <typename T> struct is_signed : __answer<!__is_either<T, uint, uint64_t>::value> {};
#if __HLSL_ENABLE_16_BIT
template <> struct is_signed<uint16_t> : __answer<false> {};
#endif

// The element type of a vector; any other type as it is.
template <typename T> struct strip_vector_type { typedef T type; };
template <typename Element, int Size> struct strip_vector_type<vector<Element, Size> > { typedef Element type; };

template <typename T> struct is_vector : __answer<!is_same<T, typename strip_vector_type<T>::type>::value> {};

// An arithmetic scalar, or a vector of them.
template <typename T> struct is_arithmetic_vector : is_arithmetic<typename strip_vector_type<T>::type> {};
}

#endif
