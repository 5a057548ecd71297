//! The untyped cursor under every view.

use std::ops::Range;

use rowan::{GreenNodeData, GreenTokenData, NodeOrToken};

use crate::SyntaxKind;

/// A typed view of an [`Element`].
pub trait View<'a>: Copy {
    /// The view of `element`, if it is of the right kind.
    fn cast(element: Element<'a>) -> Option<Self>;
    /// The element under the view.
    fn syntax(self) -> Element<'a>;
}

/// A green node or token, and where it starts.
#[derive(Clone, Copy, Debug)]
pub struct Element<'a> {
    green: NodeOrToken<&'a GreenNodeData, &'a GreenTokenData>,
    offset: u32,
    kind: SyntaxKind,
}

/// An element that is known to be a token.
pub type Token<'a> = Element<'a>;

impl<'a> View<'a> for Element<'a> {
    fn cast(element: Self) -> Option<Self> {
        Some(element)
    }

    fn syntax(self) -> Self {
        self
    }
}

impl<'a> Element<'a> {
    /// The cursor for a tree's root.
    pub fn root(green: &'a GreenNodeData) -> Self {
        Self { green: NodeOrToken::Node(green), offset: 0, kind: green.kind().into() }
    }

    /// What it is.
    #[inline]
    pub fn kind(self) -> SyntaxKind {
        self.kind
    }

    /// Where it starts.
    #[inline]
    pub fn offset(self) -> u32 {
        self.offset
    }

    /// The bytes that it covers.
    #[inline]
    pub fn range(self) -> Range<u32> {
        let length = match self.green {
            NodeOrToken::Node(node) => node.text_len(),
            NodeOrToken::Token(token) => token.text_len(),
        };
        self.offset..self.offset + u32::from(length)
    }

    /// Whether it is a token rather than a node.
    pub fn is_token(self) -> bool {
        self.green.as_token().is_some()
    }

    /// A token's text; empty for a node.
    #[inline]
    pub fn text(self) -> &'a str {
        self.green.into_token().map_or("", GreenTokenData::text)
    }

    /// A node's children; none for a token.
    #[inline]
    pub fn children(self) -> Children<'a> {
        Children { green: self.green.into_node().map(GreenNodeData::children), offset: self.offset }
    }

    /// The children that have the view `V`.
    #[inline]
    pub fn all<V: View<'a>>(self) -> impl Iterator<Item = V> + Clone {
        self.children().filter_map(V::cast)
    }

    /// The first child that has the view `V`.
    #[inline]
    pub fn first<V: View<'a>>(self) -> Option<V> {
        self.children().find_map(V::cast)
    }

    /// The first child of a kind.
    #[inline]
    pub fn child(self, kind: SyntaxKind) -> Option<Self> {
        self.children().find(|child| child.kind == kind)
    }

    /// This element and everything under it, in source order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let mut open = vec![self.children()];
        std::iter::once(self).chain(std::iter::from_fn(move || {
            loop {
                if let Some(child) = open.last_mut()?.next() {
                    open.push(child.children());
                    return Some(child);
                }
                open.pop();
            }
        }))
    }

    pub(super) fn has(self, kind: SyntaxKind) -> bool {
        self.child(kind).is_some()
    }

    /// The children after the first one of a kind.
    pub(super) fn after(self, kind: SyntaxKind) -> Children<'a> {
        let mut children = self.children();
        children.find(|child| child.kind == kind);
        children
    }
}

/// The children of an [`Element`].
#[derive(Clone, Debug)]
pub struct Children<'a> {
    green: Option<rowan::Children<'a>>,
    offset: u32,
}

impl<'a> Iterator for Children<'a> {
    type Item = Element<'a>;

    #[inline]
    fn next(&mut self) -> Option<Element<'a>> {
        let green = self.green.as_mut()?.next()?;
        let element = Element { green, offset: self.offset, kind: green.kind().into() };
        self.offset += u32::from(green.text_len());
        Some(element)
    }
}
