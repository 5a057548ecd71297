//! Finds declarations by syntax alone, for what the checker leaves no record of: templates' parameters, local types,
//! prototypes' parameters, and the insides of templates that nothing uses.

use std::{cell::RefCell, ops::Range, rc::Rc};

use hlsl_syntax::{
    Chunk, ChunkKey, Loc, NameKind, Parse, SyntaxKind,
    ast::{self, Element, View},
};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::meaning::Names;

/// Parses a chunk with no knowledge of its names, which is enough to find what it declares.
pub(crate) fn parse(chunk: &Chunk, is_body: bool) -> Parse {
    let parse = if is_body { hlsl_syntax::parse_body } else { hlsl_syntax::parse_declaration };
    parse(chunk, &|_: &[&str], _: &str| NameKind::Unknown)
}

/// A name that is declared inside a chunk, and not visible outside it without a qualifier.
struct Declaration {
    name: SmolStr,
    offset: u32,
    /// The node that declares it.
    kind: SyntaxKind,
    scope: Range<u32>,
}

#[derive(Default)]
struct Summary {
    declarations: Vec<Declaration>,
    /// The offsets of the names that are looked up in the scopes around them, unlike members and semantics.
    free_names: Vec<u32>,
    /// The offset of each body that was cut out.
    bodies: Vec<u32>,
}

/// The summaries of the chunks that have been asked about.
#[derive(Default)]
pub(crate) struct Declarations(RefCell<FxHashMap<ChunkKey, Rc<Summary>>>);

impl Declarations {
    fn summary(&self, names: &Names, key: ChunkKey) -> Rc<Summary> {
        let summarize = || {
            let mut summary = Summary::default();
            if let Some((chunk, declaration)) = names.chunk(key) {
                summary.visit(parse(chunk, *declaration != key).root(), None);
            }
            summary.into()
        };
        self.0.borrow_mut().entry(key).or_insert_with(summarize).clone()
    }

    /// Whether the identifier at `loc` is looked up by name. A namespace's, outside any chunk, is.
    pub(crate) fn is_free_name(&self, names: &Names, loc: Loc) -> bool {
        names.chunk(loc.chunk).is_none() || self.summary(names, loc.chunk).free_names.binary_search(&loc.offset).is_ok()
    }

    /// The names in scope at `loc` that its own declaration introduces, innermost first.
    pub(crate) fn visible(
        &self,
        names: &Names,
        loc: Loc,
        wanted: impl Fn(&str) -> bool,
    ) -> Vec<(SmolStr, Loc, SyntaxKind)> {
        let mut places = vec![loc];
        if let Some(&(_, key)) = names.chunk(loc.chunk).filter(|chunk| chunk.1 != loc.chunk) {
            let bodies = &self.summary(names, key).bodies;
            let own = (0..bodies.len()).find(|&index| key.body(index) == loc.chunk);
            places.extend(own.map(|index| Loc { chunk: key, offset: bodies[index] }));
        }
        let mut visible = Vec::new();
        for place in places {
            let summary = self.summary(names, place.chunk);
            let in_scope =
                summary.declarations.iter().rev().filter(|it| it.scope.contains(&place.offset) && wanted(&it.name));
            visible.extend(in_scope.map(|it| (it.name.clone(), Loc { offset: it.offset, ..place }, it.kind)));
        }
        visible
    }
}

impl Summary {
    /// `scope` is that of the names that `node` declares; none outside any scope.
    fn visit(&mut self, node: Element<'_>, scope: Option<Element<'_>>) {
        use SyntaxKind::*;
        let inner = match node.kind() {
            Block | For | If | While | Switch | Function | StructDef => Some(node),
            _ => scope,
        };
        for child in node.children() {
            match (child.kind(), node.kind()) {
                (CutBody, _) => self.bodies.push(child.offset()),
                (NameRef | TypeName, _) | (Ident, Path | TypePath | Qualifier) => self.free_names.push(child.offset()),
                (Name, _) => self.declare(child, node, scope),
                (TypeParam | Param, Template) => self.visit(child, Some(node)),
                // An expression declares nothing, and may be too deep to recurse into.
                _ if ast::Expr::cast(child).is_some() => {
                    let paths = child.descendants().filter(|it| matches!(it.kind(), Path | TypePath));
                    let segments = paths.flat_map(Element::children).filter(|it| it.kind() == Ident);
                    let simple = child.descendants().filter(|it| matches!(it.kind(), NameRef | TypeName));
                    self.free_names.extend(simple.chain(segments).map(Element::offset));
                }
                _ => self.visit(child, inner),
            }
        }
        if node.kind() == Root {
            self.free_names.sort_unstable();
        }
    }

    fn declare(&mut self, name: Element<'_>, node: Element<'_>, scope: Option<Element<'_>>) {
        self.free_names.push(name.offset());
        if let Some(scope) = scope {
            // Members are visible throughout their struct.
            let start = if scope.kind() == SyntaxKind::StructDef { scope.offset() } else { name.offset() };
            let (offset, kind) = (name.offset(), node.kind());
            self.declarations.push(Declaration {
                name: name.text().into(),
                offset,
                kind,
                scope: start..scope.range().end,
            });
        }
    }
}
