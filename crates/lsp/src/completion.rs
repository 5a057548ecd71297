//! Completion. The tokens before the cursor decide what is offered, so the code around it need not parse.

use std::collections::BTreeMap;

use hlsl_sema::{
    attribute::AttributeKind,
    builtin_types,
    decl::DeclId,
    intrinsics::{self, Namespace},
    scope::Entity,
    types::Type,
};
use hlsl_syntax::{SyntaxKind, ast::Modifier};
use ls_types::{self as lsp, CompletionItemKind as ItemKind};
use smol_str::{SmolStr, format_smolstr};

use crate::{
    describe::Kind,
    meaning::{Meaning, spelled},
    view::{Token, View},
};

/// A longer list is cut, and the client asks again as the word grows.
const MAX_ITEMS: usize = 300;

const DIRECTIVES: &str = "define elif else endif error if ifdef ifndef include line pragma undef";
const ANNOTATIONS: &str =
    "register packoffset POSITION NORMAL TANGENT BINORMAL TEXCOORD COLOR BLENDINDICES BLENDWEIGHT";

pub(crate) fn complete(view: &View, offset: usize) -> Option<lsp::CompletionList> {
    let start = view.word_at(offset).map_or(offset, |word| word.range.start);
    let before = view.tokens_before(start);
    let gap = &view.text()[before.last().map_or(0, |token| token.range.end)..start];
    let is_in_token = view.tokens.get(before.len()).is_some_and(|next| next.range.start < start);
    if is_in_token || is_in_comment(gap) {
        return None;
    }
    let mut offers = Offers { view, prefix: &view.text()[start..offset], by_name: BTreeMap::new(), group: 0 };
    let is_in_body = view.loc_before(start).and_then(|loc| Some(view.names.chunk(loc.chunk)?.1 != loc.chunk));
    let kinds =
        [3, 2, 1].map(|back| before.len().checked_sub(back).map_or(SyntaxKind::Eof, |index| before[index].kind));
    use SyntaxKind::*;
    match kinds {
        [.., Dot] => offers.members(before.last()?),
        [LBracket, Ident, ColonColon] if view.text_of(&before[before.len() - 2]) == "vk" => offers.attributes("vk::"),
        [_, Ident, ColonColon] => offers.qualified(&before[before.len() - 2]),
        [.., Hash] if !gap.contains('\n') => offers.words(DIRECTIVES.split(' '), ItemKind::KEYWORD),
        [_, Eof | Semicolon | LBrace | RBrace | LBracket, LBracket] => offers.attributes(""),
        [.., Colon] if is_in_body != Some(true) && !is_in_conditional(before) => offers.semantics(),
        _ => offers.in_scope(start),
    }
    Some(offers.into_list())
}

/// Whether the text between a token and the cursor ends inside a comment.
fn is_in_comment(gap: &str) -> bool {
    let after_blocks = gap.rsplit("*/").next().unwrap_or_default();
    after_blocks.contains("/*") || after_blocks.rsplit('\n').next().is_some_and(|line| line.contains("//"))
}

fn is_in_conditional(before: &[Token]) -> bool {
    let statement =
        before.iter().rev().take_while(|token| !matches!(token.kind, SyntaxKind::Semicolon | SyntaxKind::RBrace));
    statement.into_iter().any(|token| token.kind == SyntaxKind::Question)
}

enum Offer {
    Meaning(Meaning),
    Word(ItemKind),
}

struct Offers<'a> {
    view: &'a View,
    prefix: &'a str,
    /// The first offer of each name, and its group. Groups are in order of relevance.
    by_name: BTreeMap<SmolStr, (u8, Offer)>,
    group: u8,
}

/// Whether `name` starts like `prefix`, and has the rest of its letters in order.
fn matches_prefix(prefix: &str, name: &str) -> bool {
    let mut letters = name.chars();
    prefix.chars().enumerate().all(|(index, wanted)| {
        let reach = if index == 0 { 1 } else { usize::MAX };
        letters.by_ref().take(reach).any(|letter| letter.eq_ignore_ascii_case(&wanted))
    })
}

