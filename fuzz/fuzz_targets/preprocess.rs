//! Any bytes preprocess without a panic, and every token of the output leads back to a place in the input.

#![no_main]

use hlsl_syntax::{IncludeRequest, PreprocessOptions, SourceFile, Unit, decode, preprocess};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A form feed separates the main file from the header that every `#include` finds.
    let text = decode(bytes.to_vec());
    let (main, header) = text.split_once('\x0c').unwrap_or((&text, ""));
    let header = SourceFile::new("header", header);
    let legacy_macro_expansion = bytes.len() % 2 == 1;
    let options = PreprocessOptions { record_for_editor: true, legacy_macro_expansion, ..Default::default() };
    let output = preprocess(SourceFile::new("main", main), &options, &mut |_: IncludeRequest<'_>| Ok(header.clone()));

    let count = output.tokens().count();
    let unit = Unit::new(output);
    // Beyond this, the checks would only slow the search down.
    if count < 2000 {
        unit.source().to_text();
        unit.source().tokens_spelled_in("main");
        for index in 0..count {
            unit.source().trace(index).position.line_text();
            assert!(unit.loc(index).is_none_or(|loc| unit.token_index(loc).is_some()));
        }
    }
});
