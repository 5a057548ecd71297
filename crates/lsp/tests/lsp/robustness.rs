use serde_json::json;

use crate::client::Client;

const SHADER: &str = "\
#define M(x) x.é // 😀\r
namespace n { template <typename T> struct S { T é; T get() { return é; } }; enum E { A }; }
cbuffer C { n::S<float2> s; };
#if 0
😀
#endif
[numthreads(1, 1, 1)] void main(uint3 id : SV_GroupID) { for (int i = n::A; i < 2;) max(M(s).x, s.get().y); }";

const AT_CURSOR: [&str; 8] = [
    "hover",
    "definition",
    "references",
    "rename",
    "completion",
    "signatureHelp",
    "documentSymbol",
    "semanticTokens/full",
];

#[test]
fn every_request_is_answered_after_every_keystroke() {
    let mut client = Client::new(&[("a.hlsl", "")]);
    for (end, _) in SHADER.char_indices() {
        client.change("a.hlsl", &SHADER[..end]);
        for method in AT_CURSOR {
            let answer = client.ask(method, "a.hlsl", &format!("{}|", &SHADER[..end]), json!({ "newName": "z" }));
            assert!(
                answer.as_ref().err().is_none_or(|message| message.contains("renamed")),
                "{method} at {end}: {answer:?}"
            );
        }
    }
}

#[test]
fn positions_outside_the_text_and_unknown_requests_do_no_harm() {
    let mut client = Client::new(&[("a.hlsl", SHADER)]);
    for (line, character) in [(0, 21), (0, u32::MAX), (4, 1), (u32::MAX, 0)] {
        let params =
            json!({ "textDocument": client.document("a.hlsl"), "position": { "line": line, "character": character } });
        assert!(client.request("textDocument/completion", params).is_ok());
    }
    assert!(
        client
            .request("textDocument/hover", json!({ "textDocument": client.document("closed.hlsl") }))
            .unwrap()
            .is_null()
    );
    assert!(client.request("textDocument/other", json!({})).is_err());
}
