//! Semantic tokens: names by what they mean, and inactive regions as comments.

use std::ops::Range;

use hlsl_sema::decl::Modifiers;
use hlsl_syntax::SyntaxKind;
use ls_types::{self as lsp, SemanticTokenModifier as TokenModifier, SemanticTokenType as TokenType};

use crate::{describe::Kind, meaning::Meaning, view::View};

/// In the order of [`Kind`], then the type of inactive code.
const TYPES: [TokenType; 13] = [
    TokenType::NAMESPACE,
    TokenType::TYPE,
    TokenType::STRUCT,
    TokenType::ENUM,
    TokenType::TYPE_PARAMETER,
    TokenType::PARAMETER,
    TokenType::VARIABLE,
    TokenType::PROPERTY,
    TokenType::ENUM_MEMBER,
    TokenType::FUNCTION,
    TokenType::METHOD,
    TokenType::MACRO,
    TokenType::COMMENT,
];
const INACTIVE: u32 = Kind::Macro as u32 + 1;

pub(crate) fn legend() -> lsp::SemanticTokensLegend {
    let token_modifiers = vec![TokenModifier::READONLY, TokenModifier::DEFAULT_LIBRARY];
    lsp::SemanticTokensLegend { token_types: TYPES.into(), token_modifiers }
}

/// The bits of the legend's modifiers.
fn modifiers(meaning: &Meaning) -> u32 {
    let is_const = meaning.variable().is_some_and(|variable| variable.modifiers.contains(Modifiers::CONST));
    let is_built_in =
        matches!(meaning, Meaning::Intrinsic(..) | Meaning::BuiltInType(_) | Meaning::BuiltInConstant(..));
    u32::from(is_const) | u32::from(is_built_in) << 1
}

pub(crate) fn tokens(view: &View) -> lsp::SemanticTokens {
    let words = view.tokens.iter().filter(|token| token.kind == SyntaxKind::Ident);
    let names = words.filter_map(|word| {
        view.meaning(word).map(|meaning| (word.bytes(), meaning.kind() as u32, modifiers(&meaning)))
    });
    let mut spans: Vec<_> = names.chain(inactive_lines(view).into_iter().map(|line| (line, INACTIVE, 0))).collect();
    spans.sort_by_key(|span| span.0.start);

    let mut previous = lsp::Position::default();
    let relative = |(bytes, token_type, token_modifiers_bitset)| {
        let lsp::Range { start, end } = view.lines.range(&bytes);
        let from = std::mem::replace(&mut previous, start);
        let delta_start = start.character - if start.line == from.line { from.character } else { 0 };
        let length = end.character.saturating_sub(start.character);
        lsp::SemanticToken {
            delta_line: start.line - from.line,
            delta_start,
            length,
            token_type,
            token_modifiers_bitset,
        }
    };
    lsp::SemanticTokens { result_id: None, data: spans.into_iter().map(relative).collect() }
}

/// The lines that conditionals skip in every reading of the file. A second `#include` of a guarded header skips all
/// that the first one read.
fn inactive_lines(view: &View) -> Vec<Range<u32>> {
    let Some(info) = view.names.unit().source().editor_info() else { return Vec::new() };
    let readings = info.readings.iter().filter(|file| file.path == view.file.path).count();
    let mut lines = Vec::new();
    for (_, region) in info.inactive.iter().filter(|(file, _)| file.path == view.file.path) {
        let mut start = region.start;
        // The first line is the rest of the directive's.
        for (index, line) in view
            .text()
            .get(region.start as usize..region.end as usize)
            .unwrap_or_default()
            .split_inclusive('\n')
            .enumerate()
        {
            if index > 0 && !line.trim().is_empty() {
                lines.push((start, start + line.trim_end().len() as u32));
            }
            start += line.len() as u32;
        }
    }
    lines.sort_unstable();
    lines.chunk_by(|a, b| a == b).filter(|same| same.len() >= readings).map(|same| same[0].0..same[0].1).collect()
}
