//! The element types of scalars, vectors and matrices.

/// An element type. `Half` and the `Min*` variants are 32 bits wide. With 16-bit types enabled, `half` is `F16`, and
/// the minimum-precision names are the `Narrow*` variants: 16-bit types that overloads tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Scalar {
    Bool,
    /// An unsuffixed integer literal whose context has not yet given it a type. Never lowered.
    LiteralInt,
    Min12Int,
    Min16Int,
    Min16Uint,
    NarrowMin12Int,
    NarrowMin16Int,
    NarrowMin16Uint,
    I16,
    U16,
    I32,
    U32,
    /// `int8_t4_packed`: a `uint` that overloads tell apart.
    PackedI8,
    /// `uint8_t4_packed`.
    PackedU8,
    I64,
    U64,
    /// An unsuffixed floating-point literal whose context has not yet given it a type. Never lowered.
    LiteralFloat,
    Min10Float,
    Min16Float,
    NarrowMin10Float,
    NarrowMin16Float,
    F16,
    /// `half` where 16-bit types are off: a `float` that overloads tell apart.
    Half,
    F32,
    F64,
}

impl Scalar {
    /// Whether this is a floating-point type.
    pub fn is_float(self) -> bool {
        self >= Scalar::LiteralFloat
    }

    /// Whether this is an integer type, which `bool` is not.
    pub fn is_integer(self) -> bool {
        self != Scalar::Bool && !self.is_float()
    }

    /// Whether this is a signed integer type.
    pub fn is_signed(self) -> bool {
        use Scalar::*;
        matches!(self.plain(), LiteralInt | Min12Int | Min16Int | I16 | I32 | I64)
    }

    /// Whether this is an unsigned integer type.
    pub fn is_unsigned(self) -> bool {
        self.is_integer() && !self.is_signed()
    }

    /// Whether this is the type of an unsuffixed literal.
    pub fn is_literal(self) -> bool {
        matches!(self, Scalar::LiteralInt | Scalar::LiteralFloat)
    }

    /// Whether a driver may compute with fewer bits than [`Scalar::bits`].
    pub fn is_min_precision(self) -> bool {
        use Scalar::*;
        matches!(self, Min12Int | Min16Int | Min16Uint | Min10Float | Min16Float)
    }

    /// The width in memory.
    pub fn bits(self) -> u32 {
        use Scalar::*;
        match self.plain() {
            I16 | U16 | F16 => 16,
            I64 | U64 | F64 | LiteralInt | LiteralFloat => 64,
            _ => 32,
        }
    }

    /// The 16-bit type that a `Narrow*` variant is another name for; any other as it is.
    pub fn plain(self) -> Scalar {
        use Scalar::*;
        match self {
            NarrowMin12Int | NarrowMin16Int => I16,
            NarrowMin16Uint => U16,
            NarrowMin10Float | NarrowMin16Float => F16,
            other => other,
        }
    }

    /// The type that a literal takes where nothing else decides.
    pub fn concrete(self) -> Scalar {
        match self {
            Scalar::LiteralInt => Scalar::I32,
            Scalar::LiteralFloat => Scalar::F32,
            other => other,
        }
    }

    /// The name in HLSL.
    pub fn name(self) -> &'static str {
        use Scalar::*;
        match self {
            Bool => "bool",
            LiteralInt => "literal int",
            Min12Int | NarrowMin12Int => "min12int",
            Min16Int | NarrowMin16Int => "min16int",
            Min16Uint | NarrowMin16Uint => "min16uint",
            I16 => "int16_t",
            U16 => "uint16_t",
            I32 => "int",
            U32 => "uint",
            PackedI8 => "int8_t4_packed",
            PackedU8 => "uint8_t4_packed",
            I64 => "int64_t",
            U64 => "uint64_t",
            LiteralFloat => "literal float",
            Min10Float | NarrowMin10Float => "min10float",
            Min16Float | NarrowMin16Float => "min16float",
            F16 | Half => "half",
            F32 => "float",
            F64 => "double",
        }
    }
}
