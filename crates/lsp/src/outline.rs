//! The outline of a file, from its declarations after preprocessing.

use hlsl_syntax::{
    Declaration, Item, Loc, SyntaxKind,
    ast::{Body, Decl, Element, Type, View as _},
};
use ls_types::{self as lsp, SymbolKind};

use crate::{meaning::spelled, unchecked, view::View};

pub(crate) fn outline(view: &View) -> Vec<lsp::DocumentSymbol> {
    // The symbols so far of the file and of each open namespace.
    let mut open = vec![(None, Vec::new())];
    for item in view.names.unit().items() {
        let symbols = match item {
            Item::NamespaceOpen(name, loc) => {
                open.push((range_at(view, *loc).map(|range| (name, range)), Vec::new()));
                continue;
            }
            Item::NamespaceClose => match open.pop() {
                Some((Some((name, range)), members)) if !name.is_empty() => {
                    let end = members.last().map_or(range.end, |last: &lsp::DocumentSymbol| last.range.end);
                    vec![symbol(name, SymbolKind::NAMESPACE, range, lsp::Range { end, ..range }, members)]
                }
                other => other.map(|(_, members)| members).unwrap_or_default(),
            },
            Item::Declaration(declaration) if range_at(view, Loc { chunk: declaration.key, offset: 0 }).is_some() => {
                Outliner { view, declaration }.members(unchecked::parse(&declaration.chunk, false).decls(), false)
            }
            Item::Declaration(_) => continue,
        };
        open.last_mut().into_iter().zip([symbols]).for_each(|((_, members), symbols)| members.extend(symbols));
    }
    let mut symbols = open.pop().map(|(_, symbols)| symbols).unwrap_or_default();
    for name in view.names.macro_definitions().iter().filter(|name| name.file.path == view.file.path) {
        let range = view.lines.range(&name.range);
        symbols.push(symbol(spelled(name), SymbolKind::CONSTANT, range, range, Vec::new()));
    }
    symbols.sort_by_key(|symbol| symbol.range.start);
    symbols
}

/// The token at `loc`, or the macro that it comes from, if that is in the file.
fn range_at(view: &View, loc: Loc) -> Option<lsp::Range> {
    let position = view.names.unit().position(loc).filter(|position| position.file.path == view.file.path)?;
    Some(view.lines.range(&position.range))
}

fn symbol(
    name: &str,
    kind: SymbolKind,
    at: lsp::Range,
    whole: lsp::Range,
    children: Vec<lsp::DocumentSymbol>,
) -> lsp::DocumentSymbol {
    let range = lsp::Range::new(whole.start.min(at.start), whole.end.max(at.end));
    #[allow(deprecated)]
    lsp::DocumentSymbol {
        name: name.into(),
        detail: None,
        kind,
        tags: None,
        deprecated: None,
        range,
        selection_range: at,
        children: Some(children),
    }
}

struct Outliner<'a> {
    view: &'a View,
    declaration: &'a Declaration,
}

impl Outliner<'_> {
    fn members<'t>(&self, decls: impl Iterator<Item = Decl<'t>>, in_struct: bool) -> Vec<lsp::DocumentSymbol> {
        decls.flat_map(|decl| self.declared_by(decl, in_struct)).collect()
    }

    fn declared_by(&self, decl: Decl<'_>, in_struct: bool) -> Vec<lsp::DocumentSymbol> {
        let (kind, children) = match decl {
            Decl::Var(variables) | Decl::Typedef(variables) => {
                let kind = match decl {
                    Decl::Typedef(_) => SymbolKind::CLASS,
                    _ if in_struct => SymbolKind::FIELD,
                    _ => SymbolKind::VARIABLE,
                };
                let names = variables.declarators().filter_map(|it| self.named(it.syntax(), kind, Vec::new()));
                return self.defined_type(variables.ty()).into_iter().chain(names).collect();
            }
            Decl::Template(template) => return self.members(template.decl().into_iter(), in_struct),
            Decl::Function(_) => (if in_struct { SymbolKind::METHOD } else { SymbolKind::FUNCTION }, Vec::new()),
            Decl::Cbuffer(buffer) => (SymbolKind::STRUCT, self.members(buffer.members(), true)),
            Decl::Namespace(namespace) => (SymbolKind::NAMESPACE, self.members(namespace.members(), false)),
            Decl::Alias(_) | Decl::Using(_) | Decl::StaticAssert(_) => (SymbolKind::CLASS, Vec::new()),
        };
        self.named(decl.syntax(), kind, children).into_iter().collect()
    }

    fn defined_type(&self, ty: Type<'_>) -> Option<lsp::DocumentSymbol> {
        match ty {
            Type::Struct(def) if def.is_definition() => {
                self.named(def.syntax(), SymbolKind::STRUCT, self.members(def.members(), true))
            }
            Type::Enum(def) if def.is_definition() => {
                let constants =
                    def.enumerators().filter_map(|it| self.named(it.syntax(), SymbolKind::ENUM_MEMBER, Vec::new()));
                self.named(def.syntax(), SymbolKind::ENUM, constants.collect())
            }
            _ => None,
        }
    }

    fn named(
        &self,
        node: Element<'_>,
        kind: SymbolKind,
        children: Vec<lsp::DocumentSymbol>,
    ) -> Option<lsp::DocumentSymbol> {
        let Declaration { key, bodies, .. } = self.declaration;
        let at = |chunk, offset| range_at(self.view, Loc { chunk, offset });
        let name = node.child(SyntaxKind::Name)?;
        let last = match hlsl_syntax::ast::Function::cast(node).and_then(|function| function.body()) {
            Some(Body::Cut(index)) => at(key.body(index), bodies.get(index)?.tokens().last()?.1),
            _ => at(*key, node.range().end - 1),
        };
        let name_range = at(*key, name.offset())?;
        let whole =
            lsp::Range::new(at(*key, node.offset()).unwrap_or(name_range).start, last.unwrap_or(name_range).end);
        Some(symbol(name.text(), kind, name_range, whole, children))
    }
}
