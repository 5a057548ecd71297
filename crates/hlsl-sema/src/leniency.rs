//! What glslang accepts and DXC does not.

use crate::options::{Dialect, Options};

/// One way in which glslang's HLSL is looser than DXC's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Leniency {
    /// Structs and arrays convert wherever a cast would be allowed.
    ImplicitFlatConversions,
    /// `&&`, `||` and `?:` take vectors.
    VectorLogic,
    /// An initialiser list may be too short, and is padded with zeros.
    ShortInitializerLists,
    /// A constructor spreads a lone scalar, drops surplus components, and can build a struct.
    LooseConstructors,
    /// A condition may be a vector, whose first component decides.
    VectorConditions,
    /// An unsuffixed literal is an `int` or a `float` from the start.
    TypedLiterals,
    /// An `out` argument may have more components than its parameter.
    UnequalOutArguments,
    /// Modifiers, registers and semantics are ignored where they mean nothing.
    MisplacedModifiers,
    /// Two fields of a struct may have one name.
    RepeatedFieldNames,
    /// `%` takes doubles, and `/` minimum-precision integers.
    AnyDivision,
    /// `+=` and its kin take a `bool` target.
    BoolArithmetic,
    /// `?:`, `==` and `!=` take structs and arrays.
    AggregateOperands,
    /// A scalar can be indexed, as if it had one component.
    IndexedScalars,
}

impl Options {
    /// Whether the dialect tolerates this.
    pub(crate) fn allows(&self, _: Leniency) -> bool {
        self.dialect == Dialect::Glslang
    }
}
