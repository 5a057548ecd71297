//! Small values packed into words. Shifts do the work, so that no device needs 8-bit integers.

use hlsl_sema::intrinsics::Intrinsic as I;
use hlslc_ir::spirv::{Op as S, PackedVectorFormat};
use hlslc_ir::{Builder, GlslOp as G, Type, Value};

use super::ops::{Ops, Values};

/// Direct3D's factor, a little over 255 so that truncation does not lose a step.
const COLOR_SCALE: f32 = 255.002;

pub(super) fn lower(b: &mut Builder, intrinsic: I, ty: Type, args: &[Value]) -> Value {
    let (x, element) = (args[0], b.lanes(ty).0);
    match intrinsic {
        I::AddUint64 => add_pairs(b, x, args[1]),
        I::D3dColorToUbyte4 => {
            let factors = [b.swizzle(x, &[2, 1, 0, 3]), b.const_f32(COLOR_SCALE)];
            let scaled = b.same(S::VectorTimesScalar, &factors);
            b.emit(S::ConvertFToS, ty, &[scaled])
        }
        I::Dot2add => {
            let mut products = b.same(S::FMul, &args[..2]);
            if b.element_of(products) != Type::F32 {
                products = b.shaped(S::FConvert, Type::F32, &[products]);
            }
            let mut terms = b.parts(products);
            terms.push(args[2]);
            b.reduce(S::FAdd, &terms)
        }
        I::Dot4AddSigned | I::Dot4AddUnsigned => {
            let op = if intrinsic == I::Dot4AddSigned { S::SDot } else { S::UDot };
            let format = Value::literal(PackedVectorFormat::PackedVectorFormat4x8Bit as u32);
            let dot = b.emit(op, ty, &[x, args[1], format]);
            b.same(S::IAdd, &[dot, args[2]])
        }
        I::Msad4 => masked_differences(b, x, args[1], args[2]),
        I::PackS8 | I::PackU8 => pack(b, x),
        I::PackClampS8 => pack_clamped(b, x, i8::MIN.into(), i8::MAX.into()),
        I::PackClampU8 => pack_clamped(b, x, 0, u8::MAX.into()),
        I::UnpackS8s16 | I::UnpackS8s32 => unpack(b, element, S::ShiftRightArithmetic, x),
        I::UnpackU8u16 | I::UnpackU8u32 => unpack(b, element, S::ShiftRightLogical, x),
        _ => unreachable!("{intrinsic:?} does not work on packed values"),
    }
}

fn add_pairs(b: &mut Builder, x: Value, y: Value) -> Value {
    let sum = b.same(S::IAdd, &[x, y]);
    let (mut words, addends) = (b.parts(sum), b.parts(x));
    let (zero, one) = (b.const_u32(0), b.const_u32(1));
    for high in (1..words.len()).step_by(2) {
        let has_wrapped = b.test(S::ULessThan, &[words[high - 1], addends[high - 1]]);
        let carry = b.select(has_wrapped, one, zero);
        words[high] = b.same(S::IAdd, &[words[high], carry]);
    }
    b.join(&words)
}

fn pack(b: &mut Builder, x: Value) -> Value {
    let words = b.resize(Type::U32, x);
    let (bytes, width) = (b.parts(words), b.const_u32(8));
    (1..4).fold(bytes[0], |word, index| {
        let offset = b.const_u32(8 * index);
        b.same(S::BitFieldInsert, &[word, bytes[index as usize], offset, width])
    })
}

fn pack_clamped(b: &mut Builder, x: Value, low: i64, high: i64) -> Value {
    let ty = b.ty(x);
    let [low, high] = [low, high].map(|limit| b.constant(ty, limit.cast_unsigned()));
    let clamped = b.same(G::SClamp, &[x, low, high]);
    pack(b, clamped)
}

/// Moves each byte to the top of a lane of its own, and `shift`s it back down.
fn unpack(b: &mut Builder, element: Type, shift: S, word: Value) -> Value {
    let distances = [24, 16, 8, 0].map(|distance| b.const_u32(distance));
    let operands = [b.splat(word, 4), b.join(&distances)];
    let raised = b.same(S::ShiftLeftLogical, &operands);
    let bytes = b.with_bits(shift, raised, 24);
    b.resize(element, bytes)
}

/// Lane `i` gains the differences between the non-zero bytes of `reference` and the bytes of `source` from `i` on.
fn masked_differences(b: &mut Builder, reference: Value, source: Value, sums: Value) -> Value {
    let words = b.parts(source);
    let [wanted, low, high] = [reference, words[0], words[1]].map(|x| unpack(b, Type::U32, S::ShiftRightLogical, x));
    let ty = b.ty(sums);
    let zero = b.zero(ty);
    let mut terms: Values = Values::from(&[sums]);
    for byte in 0..4 {
        let wanted = b.swizzle(wanted, &[byte; 4]);
        let window = b.shuffle(low, high, &[byte, byte + 1, byte + 2, byte + 3]);
        let difference = b.same(S::ISub, &[wanted, window]);
        let distance = b.same(G::SAbs, &[difference]);
        let is_masked = b.test(S::IEqual, &[wanted, zero]);
        terms.push(b.select(is_masked, zero, distance));
    }
    b.reduce(S::IAdd, &terms)
}
