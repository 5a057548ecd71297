use serde_json::json;

use crate::client::Client;

const MANIFEST: &str = r#"
[[shader]]
file = "src/main.hlsl"
args = ["-T", "ps_6_0"]
output = "main.spv"
include = ["common"]
defines = { GAIN = 2 }
"#;

#[test]
fn they_follow_typing_and_count_columns_in_utf16() {
    let mut client = Client::new(&[("a.hlsl", "float f() { /* é😀 */ return missing; }")]);
    client.await_diagnostics(&["a.hlsl:1 missing: use of undeclared identifier"]);
    client.change("a.hlsl", "float f() { return 1; }");
    client.await_diagnostics(&[]);
}

#[test]
fn an_error_in_a_closed_header_shows_at_the_include_too() {
    let mut client = Client::new(&[("a.hlsl", "#include \"b.h\""), ("b.h", "\nfloot x;")]);
    client.await_diagnostics(&["a.hlsl:1 \"b.h\": in an included file: unknown type", "b.h:2 floot: unknown type"]);
    client.notify("textDocument/didClose", json!({ "textDocument": client.document("a.hlsl") }));
    client.await_diagnostics(&[]);
}

#[test]
fn creating_a_missing_header_repairs_the_shader() {
    let mut client = Client::new(&[("a.hlsl", "#include \"b.h\"\nstatic float y = x;")]);
    client.await_diagnostics(&["a.hlsl:1 \"b.h\""]);
    client.write("b.h", "float x;");
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    client.await_diagnostics(&[]);
}

#[test]
fn a_header_is_read_with_its_includer_and_the_manifest() {
    let mut client = Client::new(&[
        ("common/light.h", "Color light() { return GAIN * other; }"),
        ("common/all.h", "#include \"light.h\""),
        ("src/main.hlsl", "typedef float4 Color;\n#include <all.h>\nColor main() : SV_Target { return light(); }"),
        ("shaders.toml", MANIFEST),
    ]);
    client.await_diagnostics(&["common/light.h:1 other: use of undeclared identifier"]);
}

#[test]
fn an_open_includer_is_preferred() {
    let files = [
        ("b.hlsl", "#define X b\n#include \"c.h\""),
        ("a.hlsl", "#define X a\n#include \"c.h\""),
        ("c.h", "static int x = X;"),
    ];
    let mut client = Client::new(&files);
    client.open("c.h");
    client.await_diagnostics(&["c.h:1 X: use of undeclared identifier 'b'"]);
}

#[test]
fn a_listed_shader_gets_the_errors_of_later_stages() {
    let mut client = Client::new(&[("src/main.hlsl", "float4 main() { return GAIN; }"), ("shaders.toml", MANIFEST)]);
    client.await_diagnostics(&["src/main.hlsl:1 main"]);
}

#[test]
fn a_broken_manifest_is_reported() {
    let mut client = Client::new(&[("a.hlsl", ""), ("shaders.toml", "\n\n[[shader]")]);
    client.await_diagnostics(&["shaders.toml:3"]);
}

#[test]
fn places_in_closed_files_are_right_in_any_encoding() {
    let mut client = Client::new(&[("a.hlsl", "\u{feff}#include \"b.h\"\r\n")]);
    let text = |name: &str| format!("/* é */ {name:8} x;\r\n");
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let latin1 = |text: &str| text.chars().map(|letter| letter as u8).collect();
    let marked = |text: &str| format!("\u{feff}{text}").into_bytes();
    for (name, encode) in [("wide", utf16 as fn(&str) -> Vec<u8>), ("old", latin1), ("marked", marked)] {
        client.write_encoded("b.h", &text(name), &encode(&text(name)));
        client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
        client.await_diagnostics(&["a.hlsl:1 \"b.h\"", &format!("b.h:1 {name}: unknown type")]);
    }
}
