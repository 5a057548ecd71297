//! Typed views of a tree: `Copy` cursors over green nodes that never allocate.
//!
//! Names, literals and simple types are bare tokens, so most leaves cost no node. Where the grammar requires an
//! expression, a type or a statement that the text lacks, the view gives the `Error` variant; the parser has
//! reported it already. Offsets count bytes from the start of the tree.

/// Declares views, each over the listed kinds.
macro_rules! views {
    ($($(#[$doc:meta])* $name:ident: $($kind:ident)|+;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name<'a>(Element<'a>);

        impl<'a> View<'a> for $name<'a> {
            #[inline]
            fn cast(element: Element<'a>) -> Option<Self> {
                matches!(element.kind(), $(SyntaxKind::$kind)|+).then_some(Self(element))
            }

            #[inline]
            fn syntax(self) -> Element<'a> {
                self.0
            }
        }

        impl $name<'_> {
            /// Where it starts.
            pub fn offset(self) -> u32 {
                self.0.offset()
            }
        }
    )*};
}

/// Declares an enum of views. A last variant after `else` takes whatever its view does.
macro_rules! view_enum {
    (
        $(#[$doc:meta])* $name:ident { $($variant:ident($view:ident): $($kind:ident)|+,)* }
        $(else $other:ident($other_view:ident))?
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        #[allow(missing_docs)]
        pub enum $name<'a> {
            $($variant($view<'a>),)*
            $($other($other_view<'a>),)?
        }

        impl<'a> View<'a> for $name<'a> {
            #[inline]
            fn cast(element: Element<'a>) -> Option<Self> {
                match element.kind() {
                    $($(SyntaxKind::$kind)|+ => $view::cast(element).map(Self::$variant),)*
                    _ => None$(.or($other_view::cast(element).map(Self::$other)))?,
                }
            }

            #[inline]
            fn syntax(self) -> Element<'a> {
                match self {
                    $(Self::$variant(view) => view.syntax(),)*
                    $(Self::$other(view) => view.syntax(),)?
                }
            }
        }

        impl $name<'_> {
            /// Where it starts.
            pub fn offset(self) -> u32 {
                self.syntax().offset()
            }
        }
    };
}

/// Gives views an `attributes` method.
macro_rules! with_attributes {
    ($($name:ident),*) => {$(
        impl<'a> $name<'a> {
            /// The attributes written on it, from all `[...]` and `[[...]]` lists.
            pub fn attributes(self) -> impl Iterator<Item = Attribute<'a>> {
                let lists = self.syntax().children().filter(|child| child.kind() == SyntaxKind::AttributeList);
                lists.flat_map(Element::all)
            }
        }
    )*};
}

mod decl;
mod element;
mod expr;
mod modifier;
mod stmt;
mod types;

pub use self::{decl::*, element::*, expr::*, modifier::*, stmt::*, types::*};
