//! The table: one row for each overload of each intrinsic function and object method.
//!
//! A row reads `Variant: name<Class>(required; optional) -> result;`. The name is left out where it
//! equals the variant, and the class where no parameter uses the element slot. Rows with one name
//! are tried in order. [`super::descriptor`] defines the vocabulary.

use super::Family;
use super::descriptor::vocabulary::*;
use super::descriptor::{Class, Descriptor, Owner, Row};

/// Expands to its first argument if there is one, and otherwise to the default after it.
macro_rules! first {
    ($value:expr $(, $default:expr)?) => {
        $value
    };
}

macro_rules! table {
    ($($section:literal, $owner:ident, $family:ident {$(
        #[doc = $summary:literal]
        $variant:ident $(: $name:ident)? $(<$class:ident>)?
        ($($required:ident: $required_type:expr),* $(; $($optional:ident: $optional_type:expr),*)?)
        $(-> $result:expr)?;
    )*})*) => {
        /// One overload of an intrinsic function or object method.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic {
            $($(#[doc = $summary] $variant,)*)*
        }

        impl Intrinsic {
            /// Every intrinsic, in the order of the reference page.
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            /// The name in HLSL, without a namespace.
            pub const fn name(self) -> &'static str {
                match self {
                    $($(Self::$variant => first!($(stringify!($name),)? stringify!($variant)),)*)*
                }
            }

            /// One sentence, in Markdown, on what it does.
            pub fn summary(self) -> &'static str {
                let text = match self {
                    $($(Self::$variant => $summary,)*)*
                };
                text.trim_start()
            }

            /// The heading under which the reference page lists it.
            pub fn section(self) -> &'static str {
                match self {
                    $($(Self::$variant)|* => $section,)*
                }
            }

            /// The group of related intrinsics that it belongs to.
            pub fn family(self) -> Family {
                match self {
                    $($(Self::$variant)|* => Family::$family,)*
                }
            }

            /// The parameters' names, each followed by a space.
            pub(super) fn parameter_names(self) -> &'static str {
                match self {
                    $($(Self::$variant => concat!(
                        $(stringify!($required), " ",)* $($(stringify!($optional), " ",)*)?
                    ),)*)*
                }
            }
        }

        /// Indexed by [`Intrinsic`]. It holds no pointers, so loading it needs no relocations.
        pub(super) static ROWS: [Row; Intrinsic::ALL.len()] = [$($(Row::new(
            Owner::$owner,
            first!($(Class::$class,)? Class::Any),
            &[$($required_type),*],
            &[$($($optional_type),*)?],
            first!($($result,)? Descriptor::VOID),
        ),)*)*];
    };
}

