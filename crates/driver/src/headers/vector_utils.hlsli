#pragma once
#include <enable_if>
#if __HLSL_VERSION >= 2021

namespace hlsl {
// `Count` components from `First` on, which must all exist.
template <int First, int Count, typename Element, int Size>
typename enable_if<(First + Count <= Size), vector<Element, Count> >::type slice(vector<Element, Size> whole) {
    vector<Element, Count> part;
    [unroll] for (int index = 0; index != Count; index++) {
        part[index] = whole[First + index];
    }
    return part;
}

// The first `Count` components.
template <int Count, typename Element, int Size> vector<Element, Count> slice(vector<Element, Size> whole) {
    return slice<0, Count>(whole);
}
}

#endif
