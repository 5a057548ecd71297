use std::path::Path;

use expect_test::expect;
use hlsl_lower::options::{BindingShift, ResourceClass, Stage};

use super::*;

fn tasks(dialect: Dialect, line: &str) -> Result<Vec<Task>, ArgumentError> {
    match parse(dialect, &line.split(' ').collect::<Vec<_>>())? {
        Command::Compile { tasks, .. } => Ok(tasks),
        other => panic!("{other:?}"),
    }
}

fn task(dialect: Dialect, line: &str) -> Task {
    tasks(dialect, line).unwrap().remove(0)
}

/// Each line's outputs, or its error.
fn outcomes(dialect: Dialect, lines: &[&str]) -> String {
    let describe = |Output { product, path }: &Output| {
        format!("{product:?} > {}", path.as_deref().unwrap_or("-".as_ref()).display())
    };
    let outcome = |line| match tasks(dialect, line) {
        Ok(tasks) => tasks.iter().flat_map(|task| &task.outputs).map(describe).collect::<Vec<_>>().join(", "),
        Err(error) => format!("error: {error}"),
    };
    lines.iter().map(|line| format!("{line}\n    {}\n", outcome(line))).collect()
}

#[test]
fn no_flag_hides_another() {
    assert_eq!(dxc::GRAMMAR.table.shadowed(), [""; 0]);
    assert_eq!(glslc::GRAMMAR.table.shadowed(), [""; 0]);
    // Alone it means HLSL; with a value it defines a macro.
    assert_eq!(glslang::GRAMMAR.table.shadowed(), ["-D"]);
}

#[test]
fn joined_separate_and_slash_spellings_agree() {
    let separate = task(Dialect::Dxc, "-T ps_6_2 -E shade -D N=2 -I inc/sub -Fo /out/a.spv -Zi /Data/a.hlsl");
    assert_eq!(separate.job.file, Path::new("/Data/a.hlsl"));
    assert_eq!(task(Dialect::Dxc, "-Tps_6_2 -Eshade -DN=2 -Iinc\\sub -Fo/out/a.spv -Zi /Data/a.hlsl"), separate);
    assert_eq!(task(Dialect::Dxc, "/Data/a.hlsl /T ps_6_2 /Eshade /DN=2 /Iinc/sub /Fo/out/a.spv /Zi"), separate);
}

#[test]
fn debug_information_records_the_arguments_but_not_the_files() {
    let options = task(Dialect::Dxc, "/T ps_6_0 a.hlsl -Fo a.spv -DN=1 -MD --timings -fspv-debug=vulkan").job.options;
    assert_eq!(options.recorded_arguments, "-T ps_6_0 -DN=1 -fspv-debug=vulkan");
}

#[test]
fn glslang_and_glslc_spell_the_same_options() {
    let glslang = task(
        Dialect::Glslang,
        "-D -V -S frag -e ps --amb --stb 8 --ssb vert 4 --rsb t0 1 2 --target-env vulkan1.1 -DA a.fx",
    );
    let glslc = "-x hlsl -fshader-stage=fragment -fentry-point=ps -fauto-bind-uniforms -ftexture-binding-base 8 \
                 -fresource-set-binding t0 1 2 --target-env=vulkan1.1 -DA a.fx";
    assert_eq!(glslang.job, task(Dialect::Glslc, glslc).job);
    assert_eq!(glslang.job.options.lowering.stage, Some(Stage::Pixel));
}

#[test]
fn a_shift_for_one_set_comes_after_the_general_one() {
    let shifts =
        task(Dialect::Glslang, "-V --stb frag 25 2 70 6 --stb 20 a.frag.hlsl").job.options.lowering.bindings.shifts;
    let shift = |amount, space| BindingShift { class: ResourceClass::Texture, space, amount };
    assert_eq!(shifts, [shift(20, None), shift(25, Some(2)), shift(70, Some(6))]);
}

#[test]
fn response_files_nest_and_keep_backslashes() {
    let files = |path: &Path| match path.to_str()? {
        "outer" => Some("# a comment\r\n-I \"my dir\\inc\"\r\n@inner".into()),
        "inner" => Some("-DA=\\\"b\\\"".into()),
        "loop" => Some("@loop".into()),
        _ => None,
    };
    let expand = |arg: &str| expand_response_files(vec![arg.to_owned()], &files);
    assert_eq!(expand("@outer").unwrap(), ["-I", "my dir\\inc", "-DA=\"b\""]);
    assert!(expand("@loop").unwrap_err().to_string().contains("nested"));
    assert!(expand("@missing").is_err());
}

