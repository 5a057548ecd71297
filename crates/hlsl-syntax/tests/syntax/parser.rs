use expect_test::{Expect, expect};
use hlsl_syntax::{ast::Element, *};

use crate::{errors, parse_unit, preprocess_text};

/// Nodes as `Kind(children)`; a type's name has a `'` before it.
fn show(element: Element<'_>) -> String {
    match element.kind() {
        SyntaxKind::TypeName => format!("'{}", element.text()),
        _ if element.is_token() => element.text().into(),
        kind => format!("{kind:?}[{}]", element.children().map(show).collect::<Vec<_>>().join(" ")),
    }
}

/// Shows each declaration and each statement on a line.
fn check(text: &str, expected: Expect) {
    assert_eq!(errors(text), "");
    let mut lines = String::new();
    for (_, tree) in parse_unit(&Unit::new(preprocess_text(text))) {
        let parent = tree.root().child(SyntaxKind::Block).unwrap_or(tree.root());
        lines.extend(parent.children().filter(|child| !child.is_token()).map(|child| show(child) + "\n"));
    }
    expected.assert_eq(&lines);
}

fn check_body(text: &str, expected: Expect) {
    check(&format!("void main() {{ {text} }}"), expected);
}

#[test]
fn precedence_and_associativity() {
    check_body(
        "a = b += c ? d : a || b && c | d == -a++ - b - c * d, f; a.x[1](b).y;",
        expect![[r#"
        Function['void main ( ) {0}]
        ExprStmt[Binary[Binary[a = Binary[b += Conditional[c ? d : Binary[a || Binary[b && Binary[c | Binary[d == Binary[Binary[Prefix[- Postfix[a ++]] - b] - Binary[c * d]]]]]]]]] , f] ;]
        ExprStmt[Member[Call[Index[Member[a . x] [ 1 ]] ( b )] . y] ;]
    "#]],
    );
}

#[test]
fn casts_depend_on_what_a_name_is() {
    check_body(
        "(int)-a; (a)-b; (float[2])a; (Other)0; (const unsigned int)a; (float(a)); sizeof(int) + sizeof(a);",
        expect![[r#"
            Function['void main ( ) {0}]
            ExprStmt[Cast[( TypeId['int] ) Prefix[- a]] ;]
            ExprStmt[Binary[Paren[( a )] - b] ;]
            ExprStmt[Cast[( TypeId['float Dimension[[ 2 ]]] ) a] ;]
            ExprStmt[Cast[( TypeId['Other] ) 0] ;]
            ExprStmt[Cast[( TypeId[const unsigned 'int] ) a] ;]
            ExprStmt[Paren[( Construct['float ( a )] )] ;]
            ExprStmt[Binary[Sizeof[sizeof ( TypeId['int] )] + Sizeof[sizeof Paren[( a )]]] ;]
        "#]],
    );
}

#[test]
fn angles_depend_on_what_a_name_is() {
    check_body(
        "Box<Box<int>> x; vector<int, (a > b)>(1); make<3>(a); f(a < b, c > (d)); a.Load<Other>(0); f(a.x < b, c > (d));
         a.get<b, 2>(c); f(a.count < b, c.count > (d));",
        expect![[r#"
            Function['void main ( ) {0}]
            VarDecl[TypePath[Box TemplateArgs[< TypeId[TypePath[Box TemplateArgs[< TypeId['int] >]]] >]] Declarator[x] ;]
            ExprStmt[Construct[TypePath[vector TemplateArgs[< TypeId['int] , Paren[( Binary[a > b] )] >]] ( 1 )] ;]
            ExprStmt[Call[Path[make TemplateArgs[< 3 >]] ( a )] ;]
            ExprStmt[Call[f ( Binary[a < b] , Binary[c > Paren[( d )]] )] ;]
            ExprStmt[Call[Member[a . Load TemplateArgs[< Other >]] ( 0 )] ;]
            ExprStmt[Call[f ( Binary[Member[a . x] < b] , Binary[c > Paren[( d )]] )] ;]
            ExprStmt[Call[Member[a . get TemplateArgs[< b , 2 >]] ( c )] ;]
            ExprStmt[Call[f ( Binary[Member[a . count] < b] , Binary[Member[c . count] > Paren[( d )]] )] ;]
        "#]],
    );
}

#[test]
fn local_names_hide_outer_ones_until_their_scope_ends() {
    check_body(
        "{ int vector; vector < a; typedef int a; (a)-b; } (a)-b; vector<int, 2> v;",
        expect![[r#"
        Function['void main ( ) {0}]
        Block[{ VarDecl['int Declarator[vector] ;] ExprStmt[Binary[vector < a] ;] Typedef[typedef 'int Declarator[a] ;] ExprStmt[Cast[( TypeId['a] ) Prefix[- b]] ;] }]
        ExprStmt[Binary[Paren[( a )] - b] ;]
        VarDecl[TypePath[vector TemplateArgs[< TypeId['int] , 2 >]] Declarator[v] ;]
    "#]],
    );
}

#[test]
fn contextual_words_are_names_unless_a_type_follows() {
    check(
        "void f(triangle V line[3], sample float4 sample, in payload P payload, inout payload p) { sample = point; }",
        expect![[r#"
            Function['void f ( Param[triangle 'V line Dimension[[ 3 ]]] , Param[sample 'float4 sample] , Param[in payload 'P payload] , Param[inout 'payload p] ) {0}]
            ExprStmt[Binary[sample = point] ;]
        "#]],
    );
}

#[test]
fn statements() {
    check_body(
        "[unroll(2)] for (int i = 0; a; ) if (int x = b) break; else continue; do ; while (a); switch (a) { case 1: default: discard; }",
        expect![[r#"
            Function['void main ( ) {0}]
            For[AttributeList[[ Attribute[unroll ( 2 )] ]] for ( VarDecl['int Declarator[i = 0] ;] ForCondition[a] ; ) If[if ( VarDecl['int Declarator[x = b]] ) Jump[break ;] else Jump[continue ;]]]
            DoWhile[do EmptyStmt[;] while ( a ) ;]
            Switch[switch ( a ) Block[{ Case[case 1 :] Case[default :] Jump[discard ;] }]]
        "#]],
    );
}

#[test]
fn structs_templates_and_operators() {
    check(
        "template <typename T, int N = 2> struct S : B { T x : 3; uint : 5; T operator()(T y) const { } };
         template <> int make<int>();
         template struct S<int>;
         template <typename T> static const int same<T, T> { 1 };
         template <template <typename> class C> void h(C<int> c = C<int>(1));
         template <typename T> void S<T>::g() { }
         enum class E : uint { A = 1, B, };
         using V [[vk::ext_capability(39)]] = typename S<int>::type[2];",
        expect![[r#"
            Template[template < TypeParam[typename T] , Param['int N = 2] > VarDecl[StructDef[struct S BaseList[: 'B] { VarDecl['T Declarator[x BitField[: 3]] ;] VarDecl['uint Declarator[BitField[: 5]] ;] Function['T operator() ( Param['T y] ) const {0}] }] ;]]
            Template[template < > Function['int make TemplateArgs[< TypeId['int] >] ( ) ;]]
            Ignored[template VarDecl[StructDef[struct S TemplateArgs[< TypeId['int] >]] ;]]
            Template[template < TypeParam[typename T] > VarDecl[static const 'int Declarator[same TemplateArgs[< TypeId['T] , TypeId['T] >] InitList[{ 1 }]] ;]]
            Template[template < TypeParam[template Ignored[< TypeParam[typename] >] class C] > Function['void h ( Param[TypePath[C TemplateArgs[< TypeId['int] >]] c = Construct[TypePath[C TemplateArgs[< TypeId['int] >]] ( 1 )]] ) ;]]
            Template[template < TypeParam[typename T] > Function['void Qualifier[S TemplateArgs[< TypeId['T] >] ::] g ( ) {0}]]
            VarDecl[EnumDef[enum class E : TypeId['uint] { Enumerator[A = 1] , Enumerator[B] , }] ;]
            Alias[using V AttributeList[[ [ Attribute[vk :: ext_capability ( 39 )] ] ]] = TypeId[typename TypePath[S TemplateArgs[< TypeId['int] >] :: type] Dimension[[ 2 ]]] ;]
        "#]],
    );
}

#[test]
fn bindings_and_attributes() {
    check(
        "[[vk::binding(1 + 2), vk::x]] Texture2D t[] : register(t0, space1);
         cbuffer C : register(b0) { row_major float4 m : packoffset(c1.y); }
         layout(set = 1, push_constant) tbuffer T { };",
        expect![[r#"
            VarDecl[AttributeList[[ [ Attribute[vk :: binding ( Binary[1 + 2] )] , Attribute[vk :: x] ] ]] 'Texture2D Declarator[t Dimension[[ ]] Register[: register ( t0 , space1 )]] ;]
            Cbuffer[cbuffer C Register[: register ( b0 )] { VarDecl[row_major 'float4 Declarator[m PackOffset[: packoffset ( c1 . y )]] ;] }]
            Cbuffer[Layout[layout ( LayoutItem[set = 1] , LayoutItem[push_constant] )] tbuffer T { }]
        "#]],
    );
}

#[test]
fn effect_syntax_is_set_aside() {
    check(
        "float x : X <string name = \"x\";> = 1; SamplerState s { Filter = A; }; sampler t = sampler_state { Texture = <u>; };
         technique10 T { pass P { PixelShader = compile ps_2_0 f(); } } int after;",
        expect![[r#"
            VarDecl['float Declarator[x Semantic[: X] Ignored[< string name = "x" ; >] = 1] ;]
            VarDecl['SamplerState Declarator[s Ignored[{ Filter = A ; }]] ;]
            VarDecl['sampler Declarator[t Ignored[= sampler_state { Texture = < u > ; }]] ;]
            Ignored[technique10 T { pass P { PixelShader = compile ps_2_0 f ( ) ; } }]
            VarDecl['int Declarator[after] ;]
        "#]],
    );
}

#[test]
fn each_fault_is_reported_once_and_parsing_goes_on() {
    let text = "\
void f() {
    int x = 1
    a = (b + ;
    f(a b, c);
    a.;
    if (a { return; }
    int in = @;
}
struct S { int x }
float* p;
void g(int a, ) { else; }
}
namespace open { int y;";
    expect![[r#"
        2:13: expected ';'
        3:14: expected an expression
        4:7: expected ')'
        5:7: expected a member's name
        6:9: expected ')'
        7:9: expected a name, but 'in' is a reserved word
        9:16: expected ';'
        10:1: expected ';'
        11:15: expected a type
        11:19: 'else' without 'if'
        12:1: '}' closes nothing
        13:23: expected '}'
    "#]]
    .assert_eq(&errors(text));
}

#[test]
fn operators_in_template_arguments() {
    check_body(
        "Box<a >= 4, b < c, d >> 1>::value; make<Box<vector<int, 2>>>(a); (typename Box<int>::type(a));",
        expect![[r#"
            Function['void main ( ) {0}]
            ExprStmt[Path[Box TemplateArgs[< Binary[a >= 4] , Binary[b < c] , Binary[d >> 1] >] :: value] ;]
            ExprStmt[Call[Path[make TemplateArgs[< TypeId[TypePath[Box TemplateArgs[< TypeId[TypePath[vector TemplateArgs[< TypeId['int] , 2 >]]] >]]] >]] ( a )] ;]
            ExprStmt[Paren[( Construct[typename TypePath[Box TemplateArgs[< TypeId['int] >] :: type] ( a )] )] ;]
        "#]],
    );
}

#[test]
fn declarators_in_parentheses() {
    check_body(
        "float (x) = 1, ((y)[2])[3]; f(a); float4(a)[0].x; int z(a + 1); int typedef T, F(int);",
        expect![[r#"
            Function['void main ( ) {0}]
            VarDecl['float Declarator[( x ) = 1] , Declarator[( ( y ) Dimension[[ 2 ]] ) Dimension[[ 3 ]]] ;]
            ExprStmt[Call[f ( a )] ;]
            ExprStmt[Member[Index[Construct['float4 ( a )] [ 0 ]] . x] ;]
            VarDecl['int Declarator[z ( Binary[a + 1] )] ;]
            Typedef['int typedef Declarator[T] , Declarator[F Parameters[( Param['int] )]] ;]
        "#]],
    );
}

#[test]
fn the_arms_of_a_chain_are_siblings() {
    check_body(
        "if (a) ; else [flatten] if (b) if (c) ; else ; else if (d) ; else ;",
        expect![[r#"
        Function['void main ( ) {0}]
        If[if ( a ) EmptyStmt[;] else ElseIf[AttributeList[[ Attribute[flatten] ]] if ( b ) If[if ( c ) EmptyStmt[;] else EmptyStmt[;]]] else ElseIf[if ( d ) EmptyStmt[;]] else EmptyStmt[;]]
    "#]],
    );
}
