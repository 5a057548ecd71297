use expect_test::expect;
use serde_json::{Value, json};

use crate::client::Client;

const COMMON: &str = "\
#ifndef COMMON
#define COMMON
#define SCALE(x) ((x) * gain)
struct Light { float3 color; float range; float fade(float d) { return d / range; } };
cbuffer Frame : register(b2, space1) { float3 eye; float gain; Light sun; };
// Halves a value.
float halve(float x);
namespace tone { enum Mode { Flat, Filmic = 4 }; static const uint Count = 2; }
#endif
";
const MAIN: &str = "\
#include \"common.h\"
#include \"common.h\"
Texture2D<float4> albedo : register(t3);
StructuredBuffer<Light> lights;
float exposure;
typedef Light Lamp;
float halve(float x) { return x / 2; }
int halve(int x) { return x >> 1; }
template <typename T> T unused(T first) { T copy = first; return copy; }
float4 main(float2 uv : TEXCOORD) : SV_Target {
    float weights[tone::Count] = { 1, exposure };
    Lamp lamp = lights[tone::Filmic];
    float range = halve(lamp.range) + SCALE(lamp.fade(1));
#if 0
    range = halve(0);
#endif
    return saturate(albedo.Load(int3(uv.xy, 0))) * range;
}
";
const OTHER: &str = "#include \"common.h\"\nfloat other() { return halve(sun.range); }";

fn client() -> Client {
    let mut client = Client::new(&[("main.hlsl", MAIN), ("common.h", COMMON), ("other.hlsl", OTHER)]);
    client.open("common.h");
    client
}

fn places(client: &Client, locations: &[Value]) -> String {
    let places = locations.iter().map(|it| client.place(it["uri"].as_str().unwrap(), &it["range"]));
    places.collect::<Vec<_>>().join(", ")
}