#[test]
fn dxc_outputs_and_errors() {
    let lines = [
        "-Tps_6_0 a.hlsl",
        "-Tps_6_0 a.hlsl -Eshade -Fh a.h -Fc a.txt -MD",
        "-Tps_6_0 a.hlsl -Fo a.spv -M",
        "-P a.hlsl",
        "/P out.txt a.hlsl",
        "-Tps_6_0 a.hlsl --emit=ir",
        "a.hlsl",
        "-Tps_6_0 a.hlsl b.hlsl -P",
        "-Tps_6_9 a.hlsl",
        "-Tps_6_0 a.hlsl -fvk-invert-x",
        "-Tps_6_0 a.hlsl -enable-16bit-types",
        "-Tps_6_0 a.hlsl -fvk-b-shift -1 0",
        "-Tps_6_0 a.hlsl -HV 2015",
        "-Tps_6_0 a.hlsl -Fo",
    ];
    expect![[r#"
        -Tps_6_0 a.hlsl
            Assembly > -
        -Tps_6_0 a.hlsl -Eshade -Fh a.h -Fc a.txt -MD
            Array(Bytes { name: "g_shade" }) > a.h, Depfile { target: "a.h" } > a.d, Assembly > a.txt
        -Tps_6_0 a.hlsl -Fo a.spv -M
            Depfile { target: "a.spv" } > -
        -P a.hlsl
            Dump(Preprocessed) > a.i
        /P out.txt a.hlsl
            Dump(Preprocessed) > out.txt
        -Tps_6_0 a.hlsl --emit=ir
            Dump(Ir) > -
        a.hlsl
            error: no target profile; give one with -T, such as -T ps_6_0
        -Tps_6_0 a.hlsl b.hlsl -P
            Dump(Preprocessed) > a.hlsl
        -Tps_6_9 a.hlsl
            error: Shader Model 6.9 is not supported; the newest is 6.8
        -Tps_6_0 a.hlsl -fvk-invert-x
            error: unknown argument '-fvk-invert-x'; did you mean '-fvk-invert-y'?
        -Tps_6_0 a.hlsl -enable-16bit-types
            error: -enable-16bit-types needs Shader Model 6.2 and HLSL 2018, or later
        -Tps_6_0 a.hlsl -fvk-b-shift -1 0
            error: invalid value '-1' for '-fvk-b-shift': expected a non-negative integer
        -Tps_6_0 a.hlsl -HV 2015
            error: invalid value '2015' for '-HV': expected one of 2016, 2017, 2018, 2021, 202x
        -Tps_6_0 a.hlsl -Fo
            error: argument to '-Fo' is missing
    "#]]
    .assert_eq(&outcomes(Dialect::Dxc, &lines));
}

#[test]
fn glslang_outputs_and_errors() {
    let lines = [
        "-V a.vert.hlsl --depfile d",
        "-D -V --vn code -o a.h a.frag",
        "-D -i a.frag",
        "-V a.frag",
        "-V a.hlsl",
        "-D -G a.frag",
    ];
    expect![[r#"
        -V a.vert.hlsl --depfile d
            Binary > vert.spv, Depfile { target: "vert.spv" } > d
        -D -V --vn code -o a.h a.frag
            Array(Words { name: "code" }) > a.h
        -D -i a.frag
            Dump(Tree) > -
        -V a.frag
            error: 'a.frag' would be read as GLSL, and hlslc only compiles HLSL; if it is HLSL, pass -D or end its name in .hlsl
        -V a.hlsl
            error: the name 'a.hlsl' does not tell its stage; give one with -S
        -D -G a.frag
            error: '-G' is not supported: hlslc writes SPIR-V for Vulkan, not for OpenGL
    "#]].assert_eq(&outcomes(Dialect::Glslang, &lines));
}

#[test]
fn glslc_outputs_and_errors() {
    let lines = [
        "-c -MD s/a.frag.hlsl -xhlsl b.vert",
        "-xhlsl -S a.frag",
        "-xhlsl a.frag -mfmt=c -o -",
        "-M a.hlsl",
        "a.frag -x hlsl",
    ];
    expect![[r#"
        -c -MD s/a.frag.hlsl -xhlsl b.vert
            Binary > a.frag.spv, Depfile { target: "a.frag.spv" } > a.frag.spv.d, Binary > b.vert.spv, Depfile { target: "b.vert.spv" } > b.vert.spv.d
        -xhlsl -S a.frag
            Assembly > a.frag.spvasm
        -xhlsl a.frag -mfmt=c -o -
            Array(Initializer) > -
        -M a.hlsl
            Depfile { target: "a.spv" } > -
        a.frag -x hlsl
            error: 'a.frag' would be read as GLSL, and hlslc only compiles HLSL; if it is HLSL, pass -x hlsl or end its name in .hlsl
    "#]].assert_eq(&outcomes(Dialect::Glslc, &lines));
}
