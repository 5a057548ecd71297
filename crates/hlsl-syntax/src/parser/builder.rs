//! Builds a green tree bottom up.

use std::{cell::Cell, hash::BuildHasher};

use rowan::{GreenNode, GreenToken, NodeOrToken};
use rustc_hash::FxBuildHasher;

use crate::{
    SyntaxKind,
    limits::{MAX_NESTING, MAX_OPERATOR_CHAIN},
};

/// Where a node starts among the elements that have no parent yet.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

const FIXED_SLOTS: usize = SyntaxKind::Modifier as usize;
const HASHED_SLOTS: usize = 256;

/// Unlike rowan's builder it shares only tokens, through a cache of fixed size that outlives the tree.
#[derive(Default)]
pub(super) struct Builder {
    elements: Vec<NodeOrToken<GreenNode, GreenToken>>,
    /// The index and the height of each node in `elements`.
    heights: Vec<(usize, usize)>,
    tokens: Vec<Option<GreenToken>>,
}

thread_local! {
    static SPARE: Cell<Option<Builder>> = const { Cell::new(None) };
}

impl Builder {
    pub(super) fn new() -> Self {
        SPARE.take().unwrap_or_else(|| Self { tokens: vec![None; FIXED_SLOTS + HASHED_SLOTS], ..Self::default() })
    }

    #[inline]
    pub(super) fn mark(&self) -> Mark {
        Mark(self.elements.len())
    }

    #[inline]
    pub(super) fn token(&mut self, kind: SyntaxKind, text: &str) {
        let is_fixed = (kind as usize) < FIXED_SLOTS;
        let slot = if is_fixed {
            kind as usize
        } else {
            FIXED_SLOTS + FxBuildHasher.hash_one((kind, text)) as usize % HASHED_SLOTS
        };
        let token = match &mut self.tokens[slot] {
            Some(token) if is_fixed || (token.kind() == kind.into() && token.text() == text) => token,
            slot => slot.insert(GreenToken::new(kind.into(), text)),
        };
        self.elements.push(NodeOrToken::Token(token.clone()));
    }

    /// Wraps the elements since `mark` in a node, and says whether that node is within the limit on height.
    #[inline]
    pub(super) fn node(&mut self, mark: Mark, kind: SyntaxKind) -> bool {
        let mut height = 0;
        while let Some((index, child)) = self.heights.pop_if(|child| child.0 >= mark.0) {
            // Later stages loop over left operands, and recurse into the rest of an expression.
            let is_recursive = kind >= SyntaxKind::Paren && !(kind == SyntaxKind::Binary && index == mark.0);
            let step =
                if is_recursive { MAX_OPERATOR_CHAIN / MAX_NESTING } else { usize::from(kind == SyntaxKind::Binary) };
            height = height.max(child + step);
        }
        let node = GreenNode::new(kind.into(), self.elements.drain(mark.0..));
        self.heights.push((mark.0, height));
        self.elements.push(NodeOrToken::Node(node));
        height < MAX_OPERATOR_CHAIN
    }

    pub(super) fn into_root(mut self) -> GreenNode {
        let root = GreenNode::new(SyntaxKind::Root.into(), self.elements.drain(..));
        self.heights.clear();
        SPARE.set(Some(self));
        root
    }
}