#[test]
fn hover() {
    let mut client = client();
    let mut text = String::new();
    let in_main = [
        "|albedo",
        "|exposure",
        "|weights",
        "|Lamp lamp",
        "|halve(lamp",
        "lamp.|range",
        "|SCALE",
        "::|Count",
        "|Filmic",
        "|saturate",
        "|Load",
        "uv.|xy",
        "|uv.xy",
    ];
    for (file, excerpt) in
        in_main.map(|it| ("main.hlsl", it)).into_iter().chain(["|Frame", "gain|;", "|Light"].map(|it| ("common.h", it)))
    {
        let hover = client.ask("hover", file, excerpt, json!({})).unwrap();
        let value = hover["contents"]["value"].as_str().unwrap_or("nothing");
        text += &format!("{}\n", value.replace("```hlsl\n", "").replace("\n```", "").replace("\n\n", " | "));
    }
    expect![[r#"
        Texture2D<float4> albedo | Set 0, binding 3
        float exposure | Offset 0 of `$Globals`, size 4
        float weights[2]
        typedef Light Lamp
        float halve(float x) | Halves a value.
        float Light::range | Offset 12 of `Light` in `Frame`, size 4 | Offset 12 of `Light` in `lights`, size 4
        #define SCALE(x) ((x) * gain)
        static const uint tone::Count = 2
        Mode Filmic = 4
        T<> saturate(T<> x) // T is half, float or double | Limits `x` to the range 0 to 1.
        float4 Load(int3 position, [int2 offset], [out uint status]) | Reads one texel; a texture with levels takes the level as the last component of `position`.
        float2 xy
        float2 uv : TEXCOORD
        cbuffer Frame | Set 1, binding 2, size 32
        float gain | Offset 12 of `Frame`, size 4
        struct Light {
            float3 color;
            float range;
        }
    "#]].assert_eq(&text);
}

#[test]
fn hover_keeps_bindings_while_the_code_is_broken() {
    let mut client = client();
    let before = client.ask("hover", "main.hlsl", "|albedo", json!({}));
    client.change("main.hlsl", &MAIN.replace("return saturate", "return ) saturate"));
    assert_eq!(client.ask("hover", "main.hlsl", "|albedo", json!({})), before);
}

#[test]
fn definition() {
    let mut client = client();
    for (file, excerpt, expected) in [
        ("main.hlsl", "\"com|mon.h\"", "common.h:1 "),
        ("main.hlsl", "|SCALE", "common.h:3 SCALE"),
        ("main.hlsl", "|halve(lamp", "main.hlsl:7 halve"),
        ("main.hlsl", "lamp.|range", "common.h:4 range"),
        ("main.hlsl", "lamp.fade|(", "common.h:4 fade"),
        ("main.hlsl", "* |range", "main.hlsl:13 range"),
        ("main.hlsl", "|Lamp lamp", "main.hlsl:6 Lamp"),
        ("main.hlsl", "<|Light>", "common.h:4 Light"),
        ("main.hlsl", "|tone::Count", "common.h:8 tone"),
        ("main.hlsl", "tone::|Count", "common.h:8 Count"),
        ("main.hlsl", "= |first", "main.hlsl:9 first"),
        ("main.hlsl", "|T copy", "main.hlsl:9 T"),
        ("main.hlsl", "|halve(0)", "main.hlsl:7 halve"),
        ("common.h", "* |gain", "common.h:5 gain"),
    ] {
        let found = client.ask("definition", file, excerpt, json!({})).unwrap();
        assert!(!found.is_null(), "{excerpt}");
        assert_eq!(places(&client, &[found]), expected, "{excerpt}");
    }
    assert_eq!(client.ask("definition", "main.hlsl", "|saturate", json!({})), Ok(Value::Null));
}

#[test]
fn references_tell_overloads_and_scopes_apart_and_reach_closed_files() {
    let mut client = client();
    let mut references = |excerpt, with_declarations: bool| {
        let params = json!({ "context": { "includeDeclaration": with_declarations } });
        let found = client.ask("references", "main.hlsl", excerpt, params).unwrap();
        places(&client, found.as_array().unwrap())
    };
    assert_eq!(
        references("|halve(lamp", true),
        "common.h:7 halve, main.hlsl:7 halve, main.hlsl:13 halve, other.hlsl:2 halve"
    );
    assert_eq!(references("lamp.|range", false), "common.h:4 range, main.hlsl:13 range, other.hlsl:2 range");
    assert_eq!(references("* |range", true), "main.hlsl:13 range, main.hlsl:17 range");
    assert_eq!(references("|SCALE", true), "common.h:3 SCALE, main.hlsl:13 SCALE");
}

#[test]
fn rename_reaches_into_macros_and_refuses_what_it_cannot_do() {
    let mut client = client();
    let edit = client.ask("rename", "common.h", "float |gain", json!({ "newName": "boost" })).unwrap();
    let [(uri, edits)] = edit["changes"].as_object().unwrap().iter().collect::<Vec<_>>()[..] else { panic!("{edit}") };
    let edits: Vec<_> = edits.as_array().unwrap().iter().map(|edit| client.place(uri, &edit["range"])).collect();
    assert_eq!(edits, ["common.h:3 gain", "common.h:5 gain"]);

    assert!(client.ask("rename", "common.h", "float |gain", json!({ "newName": "return" })).is_err());
    assert!(client.ask("prepareRename", "main.hlsl", "|saturate", json!({})).is_err());
    client.change("main.hlsl", "#define GET(n) n##_a\nfloat x_a;\nfloat f() { return GET(x); }");
    assert!(client.ask("rename", "main.hlsl", "|x_a", json!({ "newName": "y" })).unwrap_err().contains("##"));
}

#[test]
fn outline() {
    fn show(symbols: &Value) -> String {
        let one = |it: &Value| {
            let children = Some(show(&it["children"])).filter(|text| !text.is_empty()).map(|text| format!("({text})"));
            let lines = it["range"]["end"]["line"].as_u64().unwrap() - it["range"]["start"]["line"].as_u64().unwrap();
            format!("{}{}{}", it["name"].as_str().unwrap(), children.unwrap_or_default(), "+".repeat(lines as usize))
        };
        symbols.as_array().unwrap().iter().map(one).collect::<Vec<_>>().join(" ")
    }
    let mut client = client();
    let mut outline = |file| show(&client.ask("documentSymbol", file, "|", json!({})).unwrap());
    assert_eq!(
        outline("common.h"),
        "COMMON SCALE Light(color range fade) Frame(eye gain sun) halve tone(Mode(Flat Filmic) Count)"
    );
    assert_eq!(outline("main.hlsl"), "albedo lights exposure Lamp halve halve unused main++++++++");
}

#[test]
fn semantic_tokens_and_inactive_regions() {
    const LEGEND: &str =
        "namespace type struct enum typeParameter parameter variable property enumMember function method macro comment";
    let mut client = client();
    let mut lines_of = |file| {
        let data = client.ask("semanticTokens/full", file, "|", json!({})).unwrap()["data"].take();
        let (mut line, mut start, mut text) = (0, 0, String::new());
        for &[lines, columns, length, kind, _] in serde_json::from_value::<Vec<usize>>(data).unwrap().as_chunks().0 {
            (line, start) = (line + lines, if lines > 0 { columns } else { start + columns });
            let range =
                json!({ "start": { "line": line, "character": start }, "end": { "character": start + length } });
            let kind = LEGEND.split(' ').nth(kind).unwrap();
            text += &format!("{}{}={kind}", if lines > 0 { "\n" } else { " " }, client.text_in(file, &range));
        }
        text
    };
    expect![[r#"

        Texture2D=type float4=type albedo=variable
        StructuredBuffer=type Light=struct lights=variable
        float=type exposure=variable
        Light=struct Lamp=struct
        float=type halve=function float=type x=parameter x=parameter
        int=type halve=function int=type x=parameter x=parameter
        T=typeParameter T=typeParameter unused=function T=typeParameter first=parameter T=typeParameter copy=variable first=parameter copy=variable
        float4=type main=function float2=type uv=parameter
        float=type weights=variable tone=namespace Count=variable exposure=variable
        Lamp=struct lamp=variable lights=variable tone=namespace Filmic=enumMember
        float=type range=variable halve=function lamp=variable range=property SCALE=macro lamp=variable fade=method
            range = halve(0);=comment
        saturate=function albedo=variable Load=method int3=type uv=parameter xy=property range=variable"#]].assert_eq(&lines_of("main.hlsl"));
    assert!(!lines_of("common.h").contains("comment"), "the second #include skips what the first one read");
}
