//! What glslang accepts and DXC does not.

use crate::options::{Dialect, Options};

/// One way in which glslang's HLSL is looser than DXC's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Leniency {
    /// Structs and arrays convert wherever a cast would be allowed.
    ImplicitFlatConversions,
    /// `&&`, `||` and `?:` take vectors.
    VectorLogic,
    /// The items of an initialiser list go to fields and elements, not to scalars, and there may be too few.
    ListsByMember,
    /// A constructor spreads a lone scalar, drops surplus components, and can build a struct.
    LooseConstructors,

    /// An unsuffixed literal is an `int` or a `float` from the start.
    TypedLiterals,
    /// A field may have an initialiser, which is ignored.
    IgnoredFieldDefaults,
    /// An `out` argument may have more components than its parameter.
    UnequalOutArguments,
    /// Modifiers, attributes, registers and semantics are ignored where they mean nothing.
    MisplacedModifiers,
    /// Two fields of a struct may have one name.
    RepeatedFieldNames,
    /// `%` takes doubles, and `/` minimum-precision integers.
    AnyDivision,
    /// `+=` and its kin take a `bool` target.
    BoolArithmetic,
    /// `?:`, `==` and `!=` take structs and arrays.
    AggregateOperands,
}

impl Options {
    /// Whether the dialect tolerates this.
    pub(crate) fn allows(&self, _: Leniency) -> bool {
        self.dialect == Dialect::Glslang
    }
}
