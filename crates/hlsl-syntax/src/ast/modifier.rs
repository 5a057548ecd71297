//! The words that may stand before a type.

use super::{Element, Token};
use crate::SyntaxKind;

macro_rules! modifiers {
    ($($name:ident $text:literal,)*) => {
        /// A storage class, qualifier, interpolation mode or primitive kind.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs)]
        pub enum Modifier {
            $($name,)*
        }

        impl Modifier {
            /// Every modifier.
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// The modifier that is spelled `text`.
            pub fn from_text(text: &str) -> Option<Self> {
                match text {
                    $($text => Some(Self::$name),)*
                    _ => None,
                }
            }

            /// Its spelling.
            pub fn text(self) -> &'static str {
                match self {
                    $(Self::$name => $text,)*
                }
            }
        }
    };
}

modifiers! {
    Const "const", Static "static", Extern "extern", Inline "inline", Export "export", Volatile "volatile",
    Uniform "uniform", Shared "shared", GroupShared "groupshared", Precise "precise",
    GloballyCoherent "globallycoherent", ReorderCoherent "reordercoherent",
    In "in", Out "out", InOut "inout",
    RowMajor "row_major", ColumnMajor "column_major", Snorm "snorm", Unorm "unorm",
    Unsigned "unsigned", Signed "signed",
    Linear "linear", Centroid "centroid", Center "center", Sample "sample",
    NoInterpolation "nointerpolation", NoPerspective "noperspective",
    Point "point", Line "line", LineAdj "lineadj", Triangle "triangle", TriangleAdj "triangleadj",
    Vertices "vertices", Indices "indices", Primitives "primitives", Payload "payload",
}

pub(super) fn modifiers_of(node: Element<'_>) -> impl Iterator<Item = (Modifier, Token<'_>)> {
    let tokens = node.children().filter(|child| child.kind() == SyntaxKind::Modifier);
    tokens.filter_map(|token| Some((Modifier::from_text(token.text())?, token)))
}
