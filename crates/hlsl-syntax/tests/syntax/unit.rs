use expect_test::expect;
use hlsl_syntax::*;

use crate::preprocess_text;

const SOURCE: &str = "
namespace a::b { struct S { int f() { return 1; } int x; void g() const { } }; }
cbuffer C : register(b0) { int y; };
float4 main() : SV_Target { return 0; }
static int z[] = { 1 }; static int z[] = { 1 };";

fn declarations(text: &str) -> Vec<Declaration> {
    let unit = Unit::new(preprocess_text(text));
    unit.items()
        .iter()
        .filter_map(|item| if let Item::Declaration(it) = item { Some(it.clone()) } else { None })
        .collect()
}

#[test]
fn bodies_are_cut_out_of_declarations() {
    let describe = |item: &Item| match item {
        Item::Declaration(declaration) => format!("{:?} {:?}\n", declaration.chunk, declaration.bodies),
        Item::NamespaceOpen(name, _) => format!("open {name}\n"),
        Item::NamespaceClose => "close\n".into(),
    };
    expect![[r#"
        open a
        open b
        struct S { int f ( ) {0} int x ; void g ( ) const {1} } ; [{ return 1 ; }, { }]
        close
        close
        cbuffer C : register ( b0 ) { int y ; } []
        float4 main ( ) : SV_Target {0} [{ return 0 ; }]
        static int z [ ] = { 1 } ; []
        static int z [ ] = { 1 } ; []
    "#]]
    .assert_eq(&Unit::new(preprocess_text(SOURCE)).items().iter().map(describe).collect::<String>());
}

#[test]
fn keys_are_unique_and_survive_edits_elsewhere() {
    let before = declarations(SOURCE);
    let after = declarations(&format!("int first;\n{}", SOURCE.replace("return 0;", "return /* edited */ 2;")));
    let keys = |list: &[Declaration]| list.iter().map(|it| it.key).collect::<Vec<_>>();
    assert_eq!(keys(&before), keys(&after[1..]));
    assert_eq!(before.iter().zip(&after[1..]).filter(|(old, new)| old != new).count(), 1);
    assert_eq!(before[3].chunk, before[4].chunk);
    assert_ne!(before[3].key, before[4].key);
}

#[test]
fn pack_matrix_is_part_of_a_chunk() {
    let list = declarations("float2x2 m;\n#pragma pack_matrix(row_major)\nfloat2x2 m;");
    assert_eq!([list[0].chunk.pack_matrix(), list[1].chunk.pack_matrix()], [None, Some(PackMatrix::RowMajor)]);
    assert_ne!(list[0].chunk, list[1].chunk);
}

#[test]
fn every_token_leads_back_to_its_text() {
    let unit = Unit::new(preprocess_text(SOURCE));
    for Declaration { key, chunk: declaration, bodies } in declarations(SOURCE) {
        let bodies = bodies.into_iter().enumerate().map(|(index, body)| (key.body(index), body));
        for (chunk, tokens) in bodies.chain([(key, declaration)]) {
            for (_, offset, text) in tokens.tokens().filter(|token| token.0 != SyntaxKind::CutBody) {
                let loc = Loc { chunk, offset };
                let range = unit.position(loc).unwrap().range;
                assert_eq!(&SOURCE[range.start as usize..range.end as usize], text);
                assert_eq!(unit.loc(unit.token_index(loc).unwrap()), Some(loc));
            }
        }
    }
}
