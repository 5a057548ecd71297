//! Tests of the crate through its public interface.

mod limits;
mod literals;
mod parser;
mod preprocessor;
mod properties;
mod unit;

use hlsl_syntax::*;

/// Preprocesses the first of `files`, which may include the others.
fn preprocess_files(files: &[(&str, &str)], options: &PreprocessOptions) -> Preprocessed {
    let files: Vec<_> = files.iter().map(|&(path, text)| SourceFile::new(path, text)).collect();
    let mut includer = |request: IncludeRequest<'_>| {
        files.iter().find(|file| &*file.path == request.name).cloned().ok_or(format!("'{}' not found", request.name))
    };
    preprocess(files[0].clone(), options, &mut includer)
}

fn preprocess_text(text: &str) -> Preprocessed {
    preprocess_files(&[("main", text)], &PreprocessOptions::default())
}

/// Knows a few built-in types, `Box` as a type template and `make` as a function template.
fn oracle(_: &[&str], name: &str) -> NameKind {
    match name {
        "void" | "int" | "uint" | "float" | "float4" => NameKind::Type,
        "vector" | "Texture2D" | "Box" => NameKind::TypeTemplate,
        "make" => NameKind::FunctionTemplate,
        "a" | "b" | "c" | "d" | "f" => NameKind::Value,
        _ => NameKind::Unknown,
    }
}

/// Parses every chunk.
fn parse_unit(unit: &Unit) -> Vec<(ChunkKey, Parse)> {
    let mut trees = Vec::new();
    for item in unit.items() {
        if let Item::Declaration(Declaration { key, chunk, bodies }) = item {
            trees.push((*key, parse_declaration(chunk, &oracle)));
            trees.extend(bodies.iter().enumerate().map(|(index, body)| (key.body(index), parse_body(body, &oracle))));
        }
    }
    trees
}

/// The preprocessor's and the parser's complaints, one a line.
fn errors(text: &str) -> String {
    let unit = Unit::new(preprocess_text(text));
    let line = |at: &Position, message: &str| format!("{}:{}: {message}\n", at.line, at.column);
    let mut lines: String =
        unit.source().diagnostics().iter().map(|it| line(&it.trace.position, &it.message)).collect();
    for (chunk, tree) in parse_unit(&unit) {
        for error in tree.errors {
            lines += &line(&unit.position(Loc { chunk, offset: error.offset }).unwrap(), &error.message);
        }
    }
    lines
}
