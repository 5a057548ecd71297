//! Any text gives a tree that prints back byte for byte, and a tree with holes comes with an error.

#![no_main]

use hlsl_syntax::{NameKind, SyntaxKind, parse_file};

/// Gives every kind of answer, the same for the same name.
fn oracle(_: &[&str], name: &str) -> NameKind {
    use NameKind::*;
    [Type, Value, Unknown, TypeTemplate, FunctionTemplate][name.len() % 5]
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let parse = parse_file(text, &oracle);
    assert_eq!(parse.green.to_string(), text);
    let is_hole = |kind| matches!(kind, SyntaxKind::Error | SyntaxKind::MissingExpr | SyntaxKind::MissingType);
    assert!(!parse.errors.is_empty() || !parse.root().descendants().any(|element| is_hole(element.kind())));
});
