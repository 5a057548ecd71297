//! Component-wise work on bits. Vulkan counts, finds and reverses them only in 32-bit words.

use hlsl_sema::intrinsics::Intrinsic as I;
use hlslc_ir::{Builder, GlslOp as G, Type, Value, spirv::Op as S};
use smallvec::SmallVec;

use super::ops::{Ops, Values, by_kind};

/// `element` is the element type of the result.
pub(super) fn lower(b: &mut Builder, intrinsic: I, element: Type, args: &[Value]) -> Values {
    let x = args[0];
    SmallVec::from([match intrinsic {
        I::Asfloat | I::Asint | I::Asuint | I::Asfloat16 | I::Asint16 | I::Asuint16 => b.bitcast(element, x),
        I::Asdouble => join_words(b, element, x, args[1]),
        I::SplitDouble => return Values::from(&split_words(b, x)),
        I::Countbits => {
            let counts: Values = words(b, x).iter().map(|&word| b.shaped(S::BitCount, Type::U32, &[word])).collect();
            let count = b.reduce(S::IAdd, &counts);
            b.resize(element, count)
        }
        I::Firstbithigh | I::Firstbitlow => {
            let position =
                if intrinsic == I::Firstbithigh { first_bit_high(b, x) } else { find_bit(b, G::FindILsb, G::UMin, x) };
            b.resize(element, position)
        }
        I::Reversebits => reverse(b, x),
        I::F16ToF32 => b.map_parts(x, |b, word| {
            let ty = b.vector_type(Type::F32, 2);
            let pair = b.emit(G::UnpackHalf2x16, ty, &[word]);
            b.extract(pair, 0)
        }),
        I::F32ToF16 => b.map_parts(x, |b, number| {
            let pair = [number, b.zero(Type::F32)];
            let pair = b.join(&pair);
            b.emit(G::PackHalf2x16, Type::U32, &[pair])
        }),
        _ => unreachable!("{intrinsic:?} does not work on bits"),
    }])
}

/// 64-bit values from their low and high words.
pub(super) fn join_words(b: &mut Builder, element: Type, low: Value, high: Value) -> Value {
    let pairs = b.parts(low).into_iter().zip(b.parts(high));
    let lanes: Values = pairs
        .map(|(low, high)| {
            let pair = b.join(&[low, high]);
            b.emit(S::Bitcast, element, &[pair])
        })
        .collect();
    b.join(&lanes)
}

/// The low and high words of 64-bit values.
pub(super) fn split_words(b: &mut Builder, x: Value) -> [Value; 2] {
    let ty = b.vector_type(Type::U32, 2);
    let pairs: Values = b.parts(x).into_iter().map(|lane| b.emit(S::Bitcast, ty, &[lane])).collect();
    [0, 1].map(|half| {
        let words: Values = pairs.iter().map(|&pair| b.extract(pair, half)).collect();
        b.join(&words)
    })
}

/// Integers as one 32-bit word, or as a low and a high one.
fn words(b: &mut Builder, x: Value) -> Values {
    match b.bit_width(b.element_of(x)) {
        64 => Values::from(&split_words(b, x)),
        32 => SmallVec::from([x]),
        _ => SmallVec::from([b.resize(Type::U32, x)]),
    }
}

/// Searches each word and keeps the `better` position. "Not found" is all ones, which survives the
/// high word's offset and is the greatest unsigned and the least signed position.
fn find_bit(b: &mut Builder, search: G, better: G, x: Value) -> Value {
    let found: Values = words(b, x).iter().map(|&word| b.shaped(search, Type::U32, &[word])).collect();
    let [low, high] = found[..] else { return found[0] };
    let high = b.with_bits(S::BitwiseOr, high, 32);
    b.same(better, &[low, high])
}

fn first_bit_high(b: &mut Builder, x: Value) -> Value {
    let is_signed = by_kind(b, x, [false, true, false]);
    let magnitude = match b.bit_width(b.element_of(x)) {
        _ if !is_signed => x,
        64 => {
            let sign = b.with_bits(S::ShiftRightArithmetic, x, 63);
            b.same(S::BitwiseXor, &[x, sign])
        }
        _ => {
            let word = b.resize(Type::I32, x);
            return b.shaped(G::FindSMsb, Type::U32, &[word]);
        }
    };
    find_bit(b, G::FindUMsb, G::SMax, magnitude)
}

fn reverse(b: &mut Builder, x: Value) -> Value {
    let element = b.element_of(x);
    let reversed: Values = words(b, x).iter().map(|&word| b.same(S::BitReverse, &[word])).collect();
    match b.bit_width(element) {
        64 => join_words(b, element, reversed[1], reversed[0]),
        32 => reversed[0],
        _ => {
            let word = b.with_bits(S::ShiftRightLogical, reversed[0], 16);
            b.resize(element, word)
        }
    }
}
