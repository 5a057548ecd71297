//! Vectors and matrices as wholes.
//!
//! An HLSL row is a SPIR-V column, so products have their operands swapped. Matrices with one row or
//! column are vectors here, and integer matrices are arrays, which SPIR-V cannot multiply.

use hlsl_sema::intrinsics::Intrinsic as I;
use hlsl_sema::types::Type as HlslType;
use hlslc_ir::{Builder, GlslOp as G, Type, TypeKind, Value, spirv::Op as S};

use super::ops::{Ops, Values, by_kind};

/// `first` is the type of the first argument.
pub(super) fn lower(b: &mut Builder, intrinsic: I, ty: Type, first: &HlslType, args: &[Value]) -> Value {
    match (intrinsic, args) {
        (I::Cross, _) => b.emit(G::Cross, ty, args),
        (I::Distance, _) => b.emit(G::Distance, ty, args),
        (I::Faceforward, _) => b.emit(G::FaceForward, ty, args),
        (I::Length, _) => b.emit(G::Length, ty, args),
        (I::Normalize, _) => b.emit(G::Normalize, ty, args),
        (I::Reflect, _) => b.emit(G::Reflect, ty, args),
        (I::Refract, _) => b.emit(G::Refract, ty, args),
        (I::Determinant, _) if b.is_matrix(args[0]) => b.emit(G::Determinant, ty, args),
        (I::Determinant, &[only]) => only,
        (I::Transpose, &[matrix]) => transpose(b, matrix),
        (I::Dot | I::MulVectors, &[x, y]) => dot(b, x, y),
        (I::MulScalars | I::MulByScalar, &[x, factor]) | (I::MulScalarBy, &[factor, x]) => scale(b, x, factor),
        (I::MulVectorMatrix, &[row, matrix]) => row_times(b, row, matrix),
        (I::MulMatrixVector | I::MulMatrices, &[left, right]) => product(b, first, ty, left, right),
        (I::Dst, &[x, y]) => distance_vector(b, x, y),
        (I::Lit, &[n_dot_l, n_dot_h, power]) => lighting(b, n_dot_l, n_dot_h, power),
        _ => unreachable!("{intrinsic:?} is not linear algebra"),
    }
}

fn is_float_matrix(b: &Builder, x: Value) -> bool {
    matches!(b.kind(b.ty(x)), TypeKind::Matrix { .. })
}

fn is_float_vector(b: &Builder, x: Value) -> bool {
    b.lanes(b.ty(x)).1 > 1 && by_kind(b, x, [true, false, false])
}

fn multiply(b: &mut Builder, x: Value, y: Value) -> Value {
    b.same(by_kind(b, x, [S::FMul, S::IMul, S::IMul]), &[x, y])
}

pub(super) fn transpose(b: &mut Builder, matrix: Value) -> Value {
    let TypeKind::Matrix { column, count } = *b.kind(b.ty(matrix)) else { return transpose_parts(b, matrix) };
    let (element, length) = b.lanes(column);
    let column = b.vector_type(element, count);
    let ty = b.matrix_type(column, length);
    b.emit(S::Transpose, ty, &[matrix])
}

fn transpose_parts(b: &mut Builder, matrix: Value) -> Value {
    if !b.is_matrix(matrix) {
        return matrix;
    }
    let rows = b.parts(matrix);
    let column = |b: &mut Builder, index| {
        let elements: Values = rows.iter().map(|&row| b.extract(row, index)).collect();
        b.join(&elements)
    };
    let columns: Values = (0..b.lanes(b.ty(rows[0])).1).map(|index| column(b, index)).collect();
    b.join(&columns)
}

fn dot(b: &mut Builder, x: Value, y: Value) -> Value {
    if is_float_vector(b, x) {
        return b.emit(S::Dot, b.element_of(x), &[x, y]);
    }
    let products = multiply(b, x, y);
    let terms = b.parts(products);
    b.reduce(S::IAdd, &terms)
}

fn scale(b: &mut Builder, x: Value, factor: Value) -> Value {
    if is_float_matrix(b, x) {
        b.same(S::MatrixTimesScalar, &[x, factor])
    } else if b.is_matrix(x) {
        b.map_parts(x, |b, row| scale(b, row, factor))
    } else if is_float_vector(b, x) {
        b.same(S::VectorTimesScalar, &[x, factor])
    } else {
        let factors = b.splat(factor, b.lanes(b.ty(x)).1);
        multiply(b, x, factors)
    }
}

/// A row vector times a matrix with as many rows as the vector has lanes.
fn row_times(b: &mut Builder, row: Value, matrix: Value) -> Value {
    if is_float_matrix(b, matrix) {
        b.emit(S::MatrixTimesVector, b.part_type(b.ty(matrix), 0), &[matrix, row])
    } else if b.is_matrix(matrix) {
        let (factors, rows) = (b.parts(row), b.parts(matrix));
        let terms: Values = rows.into_iter().zip(factors).map(|(row, factor)| scale(b, row, factor)).collect();
        b.reduce(S::IAdd, &terms)
    } else if b.lanes(b.ty(row)).1 == 1 {
        scale(b, matrix, row)
    } else {
        dot(b, row, matrix)
    }
}

/// A matrix of type `left_type` times a matrix or a column vector.
fn product(b: &mut Builder, left_type: &HlslType, ty: Type, left: Value, right: Value) -> Value {
    if is_float_matrix(b, left) {
        let op = if b.is_matrix(right) { S::MatrixTimesMatrix } else { S::VectorTimesMatrix };
        b.emit(op, ty, &[right, left])
    } else if matches!(left_type, HlslType::Matrix(_, 1, _)) {
        row_times(b, left, right)
    } else {
        b.map_parts(left, |b, row| row_times(b, row, right))
    }
}

fn distance_vector(b: &mut Builder, x: Value, y: Value) -> Value {
    let element = b.element_of(x);
    let one = if is_float_vector(b, x) { b.const_float(element, 1.0) } else { b.constant(element, 1) };
    let (x_y, y_y) = (b.extract(x, 1), b.extract(y, 1));
    let parts = [one, multiply(b, x_y, y_y), b.extract(x, 2), b.extract(y, 3)];
    b.join(&parts)
}

fn lighting(b: &mut Builder, n_dot_l: Value, n_dot_h: Value, power: Value) -> Value {
    let ty = b.ty(power);
    let (zero, one) = (b.zero(ty), b.const_float(ty, 1.0));
    let diffuse = b.same(G::FMax, &[zero, n_dot_l]);
    let least = b.same(G::FMin, &[n_dot_l, n_dot_h]);
    let is_unlit = b.test(S::FOrdLessThan, &[least, zero]);
    let highlight = b.same(G::Pow, &[n_dot_h, power]);
    let specular = b.select(is_unlit, zero, highlight);
    b.join(&[one, diffuse, specular, one])
}
