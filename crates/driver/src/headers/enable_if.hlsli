#pragma once
#if __HLSL_VERSION >= 2021

namespace hlsl {
// Has a `type` only if the condition holds.
template <bool Condition, typename Result> struct enable_if { typedef Result type; };
template <typename Result> struct enable_if<false, Result> {};
}

#endif
