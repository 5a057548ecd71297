//! What glslang accepts and DXC does not, or reads in another way.

use crate::options::{Dialect, Options};

/// One way in which glslang's HLSL is looser than DXC's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Leniency {
    /// Modifiers, attributes, registers and semantics are ignored where they mean nothing.
    MisplacedModifiers,
    /// Fields may share a name or have an initialiser, and a struct may be defined as a function's result.
    LooseStructs,
    /// A texel may be a struct, and is a `float4` if it is not named.
    AnyTexel,
    /// An initialised `const` global is a constant, and an initialised uniform draws no warning.
    InitializedGlobals,
    /// A local's name means the outer variable until the end of its initialiser.
    LateNames,
    /// An unsuffixed literal is an `int` or a `float` from the start, and `1l` has 64 bits.
    TypedLiterals,
    /// Constants of a minimum-precision type keep 32 bits.
    WideConstants,
    /// The items of an initialiser list go to fields and elements, not to scalars, and there may be too few.
    ListsByMember,
    /// A constructor spreads a lone scalar, drops surplus components, and can build a struct.
    LooseConstructors,
    /// Structs and arrays convert wherever a cast would be allowed.
    ImplicitFlatConversions,
    /// `&&`, `||` and `?:` take vectors.
    VectorLogic,
    /// `%` takes doubles, `/` minimum-precision integers, and `+=` and its kin a `bool`.
    AnyArithmetic,
    /// `?:`, `==` and `!=` take structs and arrays.
    AggregateOperands,
    /// The overload with the nearest types wins, be it an intrinsic or not.
    NearestOverload,
    /// An `out` argument may have more components than its parameter.
    UnequalOutArguments,
    /// Intrinsics convert, cut and spread their arguments freely, and take either kind of sampler and any texel type.
    LooseIntrinsicArguments,
    /// As in GLSL, `sign`, `countbits` and `firstbit*` give their argument's type, `WaveActiveAllEqual` gives one
    /// `bool`, the bitwise wave operations take signed integers, and a scalar is no matrix.
    GlslIntrinsicTypes,
    /// As before HLSL 2018, `Store` converts a scalar to `uint`.
    UntypedStores,
}

impl Options {
    /// Whether the dialect tolerates this.
    pub(crate) fn allows(&self, _: Leniency) -> bool {
        self.dialect == Dialect::Glslang
    }
}