impl Offers<'_> {
    fn add(&mut self, offers: impl IntoIterator<Item = (SmolStr, Offer)>) {
        self.group += 1;
        for (name, offer) in offers {
            if matches_prefix(self.prefix, &name) && !name.starts_with("operator") {
                self.by_name.entry(name).or_insert((self.group, offer));
            }
        }
    }

    fn meanings(&mut self, meanings: impl IntoIterator<Item = (SmolStr, Meaning)>) {
        self.add(meanings.into_iter().map(|(name, meaning)| (name, Offer::Meaning(meaning))));
    }

    fn words(&mut self, words: impl IntoIterator<Item = impl Into<SmolStr>>, kind: ItemKind) {
        self.add(words.into_iter().map(|word| (word.into(), Offer::Word(kind))));
    }

    fn members(&mut self, dot: &Token) {
        let names = &self.view.names;
        let Some(object) = self.view.loc_of(dot).and_then(|loc| names.object_before(loc)) else { return };
        if object.is_numeric() {
            let with_meaning = |swizzle: SmolStr| Some((swizzle.clone(), names.members_named(object, &swizzle).pop()?));
            self.meanings(swizzles(object, self.prefix).into_iter().filter_map(with_meaning));
        } else {
            self.meanings(names.members(object));
        }
    }

    fn qualified(&mut self, qualifier: &Token) {
        let (names, name) = (&self.view.names, self.view.text_of(qualifier));
        for symbol in names.symbols_named(name) {
            match &symbol.entity {
                Entity::Namespace(scope) => self.meanings(names.members_of_scope(scope.owner())),
                Entity::Type(Type::Enum(def), _) => self.meanings(names.members_of_scope(def.id)),
                Entity::Type(ty @ Type::Struct(_), _) => self.meanings(names.members(ty)),
                _ => {}
            }
        }
        if name == "vk" {
            self.built_ins(Namespace::Vk);
        }
    }

    fn built_ins(&mut self, namespace: Namespace) {
        let first_row = |name: &str| {
            Some((name.into(), Meaning::Intrinsic(intrinsics::lookup(namespace, name)?.as_slice()[0], None)))
        };
        self.meanings(intrinsics::names(namespace).filter_map(first_row));
        self.words(intrinsics::constant_names(namespace), ItemKind::CONSTANT);
    }

    fn attributes(&mut self, namespace: &str) {
        let names = AttributeKind::ALL.iter().filter_map(|kind| kind.name().strip_prefix(namespace));
        self.words(names.filter(|name| !name.starts_with(':')), ItemKind::PROPERTY);
    }

    fn semantics(&mut self) {
        self.words(hlsl_lower::system_value_names().map(|name| format_smolstr!("SV_{name}")), ItemKind::CONSTANT);
        self.words(ANNOTATIONS.split(' '), ItemKind::KEYWORD);
    }

    fn in_scope(&mut self, offset: usize) {
        let names = &self.view.names;
        let mut prefix = "";
        if let Some(loc) = self.view.loc_before(offset) {
            // After a body's closing brace, nothing of it is in scope.
            self.meanings(names.visible(hlsl_syntax::Loc { offset: loc.offset + 1, ..loc }, |_| true));
            if let Some(function) = names.definition_in(loc.chunk).map(|definition| &definition.function) {
                self.meanings(function.receiver.iter().flat_map(|def| names.members(&Type::Struct(def.clone()))));
                prefix = &function.prefix;
            }
        }
        for symbol in prefix.rsplit("::").flat_map(|name| names.symbols_named(name)) {
            if let Entity::Namespace(scope) = &symbol.entity {
                self.meanings(names.members_of_scope(scope.owner()));
            }
        }
        self.meanings(names.members_of_scope(DeclId::default()));
        self.built_ins(Namespace::Global);
        self.words(builtin_types::common_names(), ItemKind::CLASS);
        self.words(
            SyntaxKind::keywords().chain(Modifier::ALL.iter().map(|modifier| modifier.text())),
            ItemKind::KEYWORD,
        );
        let macros = names.macro_definitions().iter().enumerate().rev();
        self.meanings(macros.map(|(index, name)| (spelled(name).into(), Meaning::Macro(index))));
    }

    fn into_list(self) -> lsp::CompletionList {
        let mut offers: Vec<_> = self.by_name.into_iter().collect();
        offers.sort_by_key(|(name, (group, _))| (!name.starts_with(self.prefix), *group));
        let item = |(rank, (name, (_, offer))): (usize, (SmolStr, (u8, Offer)))| {
            let (kind, detail) = match offer {
                Offer::Word(kind) => (kind, None),
                Offer::Meaning(meaning) if meaning.kind() == Kind::Struct => (ItemKind::STRUCT, None),
                Offer::Meaning(meaning) => {
                    (item_kind(meaning.kind()), Some(meaning.declaration(&self.view.names, &name)))
                }
            };
            let sort_text = Some(format!("{rank:03}"));
            lsp::CompletionItem { label: name.into(), kind: Some(kind), detail, sort_text, ..Default::default() }
        };
        // What is offered depends on what has been typed, for swizzles even beyond filtering.
        lsp::CompletionList {
            is_incomplete: true,
            items: offers.into_iter().take(MAX_ITEMS).enumerate().map(item).collect(),
        }
    }
}

/// The common swizzles of a numeric type, and those that add one component to what is `typed`.
fn swizzles(ty: &Type, typed: &str) -> Vec<SmolStr> {
    if let Type::Matrix(_, rows, columns) = *ty {
        let whole = &typed[..typed.floor_char_boundary(typed.len() / 4 * 4)];
        return (0..rows * columns)
            .map(|index| format_smolstr!("{whole}_m{}{}", index / columns, index % columns))
            .collect();
    }
    let size = ty.flat_len() as usize;
    let mut swizzles = Vec::new();
    for letters in [&"xyzw"[..size], &"rgba"[..size]] {
        swizzles.extend((1..=size).map(|length| letters[..length].into()));
        if typed.chars().all(|letter| letters.contains(letter)) {
            swizzles.push(typed.into());
            swizzles.extend(letters.chars().map(|letter| format_smolstr!("{typed}{letter}")));
        }
    }
    swizzles
}

fn item_kind(kind: Kind) -> ItemKind {
    match kind {
        Kind::Namespace => ItemKind::MODULE,
        Kind::Type => ItemKind::CLASS,
        Kind::Struct => ItemKind::STRUCT,
        Kind::Enum => ItemKind::ENUM,
        Kind::TypeParameter => ItemKind::TYPE_PARAMETER,
        Kind::Parameter | Kind::Variable => ItemKind::VARIABLE,
        Kind::Field => ItemKind::FIELD,
        Kind::Constant => ItemKind::ENUM_MEMBER,
        Kind::Function => ItemKind::FUNCTION,
        Kind::Method => ItemKind::METHOD,
        Kind::Macro => ItemKind::CONSTANT,
    }
}
