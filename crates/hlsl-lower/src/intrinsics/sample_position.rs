//! `GetSamplePosition`, for Direct3D's standard patterns, since Vulkan has no such query in shaders.

use hlslc_ir::{Builder, Type, Value, spirv::Op as S};

use super::ops::{Ops, Values};

/// In sixteenths of a pixel. The pattern of `n` samples starts at entry `n`; other counts get entry 0.
#[rustfmt::skip]
const PATTERNS: [[i8; 2]; 32] = [
    [0, 0],
    [0, 0],
    [4, 4], [-4, -4],
    [-2, -6], [6, -2], [-6, 2], [2, 6],
    [1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7],
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

pub(super) fn lower(b: &mut Builder, image: Value, sample: Value) -> Value {
    let count = b.emit(S::ImageQuerySamples, Type::U32, &[image]);
    let sample = b.bitcast(Type::U32, sample);
    let entry = b.same(S::IAdd, &[count, sample]);
    let (zero, end) = (b.const_u32(0), b.const_u32(PATTERNS.len() as u32));
    let checks = [b.test(S::ULessThan, &[sample, count]), b.test(S::ULessThan, &[entry, end])];
    let is_known = b.same(S::LogicalAnd, &checks);
    let entry = b.select(is_known, entry, zero);
    let table = table(b);
    let position = b.access_chain(table, &[entry]);
    b.load(position)
}

/// A variable that holds [`PATTERNS`].
fn table(b: &mut Builder) -> Value {
    let position = |b: &mut Builder, position: &[i8; 2]| {
        let coordinates = position.map(|sixteenths| b.const_f32(f32::from(sixteenths) / 16.0));
        b.join(&coordinates)
    };
    let positions: Values = PATTERNS.iter().map(|entry| position(b, entry)).collect();
    let element = b.ty(positions[0]);
    let ty = b.array_type(element, positions.len() as u32);
    let (variable, contents) = (b.variable(ty), b.const_composite(ty, &positions));
    b.store(variable, contents);
    variable
}
