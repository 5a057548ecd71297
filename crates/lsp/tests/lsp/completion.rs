use serde_json::{Value, json};

use crate::client::Client;

const PRELUDE: &str = "\
#define LIMIT(value, most) min(value, most)
struct Base { int id; };
struct Light : Base { float3 color; float fade(float distance); };
namespace tone { float map(float x); float map(float x, float white); }
Texture2D albedo;
ConstantBuffer<Light> sun;
";

/// Asks at the `|` of half-typed code.
fn ask(method: &str, code: &str) -> Value {
    let text = format!("{PRELUDE}{}", code.replace('|', ""));
    Client::new(&[("a.hlsl", &text)]).ask(method, "a.hlsl", code, json!({})).unwrap()
}

fn labels(code: &str) -> Vec<String> {
    let list = ask("completion", code);
    list["items"].as_array().into_iter().flatten().map(|item| item["label"].as_str().unwrap().into()).collect()
}

#[track_caller]
fn check(code: &str, offered: &str, withheld: &str) {
    let labels = labels(code);
    let is_offered = |name: &str| labels.iter().any(|label| label == name);
    assert!(offered.split(' ').all(is_offered) && !withheld.split(' ').any(is_offered), "{labels:?}");
}

#[test]
fn members() {
    assert_eq!(labels("void f(Light lights[2]) { lights[0].| }"), ["color", "fade", "id"]);
    assert_eq!(labels("void f() { float x = 1 + sun.|\n float y; }"), ["color", "fade", "id"]);
    check("void f() { LIMIT(sun.co|, 1); }", "color", "fade");
    check("void f() { albedo.Sa| }", "Sample SampleLevel", "Load");
}

#[test]
fn swizzles() {
    check("void f() { sun.color.| }", "x y z xy xyz rgb", "w xyzw");
    check("void f() { sun.color.zy| }", "zy zyx zyz", "zyr zyw");
    check("void f(float2x2 m) { m.| }", "_m00 _m11", "_m22 x");
}

#[test]
fn names_in_scope() {
    check(
        "void f(float scale) { { int spent; } int size; s|\n int sooner; }",
        "scale size sun saturate static",
        "spent sooner albedo",
    );
    check("void f(float scale) { }\nstatic float x = s|", "sun", "scale");
    check("float Light::fade(float distance) { return co| }", "color cos", "id");
    check("template <typename Element> void f(Element each) { E| }", "Element each", "sun");
    check("void f() { L|", "Light LIMIT lerp", "sun");
    check("void f() { flo| }", "float4 floor", "sun");
    assert_eq!(labels("void f(float scale) { s| }")[0], "scale");
}

#[test]
fn qualified_names() {
    assert_eq!(labels("void f() { tone::| }"), ["map"]);
    check("void f() { vk::Raw| }", "RawBufferLoad", "sun");
}

#[test]
fn semantics_attributes_and_directives() {
    check("struct V { float4 p : | };", "SV_Position TEXCOORD", "sun");
    check("float4 main() : SV_T|", "SV_Target", "SV_GroupID");
    check("static float x = true ? 1 : s|", "sun", "SV_Position");
    check("[num|", "numthreads", "normalize");
    check("[[vk::bi|", "binding", "branch");
    check("#if|", "ifdef", "int");
}

#[test]
fn nothing_in_comments_and_strings() {
    for code in ["// sun.|", "/* s| */", "string s = \"s|\";"] {
        assert!(labels(code).is_empty(), "{code}");
    }
}

/// The active signature, with the active parameter in brackets.
fn active_signature(code: &str) -> String {
    let help = ask("signatureHelp", code);
    let index = |key: &str| help[key].as_u64().unwrap() as usize;
    let signature = &help["signatures"][index("activeSignature")];
    let [start, end] =
        serde_json::from_value(signature["parameters"][index("activeParameter")]["label"].clone()).unwrap();
    let label = signature["label"].as_str().unwrap();
    format!("{}[{}]{}", &label[..start], &label[start..end], &label[end..])
}

#[test]
fn signature_help() {
    assert_eq!(active_signature("void f() { tone::map(max(1, 2), (|"), "float tone::map(float x, [float white])");
    assert_eq!(active_signature("void f() { sun.fade(| }"), "float Light::fade([float distance])");
    assert_eq!(active_signature("void f() { LIMIT(1, |); }"), "#define LIMIT(value, [most])");
    assert!(active_signature("void f() { albedo.Sample(| }").contains("[SamplerState"));
    assert!(ask("signatureHelp", "void f() { max(1, 2); | }").is_null());
}
