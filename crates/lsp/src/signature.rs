//! Signature help.

use hlsl_syntax::SyntaxKind;
use ls_types as lsp;

use crate::{
    describe::Signature,
    meaning::Meaning,
    view::{Token, View},
};

pub(crate) fn help(view: &View, offset: usize) -> Option<lsp::SignatureHelp> {
    let (before, argument) = enclosing_call(view.tokens_before(offset))?;
    let (callee, before) = before.split_last()?;
    let (names, name) = (&view.names, view.text_of(callee));
    let candidates = match before.last() {
        Some(dot) if dot.kind == SyntaxKind::Dot => names.members_named(names.object_before(view.loc_of(dot)?)?, name),
        _ => names.globals_named(name),
    };
    let mut signatures: Vec<(Signature, &Meaning)> = Vec::new();
    for candidate in &candidates {
        let is_new = |signature: &Signature| signatures.iter().all(|(other, _)| other.text() != signature.text());
        signatures.extend(candidate.signature(names).filter(is_new).map(|signature| (signature, candidate)));
    }
    let chosen = view.meaning(callee).and_then(|meaning| meaning.signature(names)).map(|signature| signature.text());
    let rank = |signature: &Signature| (signature.parameters.len() <= argument, Some(signature.text()) != chosen);
    let active = (0..signatures.len()).min_by_key(|&index| rank(&signatures[index].0))?;
    Some(lsp::SignatureHelp {
        signatures: signatures
            .iter()
            .map(|(signature, meaning)| information(signature, meaning.documentation(names)))
            .collect(),
        active_signature: Some(active as u32),
        active_parameter: Some(argument as u32),
    })
}

/// The tokens up to the callee of the innermost open call, and the index of the argument being written.
fn enclosing_call(mut tokens: &[Token]) -> Option<(&[Token], usize)> {
    use SyntaxKind::*;
    let (mut depth, mut commas) = (0, 0);
    loop {
        match tokens.split_off_last()?.kind {
            Semicolon | LBrace | RBrace => return None,
            RParen | RBracket => depth += 1,
            LParen | LBracket if depth > 0 => depth -= 1,
            LParen if let Some(callee) = callee(tokens) => return Some((callee, commas)),
            LParen | LBracket => commas = 0,
            Comma if depth == 0 => commas += 1,
            _ => {}
        }
    }
}

/// The tokens up to a name, if they end in one or in its template arguments.
fn callee(tokens: &[Token]) -> Option<&[Token]> {
    let end = match tokens.last()?.kind {
        SyntaxKind::Gt => {
            tokens.iter().rposition(|token| matches!(token.kind, SyntaxKind::Lt | SyntaxKind::Semicolon))?
        }
        _ => tokens.len(),
    };
    Some(&tokens[..end]).filter(|tokens| tokens.last().is_some_and(|name| name.kind == SyntaxKind::Ident))
}

fn information(signature: &Signature, documentation: Option<String>) -> lsp::SignatureInformation {
    let width = |text: &str| text.encode_utf16().count() as u32;
    let mut next = width(&signature.head) + width("(");
    let parameters = signature.parameters.iter().map(|parameter| {
        let range = [next, next + width(parameter)];
        next = range[1] + width(", ");
        lsp::ParameterInformation { label: lsp::ParameterLabel::LabelOffsets(range), documentation: None }
    });
    lsp::SignatureInformation {
        label: signature.text(),
        documentation: documentation.map(lsp::Documentation::String),
        parameters: Some(parameters.collect()),
        active_parameter: None,
    }
}