table! {
    "In place of the standard overloads under glslang's conventions", Glslang, Wave {
        /// Whether the whole of `x` is the same in all active lanes.
        WaveAllEqualWhole: WaveActiveAllEqual<Any>(x: VECTOR) -> BOOL;
    }

    "Component-wise maths", Global, Maths {
        /// The arc cosine.
        Acos: acos<Real>(x: T) -> T;
        /// The arc sine.
        Asin: asin<Real>(x: T) -> T;
        /// The arc tangent.
        Atan: atan<Real>(x: T) -> T;
        /// Rounds up.
        Ceil: ceil<Real>(x: T) -> T;
        /// The cosine.
        Cos: cos<Real>(x: T) -> T;
        /// The hyperbolic cosine.
        Cosh: cosh<Real>(x: T) -> T;
        /// Converts radians to degrees.
        Degrees: degrees<Real>(x: T) -> T;
        /// e to the power `x`.
        Exp: exp<Real>(x: T) -> T;
        /// 2 to the power `x`.
        Exp2: exp2<Real>(x: T) -> T;
        /// Rounds down.
        Floor: floor<Real>(x: T) -> T;
        /// `x - floor(x)`.
        Frac: frac<Real>(x: T) -> T;
        /// The natural logarithm.
        Log: log<Real>(x: T) -> T;
        /// The base-10 logarithm.
        Log10: log10<Real>(x: T) -> T;
        /// The base-2 logarithm.
        Log2: log2<Real>(x: T) -> T;
        /// Converts degrees to radians.
        Radians: radians<Real>(x: T) -> T;
        /// Rounds to the nearest integer, ties to even.
        Round: round<Real>(x: T) -> T;
        /// `1 / sqrt(x)`.
        Rsqrt: rsqrt<Real>(x: T) -> T;
        /// The sine.
        Sin: sin<Real>(x: T) -> T;
        /// The hyperbolic sine.
        Sinh: sinh<Real>(x: T) -> T;
        /// The square root.
        Sqrt: sqrt<Real>(x: T) -> T;
        /// The tangent.
        Tan: tan<Real>(x: T) -> T;
        /// The hyperbolic tangent.
        Tanh: tanh<Real>(x: T) -> T;
        /// Rounds towards zero.
        Trunc: trunc<Real>(x: T) -> T;
        /// The absolute value.
        Abs: abs<Number>(x: T) -> T;
        /// The angle of the point (`x`, `y`).
        Atan2: atan2<Real>(y: T, x: T) -> T;
        /// Limits `x` to a range.
        Clamp: clamp<Number>(x: T, low: T, high: T) -> T;
        /// `a * b + c`, rounded once.
        Fma: fma<Double>(a: T, b: T, c: T) -> T;
        /// The remainder of `x / y`, with the sign of `x`.
        Fmod: fmod<Real>(x: T, y: T) -> T;
        /// Splits into a mantissa and a power of two.
        Frexp: frexp<Single>(x: T, exponent: T.out()) -> T;
        /// Whether `x` is neither infinite nor NaN.
        Isfinite: isfinite<Real>(x: T) -> BOOL.shaped();
        /// Whether `x` is infinite.
        Isinf: isinf<Real>(x: T) -> BOOL.shaped();
        /// Whether `x` is NaN.
        Isnan: isnan<Real>(x: T) -> BOOL.shaped();
        /// Whether `x` is finite and neither zero nor subnormal.
        Isnormal: isnormal<Real>(x: T) -> BOOL.shaped();
        /// `x * exp2(exponent)`.
        Ldexp: ldexp<Real>(x: T, exponent: T) -> T;
        /// `a + t * (b - a)`.
        Lerp: lerp<Real>(a: T, b: T, t: T) -> T;
        /// `a * b + c`.
        Mad: mad<Number>(a: T, b: T, c: T) -> T;
        /// The greater operand, ignoring a NaN.
        Max: max<Number>(a: T, b: T) -> T;
        /// The lesser operand, ignoring a NaN.
        Min: min<Number>(a: T, b: T) -> T;
        /// Splits into a fraction and a whole number.
        Modf: modf<Real>(x: T, whole: T.out()) -> T;
        /// `x` to the power `y`.
        Pow: pow<Real>(x: T, y: T) -> T;
        /// `1 / x`.
        Rcp: rcp<Floating>(x: T) -> T;
        /// Limits `x` to the range 0 to 1.
        Saturate: saturate<Floating>(x: T) -> T;
        /// -1, 0 or 1.
        Sign: sign<Number>(x: T) -> INT.shaped();
        /// The sine and the cosine.
        Sincos: sincos<Real>(x: T, sine: T.out(), cosine: T.out());
        /// Hermite interpolation from 0 at `low` to 1 at `high`.
        Smoothstep: smoothstep<Real>(low: T, high: T, x: T) -> T;
        /// 0 where `x < edge`, and 1 elsewhere.
        Step: step<Real>(edge: T, x: T) -> T;
    }

    "Logic", Global, Logic {
        /// Whether every component is non-zero.
        All: all<Any>(x: T) -> BOOL;
        /// Whether some component is non-zero.
        Any: any<Any>(x: T) -> BOOL;
        /// Component-wise `&&`, evaluating both operands.
        And: and(a: BOOL.shaped(), b: BOOL.shaped()) -> BOOL.shaped();
        /// Component-wise logical or, evaluating both operands.
        Or: or(a: BOOL.shaped(), b: BOOL.shaped()) -> BOOL.shaped();
        /// Component-wise `?:`, evaluating both operands.
        Select: select<Any>(condition: BOOL.shaped(), a: T, b: T) -> T;
        /// Chooses one of two objects.
        SelectObject: select(condition: BOOL, a: OBJECT, b: OBJECT) -> OBJECT;
    }

    "Vectors and matrices", Global, Linear {
        /// The cross product.
        Cross: cross<Real>(a: T.of(3), b: T.of(3)) -> T.of(3);
        /// The determinant.
        Determinant: determinant<Real>(m: T.matrix(N, N)) -> SCALAR;
        /// The distance between two points.
        Distance: distance<Real>(a: VECTOR, b: VECTOR) -> SCALAR;
        /// The dot product.
        Dot: dot<Number>(a: VECTOR, b: VECTOR) -> SCALAR;
        /// The distance vector `(1, a.y * b.y, a.z, b.w)`.
        Dst: dst<Number>(a: T.of(4), b: T.of(4)) -> T.of(4);
        /// `n` if `normal` faces against `incident`, else `-n`.
        Faceforward: faceforward<Real>(n: VECTOR, incident: VECTOR, normal: VECTOR) -> VECTOR;
        /// The length of a vector.
        Length: length<Real>(x: VECTOR) -> SCALAR;
        /// Ambient, diffuse and specular lighting coefficients.
        Lit: lit<Real>(n_dot_l: SCALAR, n_dot_h: SCALAR, power: SCALAR) -> T.of(4);
        /// The product of two scalars.
        MulScalars: mul<Number>(a: SCALAR.exactly(), b: SCALAR.exactly()) -> SCALAR;
        /// Scales a vector or matrix.
        MulScalarBy: mul<Number>(a: SCALAR.exactly(), b: T) -> T;
        /// Scales a vector or matrix.
        MulByScalar: mul<Number>(a: T, b: SCALAR.exactly()) -> T;
        /// The dot product.
        MulVectors: mul<Number>(a: VECTOR, b: VECTOR) -> SCALAR;
        /// A row vector times a matrix.
        MulVectorMatrix: mul<Number>(a: VECTOR, b: T.matrix(N, C)) -> T.vector(C);
        /// A matrix times a column vector.
        MulMatrixVector: mul<Number>(a: T.matrix(R, N), b: VECTOR) -> T.vector(R);
        /// The matrix product.
        MulMatrices: mul<Number>(a: T.matrix(R, N), b: T.matrix(N, C)) -> T.matrix(R, C);
        /// `x / length(x)`.
        Normalize: normalize<Real>(x: VECTOR) -> VECTOR;
        /// The direction of a reflected ray.
        Reflect: reflect<Real>(incident: VECTOR, normal: VECTOR) -> VECTOR;
        /// The direction of a refracted ray.
        Refract: refract<Real>(incident: VECTOR, normal: VECTOR, ratio: SCALAR) -> VECTOR;
        /// Swaps rows and columns.
        Transpose: transpose<Any>(m: T.matrix(R, C)) -> T.matrix(C, R);
    }

    "Bits", Global, Bits {
        /// Joins two words into a double.
        Asdouble: asdouble(low: UINT.shaped(), high: UINT.shaped()) -> DOUBLE.shaped();
        /// The same bits as a float.
        Asfloat: asfloat<Bits32>(x: T) -> FLOAT.shaped();
        /// The same bits as an int.
        Asint: asint<Bits32>(x: T) -> INT.shaped();
        /// The same bits as a uint.
        Asuint: asuint<Bits32>(x: T) -> UINT.shaped();
        /// Splits a double into two words.
        SplitDouble: asuint(x: DOUBLE.shaped(), low: UINT.shaped().out(), high: UINT.shaped().out());
        /// The same bits as a 16-bit float.
        Asfloat16: asfloat16<Bits16>(x: T) -> HALF.shaped();
        /// The same bits as a 16-bit int.
        Asint16: asint16<Bits16>(x: T) -> INT16.shaped();
        /// The same bits as a 16-bit uint.
        Asuint16: asuint16<Bits16>(x: T) -> UINT16.shaped();
        /// The number of set bits.
        Countbits: countbits<Integer>(x: T) -> UINT.shaped();
        /// Reads the low 16 bits as a half.
        F16ToF32: f16tof32(x: UINT.shaped()) -> FLOAT.shaped();
        /// The bits of `x` as a half.
        F32ToF16: f32tof16(x: FLOAT.shaped()) -> UINT.shaped();
        /// The position of the highest bit that differs from the sign, or -1.
        Firstbithigh: firstbithigh<Integer>(x: T) -> UINT.shaped();
        /// The position of the lowest set bit, or -1.
        Firstbitlow: firstbitlow<Integer>(x: T) -> UINT.shaped();
        /// Reverses the order of the bits.
        Reversebits: reversebits<Integer>(x: T) -> T;
    }

    "Packed values", Global, Packed {
        /// Adds 64-bit integers held as pairs of low and high words.
        AddUint64(a: UINT.vector(N), b: UINT.vector(N)) -> UINT.vector(N);
        /// Scales `color.zyxw` to the range 0 to 255.
        D3dColorToUbyte4: D3DCOLORtoUBYTE4(color: FLOAT.of(4)) -> INT.of(4);
        /// Adds a dot product of halves to `sum`.
        Dot2add: dot2add(a: HALF.of(2), b: HALF.of(2), sum: FLOAT) -> FLOAT;
        /// Adds a dot product of signed bytes to `sum`.
        Dot4AddSigned: dot4add_i8packed(a: UINT, b: UINT, sum: INT) -> INT;
        /// Adds a dot product of unsigned bytes to `sum`.
        Dot4AddUnsigned: dot4add_u8packed(a: UINT, b: UINT, sum: UINT) -> UINT;
        /// Adds masked sums of absolute byte differences at four alignments.
        Msad4: msad4(reference: UINT, source: UINT.of(2), sums: UINT.of(4)) -> UINT.of(4);
        /// Packs the low byte of each component.
        PackS8: pack_s8<Integer>(x: T.of(4)) -> PACKED_INT;
        /// Packs the low byte of each component.
        PackU8: pack_u8<Integer>(x: T.of(4)) -> PACKED_UINT;
        /// Limits each component to -128 to 127 and packs it.
        PackClampS8: pack_clamp_s8<Signed>(x: T.of(4)) -> PACKED_INT;
        /// Limits each component to 0 to 255 and packs it.
        PackClampU8: pack_clamp_u8<Signed>(x: T.of(4)) -> PACKED_UINT;
        /// Widens four signed bytes.
        UnpackS8s16: unpack_s8s16(x: PACKED_INT) -> INT16.of(4);
        /// Widens four signed bytes.
        UnpackS8s32: unpack_s8s32(x: PACKED_INT) -> INT.of(4);
        /// Widens four unsigned bytes.
        UnpackU8u16: unpack_u8u16(x: PACKED_UINT) -> UINT16.of(4);
        /// Widens four unsigned bytes.
        UnpackU8u32: unpack_u8u32(x: PACKED_UINT) -> UINT.of(4);
    }

    "Pixels", Global, Pixel {
        /// Discards the pixel if some component is negative.
        Clip: clip(x: FLOAT.shaped());
        /// The derivative along the screen's x axis.
        Ddx: ddx<Real>(x: T) -> T;
        /// `ddx`, computed once for each quad.
        DdxCoarse: ddx_coarse<Real>(x: T) -> T;
        /// `ddx`, computed for each pixel.
        DdxFine: ddx_fine<Real>(x: T) -> T;
        /// The derivative along the screen's y axis.
        Ddy: ddy<Real>(x: T) -> T;
        /// `ddy`, computed once for each quad.
        DdyCoarse: ddy_coarse<Real>(x: T) -> T;
        /// `ddy`, computed for each pixel.
        DdyFine: ddy_fine<Real>(x: T) -> T;
        /// `abs(ddx(x)) + abs(ddy(x))`.
        Fwidth: fwidth<Real>(x: T) -> T;
        /// Interpolates an input at a sample.
        EvaluateAttributeAtSample<Number>(input: T, sample: UINT) -> T;
        /// Interpolates an input at the centroid.
        EvaluateAttributeCentroid<Number>(input: T) -> T;
        /// glslang's name for `EvaluateAttributeCentroid`.
        EvaluateAttributeAtCentroid<Number>(input: T) -> T;
        /// Interpolates an input at an offset in sixteenths of a pixel.
        EvaluateAttributeSnapped<Number>(input: T, offset: INT.of(2)) -> T;
        /// A `nointerpolation` input at one vertex of the triangle.
        GetAttributeAtVertex<Attribute>(input: T, vertex: UINT) -> T;
        /// Whether this pixel runs only to provide derivatives.
        IsHelperLane() -> BOOL;
    }

    "Barriers", Global, Barrier {
        /// Orders all accesses.
        AllMemoryBarrier();
        /// Orders all accesses and waits for the group.
        AllMemoryBarrierWithGroupSync();
        /// Orders buffer and texture accesses.
        DeviceMemoryBarrier();
        /// Orders buffer and texture accesses and waits for the group.
        DeviceMemoryBarrierWithGroupSync();
        /// Orders groupshared accesses.
        GroupMemoryBarrier();
        /// Orders groupshared accesses and waits for the group.
        GroupMemoryBarrierWithGroupSync();
        /// A barrier described by constant flags.
        Barrier(memory: UINT, semantics: UINT);
        /// A barrier on one resource.
        ResourceBarrier: Barrier(resource: OBJECT, semantics: UINT);
    }

    "Atomics", Global, Atomic {
        /// Adds atomically.
        InterlockedAdd<AtomicInteger>(target: TARGET, value: SAME; original: SAME.out());
        /// Atomic bitwise and.
        InterlockedAnd<AtomicInteger>(target: TARGET, value: SAME; original: SAME.out());
        /// Keeps the greater value atomically.
        InterlockedMax<AtomicInteger>(target: TARGET, value: SAME; original: SAME.out());
        /// Keeps the lesser value atomically.
        InterlockedMin<AtomicInteger>(target: TARGET, value: SAME; original: SAME.out());
        /// Atomic bitwise or.
        InterlockedOr<AtomicInteger>(target: TARGET, value: SAME; original: SAME.out());
        /// Atomic bitwise exclusive or.
        InterlockedXor<AtomicInteger>(target: TARGET, value: SAME; original: SAME.out());
        /// Replaces a value atomically.
        InterlockedExchange<Atomic>(target: TARGET, value: SAME, original: SAME.out());
        /// Replaces a value atomically if it equals `expected`.
        InterlockedCompareExchange<AtomicInteger>(target: TARGET, expected: SAME, value: SAME, original: SAME.out());
        /// Replaces a value atomically if it equals `expected`.
        InterlockedCompareStore<AtomicInteger>(target: TARGET, expected: SAME, value: SAME);
    }

    "Waves and quads", Global, Wave {
        /// Whether `condition` holds in the whole quad.
        QuadAll(condition: BOOL) -> BOOL;
        /// Whether `condition` holds somewhere in the quad.
        QuadAny(condition: BOOL) -> BOOL;
        /// `x` in the opposite lane of the quad.
        QuadReadAcrossDiagonal<Number>(x: T) -> T;
        /// `x` in the other lane of the quad's row.
        QuadReadAcrossX<Number>(x: T) -> T;
        /// `x` in the other lane of the quad's column.
        QuadReadAcrossY<Number>(x: T) -> T;
        /// `x` in a given lane of the quad.
        QuadReadLaneAt<Number>(x: T, lane: UINT) -> T;
        /// Whether each component is the same in all active lanes.
        WaveActiveAllEqual<Any>(x: T) -> BOOL.shaped();
        /// glslang's name for `WaveActiveAllEqual` on a `bool`.
        WaveActiveAllEqualBool(x: BOOL) -> BOOL;
        /// Whether `condition` holds in all active lanes.
        WaveActiveAllTrue(condition: BOOL) -> BOOL;
        /// Whether `condition` holds in some active lane.
        WaveActiveAnyTrue(condition: BOOL) -> BOOL;
        /// One bit for each lane where `condition` holds.
        WaveActiveBallot(condition: BOOL) -> UINT.of(4);
        /// The number of lanes where `condition` holds.
        WaveActiveCountBits(condition: BOOL) -> UINT;
        /// The bitwise and over the active lanes.
        WaveActiveBitAnd<Unsigned>(x: T) -> T;
        /// The bitwise or over the active lanes.
        WaveActiveBitOr<Unsigned>(x: T) -> T;
        /// The bitwise exclusive or over the active lanes.
        WaveActiveBitXor<Unsigned>(x: T) -> T;
        /// The maximum over the active lanes.
        WaveActiveMax<Number>(x: T) -> T;
        /// The minimum over the active lanes.
        WaveActiveMin<Number>(x: T) -> T;
        /// The product over the active lanes.
        WaveActiveProduct<Number>(x: T) -> T;
        /// The sum over the active lanes.
        WaveActiveSum<Number>(x: T) -> T;
        /// The number of lanes in a wave.
        WaveGetLaneCount() -> UINT;
        /// This lane's index in the wave.
        WaveGetLaneIndex() -> UINT;
        /// Whether this is the lowest active lane.
        WaveIsFirstLane() -> BOOL;
        /// One bit for each lane that has the same `x`.
        WaveMatch<Number>(x: T) -> UINT.of(4);
        /// The number of lower lanes in `mask` where `condition` holds.
        WaveMultiPrefixCountBits(condition: BOOL, mask: UINT.of(4)) -> UINT;
        /// The bitwise and over the lower lanes in `mask`.
        WaveMultiPrefixBitAnd<Integer>(x: T, mask: UINT.of(4)) -> T;
        /// The bitwise or over the lower lanes in `mask`.
        WaveMultiPrefixBitOr<Integer>(x: T, mask: UINT.of(4)) -> T;
        /// The bitwise exclusive or over the lower lanes in `mask`.
        WaveMultiPrefixBitXor<Integer>(x: T, mask: UINT.of(4)) -> T;
        /// The product over the lower lanes in `mask`.
        WaveMultiPrefixProduct<Number>(x: T, mask: UINT.of(4)) -> T;
        /// The sum over the lower lanes in `mask`.
        WaveMultiPrefixSum<Number>(x: T, mask: UINT.of(4)) -> T;
        /// The number of lower lanes where `condition` holds.
        WavePrefixCountBits(condition: BOOL) -> UINT;
        /// The product over the lower lanes.
        WavePrefixProduct<Number>(x: T) -> T;
        /// The sum over the lower lanes.
        WavePrefixSum<Number>(x: T) -> T;
        /// `x` in a given lane.
        WaveReadLaneAt<Any>(x: T, lane: UINT) -> T;
        /// `x` in the lowest active lane.
        WaveReadLaneFirst<Any>(x: T) -> T;
    }

    "Ray tracing", Global, Ray {
        /// Commits the hit and stops the search.
        AcceptHitAndEndSearch();
        /// Runs a callable shader.
        CallShader(index: UINT, data: STRUCT.in_out());
        /// The size of the dispatch.
        DispatchRaysDimensions() -> UINT.of(3);
        /// This ray's position in the dispatch.
        DispatchRaysIndex() -> UINT.of(3);
        /// The geometry's index in its bottom-level structure.
        GeometryIndex() -> UINT;
        /// The kind given to `ReportHit`, or the triangle's facing.
        HitKind() -> UINT;
        /// Rejects the hit and ends the shader.
        IgnoreHit();
        /// The instance's user-given number.
        InstanceId: InstanceID() -> UINT;
        /// The instance's index in the top-level structure.
        InstanceIndex() -> UINT;
        /// The ray's direction in object space.
        ObjectRayDirection() -> FLOAT.of(3);
        /// The ray's origin in object space.
        ObjectRayOrigin() -> FLOAT.of(3);
        /// The object-to-world matrix.
        ObjectToWorld() -> FLOAT3X4;
        /// The object-to-world matrix.
        ObjectToWorld3x4() -> FLOAT3X4;
        /// The object-to-world matrix, transposed.
        ObjectToWorld4x3() -> FLOAT4X3;
        /// The world-to-object matrix.
        WorldToObject() -> FLOAT3X4;
        /// The world-to-object matrix.
        WorldToObject3x4() -> FLOAT3X4;
        /// The world-to-object matrix, transposed.
        WorldToObject4x3() -> FLOAT4X3;
        /// The primitive's index in its geometry.
        PrimitiveIndex() -> UINT;
        /// The ray's flags.
        RayFlags() -> UINT;
        /// The distance to the nearest hit so far.
        RayTCurrent() -> FLOAT;
        /// The distance at which the ray starts.
        RayTMin() -> FLOAT;
        /// Reports an intersection, and says whether it was accepted.
        ReportHit(distance: FLOAT, kind: UINT, attributes: STRUCT) -> BOOL;
        /// Traces a ray.
        TraceRay(scene: SCENE, flags: UINT, mask: UINT, hit_group_offset: UINT, hit_group_stride: UINT, miss_index: UINT, ray: RAY, payload: STRUCT.in_out());
        /// The ray's direction in world space.
        WorldRayDirection() -> FLOAT.of(3);
        /// The ray's origin in world space.
        WorldRayOrigin() -> FLOAT.of(3);
    }

    "Tessellation", Global, Tessellation {
        /// Adjusts the edge factors, and scales their average to the inside factor for each axis of a quad.
        Process2DQuadTessFactorsAvg(edges: FLOAT.of(4), scale: FLOAT.of(2), rounded: FLOAT.of(4).out(), inside: FLOAT.of(2).out(), unrounded: FLOAT.of(2).out());
        /// Adjusts the edge factors, and scales their greatest to the inside factor for each axis of a quad.
        Process2DQuadTessFactorsMax(edges: FLOAT.of(4), scale: FLOAT.of(2), rounded: FLOAT.of(4).out(), inside: FLOAT.of(2).out(), unrounded: FLOAT.of(2).out());
        /// Adjusts the edge factors, and scales their least to the inside factor for each axis of a quad.
        Process2DQuadTessFactorsMin(edges: FLOAT.of(4), scale: FLOAT.of(2), rounded: FLOAT.of(4).out(), inside: FLOAT.of(2).out(), unrounded: FLOAT.of(2).out());
        /// Adjusts the edge factors, and scales their average to the inside factor of a quad.
        ProcessQuadTessFactorsAvg(edges: FLOAT.of(4), scale: FLOAT.of(1), rounded: FLOAT.of(4).out(), inside: FLOAT.of(2).out(), unrounded: FLOAT.of(2).out());
        /// Adjusts the edge factors, and scales their greatest to the inside factor of a quad.
        ProcessQuadTessFactorsMax(edges: FLOAT.of(4), scale: FLOAT.of(1), rounded: FLOAT.of(4).out(), inside: FLOAT.of(2).out(), unrounded: FLOAT.of(2).out());
        /// Adjusts the edge factors, and scales their least to the inside factor of a quad.
        ProcessQuadTessFactorsMin(edges: FLOAT.of(4), scale: FLOAT.of(1), rounded: FLOAT.of(4).out(), inside: FLOAT.of(2).out(), unrounded: FLOAT.of(2).out());
        /// Adjusts the edge factors, and scales their average to the inside factor of a triangle.
        ProcessTriTessFactorsAvg(edges: FLOAT.of(3), scale: FLOAT.of(1), rounded: FLOAT.of(3).out(), inside: FLOAT.of(1).out(), unrounded: FLOAT.of(1).out());
        /// Adjusts the edge factors, and scales their greatest to the inside factor of a triangle.
        ProcessTriTessFactorsMax(edges: FLOAT.of(3), scale: FLOAT.of(1), rounded: FLOAT.of(3).out(), inside: FLOAT.of(1).out(), unrounded: FLOAT.of(1).out());
        /// Adjusts the edge factors, and scales their least to the inside factor of a triangle.
        ProcessTriTessFactorsMin(edges: FLOAT.of(3), scale: FLOAT.of(1), rounded: FLOAT.of(3).out(), inside: FLOAT.of(1).out(), unrounded: FLOAT.of(1).out());
        /// Adjusts the two factors of isolines.
        ProcessIsolineTessFactors(detail: FLOAT.of(1), density: FLOAT.of(1), rounded_detail: FLOAT.of(1).out(), rounded_density: FLOAT.of(1).out());
    }

    "Meshes", Global, Mesh {
        /// Launches mesh shader groups and ends the shader.
        DispatchMesh(x: UINT, y: UINT, z: UINT, payload: STRUCT.place());
        /// Says how many vertices and primitives the group writes.
        SetMeshOutputCounts(vertices: UINT, primitives: UINT);
    }

    "Resources and debugging", Global, Miscellany {
        /// Whether the access that gave `status` touched only resident memory.
        CheckAccessFullyMapped(status: UNSIGNED) -> BOOL;
        /// Marks a resource index that may differ between lanes.
        NonUniformResourceIndex<Any>(index: T) -> T;
        /// Prints through the validation layer.
        Printf: printf(format: STRING; values: REST);
    }

    "Direct3D 9 sampling", Global, LegacySampling {
        /// Samples a texture.
        Tex1D: tex1D(s: COMBINED, location: FLOAT; ddx: FLOAT, ddy: FLOAT) -> FLOAT.of(4);
        /// Samples with the level biased by `location.w`.
        Tex1DBias: tex1Dbias(s: COMBINED, location: FLOAT.of(4)) -> FLOAT.of(4);
        /// Samples with explicit derivatives.
        Tex1DGrad: tex1Dgrad(s: COMBINED, location: FLOAT, ddx: FLOAT, ddy: FLOAT) -> FLOAT.of(4);
        /// Samples level `location.w`.
        Tex1DLod: tex1Dlod(s: COMBINED, location: FLOAT.of(4)) -> FLOAT.of(4);
        /// Samples at `location / location.w`.
        Tex1DProj: tex1Dproj(s: COMBINED, location: FLOAT.of(4)) -> FLOAT.of(4);
        /// Samples a texture.
        Tex2D: tex2D(s: COMBINED, location: FLOAT.of(2); ddx: FLOAT.of(2), ddy: FLOAT.of(2)) -> FLOAT.of(4);
        /// Samples with the level biased by `location.w`.
        Tex2DBias: tex2Dbias(s: COMBINED, location: FLOAT.of(4)) -> FLOAT.of(4);
        /// Samples with explicit derivatives.
        Tex2DGrad: tex2Dgrad(s: COMBINED, location: FLOAT.of(2), ddx: FLOAT.of(2), ddy: FLOAT.of(2)) -> FLOAT.of(4);
        /// Samples level `location.w`.
        Tex2DLod: tex2Dlod(s: COMBINED, location: FLOAT.of(4)) -> FLOAT.of(4);
        /// Samples at `location / location.w`.
        Tex2DProj: tex2Dproj(s: COMBINED, location: FLOAT.of(4)) -> FLOAT.of(4);
        /// Samples a texture.
        Tex3D: tex3D(s: COMBINED, location: FLOAT.of(3); ddx: FLOAT.of(3), ddy: FLOAT.of(3)) -> FLOAT.of(4);
        /// Samples with the level biased by `location.w`.
        Tex3DBias: tex3Dbias(s: COMBINED, location: FLOAT.of(4)) -> FLOAT.of(4);
        /// Samples with explicit derivatives.
        Tex3DGrad: tex3Dgrad(s: COMBINED, location: FLOAT.of(3), ddx: FLOAT.of(3), ddy: FLOAT.of(3)) -> FLOAT.of(4);
        /// Samples level `location.w`.
        Tex3DLod: tex3Dlod(s: COMBINED, location: FLOAT.of(4)) -> FLOAT.of(4);
        /// Samples at `location / location.w`.
        Tex3DProj: tex3Dproj(s: COMBINED, location: FLOAT.of(4)) -> FLOAT.of(4);
        /// Samples a texture.
        TexCube: texCUBE(s: COMBINED, location: FLOAT.of(3); ddx: FLOAT.of(3), ddy: FLOAT.of(3)) -> FLOAT.of(4);
        /// Samples with the level biased by `location.w`.
        TexCubeBias: texCUBEbias(s: COMBINED, location: FLOAT.of(4)) -> FLOAT.of(4);
        /// Samples with explicit derivatives.
        TexCubeGrad: texCUBEgrad(s: COMBINED, location: FLOAT.of(3), ddx: FLOAT.of(3), ddy: FLOAT.of(3)) -> FLOAT.of(4);
        /// Samples level `location.w`.
        TexCubeLod: texCUBElod(s: COMBINED, location: FLOAT.of(4)) -> FLOAT.of(4);
        /// Samples at `location / location.w`.
        TexCubeProj: texCUBEproj(s: COMBINED, location: FLOAT.of(4)) -> FLOAT.of(4);
    }

    "The vk namespace", Vk, Vk {
        /// Adds an execution mode to the entry point.
        ExecutionMode: ext_execution_mode(mode: UINT; literals: REST);
        /// Adds an execution mode whose operands are constants.
        ExecutionModeId: ext_execution_mode_id(mode: UINT; operands: REST);
        /// Reads from a device address.
        RawBufferLoad(address: UINT64; alignment: UINT) -> GIVEN;
        /// Writes to a device address.
        RawBufferStore(address: UINT64, value: GIVEN; alignment: UINT);
        /// Reads the clock of the subgroup or the device.
        ReadClock(scope: UINT) -> UINT64;
        /// The same address as a pointer to another type.
        ReinterpretPointerCast: reinterpret_pointer_cast(pointer: POINTER) -> GIVEN_POINTER;
        /// The same address as a pointer to a base type.
        StaticPointerCast: static_pointer_cast(pointer: POINTER) -> GIVEN_POINTER;
    }

    "Sampled textures", Filtered, Sampling {
        /// The level that `Sample` would read.
        CalculateLevelOfDetail(s: ANY_SAMPLER, location: DIRECTION) -> FLOAT;
        /// The level that `Sample` would read, before clamping.
        CalculateLevelOfDetailUnclamped(s: ANY_SAMPLER, location: DIRECTION) -> FLOAT;
        /// Samples the texture.
        Sample(s: SAMPLER, location: LOCATION; offset: OFFSET, clamp: CLAMP, status: STATUS) -> CONTENTS;
        /// Samples with a biased level.
        SampleBias(s: SAMPLER, location: LOCATION, bias: BIAS; offset: OFFSET, clamp: CLAMP, status: STATUS) -> CONTENTS;
        /// Samples with explicit derivatives.
        SampleGrad(s: SAMPLER, location: LOCATION, ddx: GRADIENT, ddy: GRADIENT; offset: OFFSET, clamp: CLAMP, status: STATUS) -> CONTENTS;
        /// Samples a given level.
        SampleLevel(s: SAMPLER, location: LOCATION, level: LOD; offset: OFFSET, status: STATUS) -> CONTENTS;
    }

    "Sizes of sampled textures", Filtered, Image {
        /// The size of one level, and the number of levels.
        MipDimensions: GetDimensions(level: MIP, width: WIDTH, height: HEIGHT, depth: DEPTH, layers: LAYERS, levels: LEVELS);
    }

    "Sampled textures other than 3D", Compared, Sampling {
        /// Compares texels with `reference` and filters the results.
        SampleCmp(s: COMPARISON, location: LOCATION, reference: REFERENCE; offset: OFFSET, clamp: CLAMP, status: STATUS) -> FLOAT;
        /// `SampleCmp` with a biased level.
        SampleCmpBias(s: COMPARISON, location: LOCATION, reference: REFERENCE, bias: BIAS; offset: OFFSET, clamp: CLAMP, status: STATUS) -> FLOAT;
        /// `SampleCmp` with explicit derivatives.
        SampleCmpGrad(s: COMPARISON, location: LOCATION, reference: REFERENCE, ddx: GRADIENT, ddy: GRADIENT; offset: OFFSET, clamp: CLAMP, status: STATUS) -> FLOAT;
        /// `SampleCmp` at a given level.
        SampleCmpLevel(s: COMPARISON, location: LOCATION, reference: REFERENCE, level: LOD; offset: OFFSET, status: STATUS) -> FLOAT;
        /// `SampleCmp` at level 0.
        SampleCmpLevelZero(s: COMPARISON, location: LOCATION, reference: REFERENCE; offset: OFFSET, status: STATUS) -> FLOAT;
    }

    "Sampled 2D and cube textures", Gathered, Sampling {
        /// The red components of the four nearest texels.
        Gather(s: SAMPLER, location: LOCATION; offset: OFFSET, status: STATUS) -> TEXEL4;
        /// The red components of the four nearest texels.
        GatherRed(s: SAMPLER, location: LOCATION; offset: OFFSET, status: STATUS) -> TEXEL4;
        /// The green components of the four nearest texels.
        GatherGreen(s: SAMPLER, location: LOCATION; offset: OFFSET, status: STATUS) -> TEXEL4;
        /// The blue components of the four nearest texels.
        GatherBlue(s: SAMPLER, location: LOCATION; offset: OFFSET, status: STATUS) -> TEXEL4;
        /// The alpha components of the four nearest texels.
        GatherAlpha(s: SAMPLER, location: LOCATION; offset: OFFSET, status: STATUS) -> TEXEL4;
        /// Compares the four nearest texels with `reference`.
        GatherCmp(s: COMPARISON, location: LOCATION, reference: REFERENCE; offset: OFFSET, status: STATUS) -> TEXEL4;
        /// Compares the four nearest texels with `reference`.
        GatherCmpRed(s: COMPARISON, location: LOCATION, reference: REFERENCE; offset: OFFSET, status: STATUS) -> TEXEL4;
    }

    "Sampled 2D textures", Planar, Sampling {
        /// The red components of four texels at their own offsets.
        GatherRedOffsets: GatherRed(s: SAMPLER, location: LOCATION, offset1: OFFSET, offset2: OFFSET, offset3: OFFSET, offset4: OFFSET; status: STATUS) -> TEXEL4;
        /// The green components of four texels at their own offsets.
        GatherGreenOffsets: GatherGreen(s: SAMPLER, location: LOCATION, offset1: OFFSET, offset2: OFFSET, offset3: OFFSET, offset4: OFFSET; status: STATUS) -> TEXEL4;
        /// The blue components of four texels at their own offsets.
        GatherBlueOffsets: GatherBlue(s: SAMPLER, location: LOCATION, offset1: OFFSET, offset2: OFFSET, offset3: OFFSET, offset4: OFFSET; status: STATUS) -> TEXEL4;
        /// The alpha components of four texels at their own offsets.
        GatherAlphaOffsets: GatherAlpha(s: SAMPLER, location: LOCATION, offset1: OFFSET, offset2: OFFSET, offset3: OFFSET, offset4: OFFSET; status: STATUS) -> TEXEL4;
        /// Compares four texels at their own offsets with `reference`.
        GatherCmpOffsets: GatherCmpRed(s: COMPARISON, location: LOCATION, reference: REFERENCE, offset1: OFFSET, offset2: OFFSET, offset3: OFFSET, offset4: OFFSET; status: STATUS) -> TEXEL4;
    }

    "Typed buffers", TypedBuffer, Image {
        /// The number of elements.
        BufferDimensions: GetDimensions(count: LENGTH);
    }

    "All textures", Texture, Image {
        /// The size in texels.
        ImageDimensions: GetDimensions(width: WIDTH, height: HEIGHT, depth: DEPTH, layers: LAYERS, samples: SAMPLES);
    }

    "Textures other than cubes, and typed buffers", Addressed, Image {
        /// Reads one texel; a texture with levels takes the level as the last component of `position`.
        ImageLoad: Load(position: POSITION, sample: SAMPLE; offset: OFFSET, status: STATUS) -> CONTENTS;
    }

    "Multisampled textures", Multisampled, Image {
        /// A sample's offset from the pixel's centre in the standard patterns.
        GetSamplePosition(sample: INT) -> FLOAT.of(2);
    }

    "Subpass inputs", Subpass, Image {
        /// Reads the attachment at this pixel.
        SubpassLoad(sample: SAMPLE) -> CONTENTS;
    }

    "Byte-address buffers", Bytes, ByteBuffer {
        /// The size in bytes.
        ByteDimensions: GetDimensions(bytes: UNSIGNED.out());
        /// Reads a value, by default a uint.
        ByteLoad: Load(offset: UINT; status: STATUS) -> GIVEN;
        /// Reads 2 words.
        ByteLoad2: Load2(offset: UINT; status: STATUS) -> UINT.of(2);
        /// Reads 3 words.
        ByteLoad3: Load3(offset: UINT; status: STATUS) -> UINT.of(3);
        /// Reads 4 words.
        ByteLoad4: Load4(offset: UINT; status: STATUS) -> UINT.of(4);
    }

    "Writable byte-address buffers", WritableBytes, ByteBuffer {
        /// Writes a value.
        ByteStore: Store(offset: UINT, value: GIVEN);
        /// Writes 2 words.
        ByteStore2: Store2(offset: UINT, value: UINT.of(2));
        /// Writes 3 words.
        ByteStore3: Store3(offset: UINT, value: UINT.of(3));
        /// Writes 4 words.
        ByteStore4: Store4(offset: UINT, value: UINT.of(4));
    }

    "Atomics on byte-address buffers", WritableBytes, Atomic {
        /// Adds atomically.
        ByteAdd: InterlockedAdd(offset: UINT, value: UINT; original: UINT.out());
        /// Atomic bitwise and.
        ByteAnd: InterlockedAnd(offset: UINT, value: UINT; original: UINT.out());
        /// Keeps the greater value atomically, by the signedness of `value`.
        ByteMax: InterlockedMax<Integer32>(offset: UINT, value: SCALAR; original: SAME.out());
        /// Keeps the lesser value atomically, by the signedness of `value`.
        ByteMin: InterlockedMin<Integer32>(offset: UINT, value: SCALAR; original: SAME.out());
        /// Atomic bitwise or.
        ByteOr: InterlockedOr(offset: UINT, value: UINT; original: UINT.out());
        /// Atomic bitwise exclusive or.
        ByteXor: InterlockedXor(offset: UINT, value: UINT; original: UINT.out());
        /// Replaces a value atomically.
        ByteExchange: InterlockedExchange(offset: UINT, value: UINT, original: UINT.out());
        /// Replaces a value atomically if it equals `expected`.
        ByteCompareExchange: InterlockedCompareExchange(offset: UINT, expected: UINT, value: UINT, original: UINT.out());
        /// Replaces a value atomically if it equals `expected`.
        ByteCompareStore: InterlockedCompareStore(offset: UINT, expected: UINT, value: UINT);
        /// Adds atomically.
        ByteAdd64: InterlockedAdd64(offset: UINT, value: UINT64; original: UINT64.out());
        /// Atomic bitwise and.
        ByteAnd64: InterlockedAnd64(offset: UINT, value: UINT64; original: UINT64.out());
        /// Keeps the greater value atomically, by the signedness of `value`.
        ByteMax64: InterlockedMax64<Integer64>(offset: UINT, value: SCALAR; original: SAME.out());
        /// Keeps the lesser value atomically, by the signedness of `value`.
        ByteMin64: InterlockedMin64<Integer64>(offset: UINT, value: SCALAR; original: SAME.out());
        /// Atomic bitwise or.
        ByteOr64: InterlockedOr64(offset: UINT, value: UINT64; original: UINT64.out());
        /// Atomic bitwise exclusive or.
        ByteXor64: InterlockedXor64(offset: UINT, value: UINT64; original: UINT64.out());
        /// Replaces a value atomically.
        ByteExchange64: InterlockedExchange64(offset: UINT, value: UINT64, original: UINT64.out());
        /// Replaces a value atomically if it equals `expected`.
        ByteCompareExchange64: InterlockedCompareExchange64(offset: UINT, expected: UINT64, value: UINT64, original: UINT64.out());
        /// Replaces a value atomically if it equals `expected`.
        ByteCompareStore64: InterlockedCompareStore64(offset: UINT, expected: UINT64, value: UINT64);
        /// Replaces a float atomically.
        ByteExchangeFloat: InterlockedExchangeFloat(offset: UINT, value: FLOAT, original: FLOAT.out());
        /// Replaces a float atomically if it has the bits of `expected`.
        ByteCompareExchangeFloat: InterlockedCompareExchangeFloatBitwise(offset: UINT, expected: FLOAT, value: FLOAT, original: FLOAT.out());
        /// Replaces a float atomically if it has the bits of `expected`.
        ByteCompareStoreFloat: InterlockedCompareStoreFloatBitwise(offset: UINT, expected: FLOAT, value: FLOAT);
    }

    "All structured buffers", Elements, StructuredBuffer {
        /// The number of elements and the bytes between them.
        StructuredDimensions: GetDimensions(count: UNSIGNED.out(), stride: UNSIGNED.out());
    }

    "StructuredBuffer and RWStructuredBuffer", Structured, StructuredBuffer {
        /// Reads an element.
        StructuredLoad: Load(index: INT; status: STATUS) -> CONTENTS;
    }

    "RWStructuredBuffer", Counted, StructuredBuffer {
        /// Lowers the hidden counter and gives its new value.
        DecrementCounter() -> UINT;
        /// Raises the hidden counter and gives its old value.
        IncrementCounter() -> UINT;
    }

    "AppendStructuredBuffer", Append, StructuredBuffer {
        /// Adds an element at the end.
        Append(value: CONTENTS);
    }

    "ConsumeStructuredBuffer", Consume, StructuredBuffer {
        /// Removes the last element.
        Consume() -> CONTENTS;
    }

    "Geometry streams", Stream, Stream {
        /// Emits a vertex.
        StreamAppend: Append(vertex: CONTENTS);
        /// Ends the current strip.
        RestartStrip();
    }

    "RayQuery", Query, RayQuery {
        /// Stops the search.
        Abort();
        /// Whether the candidate procedural primitive is not opaque.
        CandidateProceduralPrimitiveNonOpaque() -> BOOL;
        /// The distance to the candidate triangle.
        CandidateTriangleRayT() -> FLOAT;
        /// The candidate's `CANDIDATE_TYPE`.
        CandidateType() -> UINT;
        /// Accepts the candidate triangle.
        CommitNonOpaqueTriangleHit();
        /// Accepts a hit on the candidate procedural primitive.
        CommitProceduralPrimitiveHit(distance: FLOAT);
        /// The distance to the committed hit.
        CommittedRayT() -> FLOAT;
        /// The committed hit's `COMMITTED_STATUS`.
        CommittedStatus() -> UINT;
        /// Searches on, and says whether there is a candidate to judge.
        Proceed() -> BOOL;
        /// The ray's flags.
        QueryRayFlags: RayFlags() -> UINT;
        /// The distance at which the ray starts.
        QueryRayTMin: RayTMin() -> FLOAT;
        /// Starts a search.
        TraceRayInline(scene: SCENE, flags: UINT, mask: UINT, ray: RAY);
        /// The ray's direction in world space.
        QueryWorldRayDirection: WorldRayDirection() -> FLOAT.of(3);
        /// The ray's origin in world space.
        QueryWorldRayOrigin: WorldRayOrigin() -> FLOAT.of(3);
        /// The candidate hit's geometry index.
        CandidateGeometryIndex() -> UINT;
        /// The candidate hit's offset in the hit group table.
        CandidateInstanceContributionToHitGroupIndex() -> UINT;
        /// The candidate hit's user-given instance number.
        CandidateInstanceId: CandidateInstanceID() -> UINT;
        /// The candidate hit's instance index.
        CandidateInstanceIndex() -> UINT;
        /// The candidate hit's ray direction in object space.
        CandidateObjectRayDirection() -> FLOAT.of(3);
        /// The candidate hit's ray origin in object space.
        CandidateObjectRayOrigin() -> FLOAT.of(3);
        /// The candidate hit's object-to-world matrix.
        CandidateObjectToWorld3x4() -> FLOAT3X4;
        /// The candidate hit's object-to-world matrix, transposed.
        CandidateObjectToWorld4x3() -> FLOAT4X3;
        /// The candidate hit's primitive index.
        CandidatePrimitiveIndex() -> UINT;
        /// The candidate hit's barycentric coordinates.
        CandidateTriangleBarycentrics() -> FLOAT.of(2);
        /// The candidate hit's facing: true for the front.
        CandidateTriangleFrontFace() -> BOOL;
        /// The candidate hit's world-to-object matrix.
        CandidateWorldToObject3x4() -> FLOAT3X4;
        /// The candidate hit's world-to-object matrix, transposed.
        CandidateWorldToObject4x3() -> FLOAT4X3;
        /// The committed hit's geometry index.
        CommittedGeometryIndex() -> UINT;
        /// The committed hit's offset in the hit group table.
        CommittedInstanceContributionToHitGroupIndex() -> UINT;
        /// The committed hit's user-given instance number.
        CommittedInstanceId: CommittedInstanceID() -> UINT;
        /// The committed hit's instance index.
        CommittedInstanceIndex() -> UINT;
        /// The committed hit's ray direction in object space.
        CommittedObjectRayDirection() -> FLOAT.of(3);
        /// The committed hit's ray origin in object space.
        CommittedObjectRayOrigin() -> FLOAT.of(3);
        /// The committed hit's object-to-world matrix.
        CommittedObjectToWorld3x4() -> FLOAT3X4;
        /// The committed hit's object-to-world matrix, transposed.
        CommittedObjectToWorld4x3() -> FLOAT4X3;
        /// The committed hit's primitive index.
        CommittedPrimitiveIndex() -> UINT;
        /// The committed hit's barycentric coordinates.
        CommittedTriangleBarycentrics() -> FLOAT.of(2);
        /// The committed hit's facing: true for the front.
        CommittedTriangleFrontFace() -> BOOL;
        /// The committed hit's world-to-object matrix.
        CommittedWorldToObject3x4() -> FLOAT3X4;
        /// The committed hit's world-to-object matrix, transposed.
        CommittedWorldToObject4x3() -> FLOAT4X3;
    }

    "vk::BufferPointer", Pointer, Vk {
        /// The place that the pointer points at.
        PointerGet: Get() -> CONTENTS.place();
    }

    "Without a Vulkan equivalent: an error if reached", Global, Unsupported {
        /// Ends the draw or dispatch.
        AbortShader: abort();
        /// Replaces a float atomically if it has the bits of `expected`; see the method of byte-address buffers.
        InterlockedCompareExchangeFloatBitwise<Single>(target: TARGET, expected: SAME, value: SAME, original: SAME.out());
        /// Replaces a float atomically if it has the bits of `expected`; see the method of byte-address buffers.
        InterlockedCompareStoreFloatBitwise<Single>(target: TARGET, expected: SAME, value: SAME);
        /// The render target's number of samples.
        GetRenderTargetSampleCount() -> UINT;
        /// A sample's position in the render target.
        GetRenderTargetSamplePosition(sample: INT) -> FLOAT.of(2);
    }

    "Sampler feedback, which Vulkan lacks: an error if reached", Feedback, Unsupported {
        /// Records what `Sample` would read.
        WriteSamplerFeedback(texture: OBJECT, s: SAMPLER; rest: REST);
        /// Records what `SampleBias` would read.
        WriteSamplerFeedbackBias(texture: OBJECT, s: SAMPLER; rest: REST);
        /// Records what `SampleGrad` would read.
        WriteSamplerFeedbackGrad(texture: OBJECT, s: SAMPLER; rest: REST);
        /// Records what `SampleLevel` would read.
        WriteSamplerFeedbackLevel(texture: OBJECT, s: SAMPLER; rest: REST);
    }

    "Work graphs and shader models after 6.8, which are not supported: an error if reached", Global, Later {
        /// The cluster that the hit primitive belongs to.
        ClusterId: ClusterID() -> UINT;
        /// Stops in a debugger.
        DebugBreak();
        /// The number of waves in the group.
        GetGroupWaveCount() -> UINT;
        /// This wave's index in the group.
        GetGroupWaveIndex() -> UINT;
        /// How much deeper a node may recurse.
        GetRemainingRecursionLevels() -> UINT;
    }

    "Gathers without a Vulkan equivalent: an error if reached", Gathered, Unsupported {
        /// The four nearest texels without any conversion.
        GatherRaw(s: SAMPLER, location: LOCATION; rest: REST) -> TEXEL4;
        /// `GatherCmp` on the green components.
        GatherCmpGreen(s: COMPARISON, location: LOCATION, reference: REFERENCE; rest: REST) -> TEXEL4;
        /// `GatherCmp` on the blue components.
        GatherCmpBlue(s: COMPARISON, location: LOCATION, reference: REFERENCE; rest: REST) -> TEXEL4;
        /// `GatherCmp` on the alpha components.
        GatherCmpAlpha(s: COMPARISON, location: LOCATION, reference: REFERENCE; rest: REST) -> TEXEL4;
    }
}
