//! Seeded random texts. `fuzz/` checks the same properties with coverage guidance.

use hlsl_syntax::*;

use crate::{oracle, parse_unit, preprocess_text};

const PIECES: &str = "( ) ( ) [ ] { } { } < > >> >= , ; ; : :: . ... ? = + - * ++ # ## \\ \" ' /* */ // \n \r\n \\\n é \0 @ \
    a b f M N int float4 Box make Other 1 0x 1.5f \"s\" 'c' struct enum class template typename typedef using namespace \
    cbuffer operator sizeof this if else for while do switch case default return break const in sample layout register \
    packoffset technique sampler_state __decltype defined __LINE__ __VA_ARGS__ __VA_OPT__ _Pragma __has_include \
    \n#define\tM \n#define\tN(a,...) \n#if \n#ifdef \n#elif \n#else\n \n#endif\n \n#undef \n#line \n#pragma \n#include";

fn random_texts() -> impl Iterator<Item = String> {
    let pieces: Vec<_> = PIECES.split(' ').collect();
    let mut random = fastrand::Rng::with_seed(1);
    (0..3000).map(move |_| {
        (0..random.usize(..60))
            .flat_map(|_| [pieces[random.usize(..pieces.len())], ["", " ", " "][random.usize(..3)]])
            .collect()
    })
}

#[test]
fn any_text_prints_back_from_its_tree() {
    for text in random_texts() {
        assert_eq!(parse_file(&text, &oracle).green.to_string(), text);
    }
}

#[test]
fn any_text_gives_chunks_whose_errors_have_positions() {
    for text in random_texts() {
        let unit = Unit::new(preprocess_text(&text));
        for (chunk, tree) in parse_unit(&unit) {
            assert!(
                tree.errors.iter().all(|error| unit.trace(Loc { chunk, offset: error.offset }).is_some()),
                "{text:?}"
            );
            let has_hole = |kind| matches!(kind, SyntaxKind::Error | SyntaxKind::MissingExpr | SyntaxKind::MissingType);
            assert!(!tree.errors.is_empty() || !tree.root().descendants().any(|it| has_hole(it.kind())), "{text:?}");
        }
    }
}
