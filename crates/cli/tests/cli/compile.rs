//! One command, one module.

use expect_test::expect;

use crate::{HLSLC, Project, SHADER, succeed};

#[test]
fn an_error_shows_its_include_and_macro_chain_and_keeps_the_old_output() {
    let project = Project::new();
    let good = project.module("sky.hlsl");
    project.write(
        "tint.h",
        "#define TINT shade()\n#define SCALED(x) (x * scael)\nstatic float scale;\nfloat shade() { return SCALED(2); }",
    );
    expect![[r#"
        In file included from sky.hlsl:1:
        tint.h:4:24: error: use of undeclared identifier 'scael'; did you mean 'scale'?
        float shade() { return SCALED(2); }
                               ^~~~~~
        tint.h:2:24: note: expanded from macro 'SCALED'
        #define SCALED(x) (x * scael)
                               ^~~~~
    "#]]
    .assert_eq(&project.fail("-T ps_6_0 sky.hlsl -Fo single.spv"));
    assert_eq!(project.read("single.spv"), good);
}

#[test]
fn warning_flags_hide_and_promote() {
    let project = Project::new();
    project.write("tint.h", "#define TINT 1\nfloat2 narrow(float3 v) { return v; }");
    assert!(project.fail("-T ps_6_0 sky.hlsl -WX").contains("tint.h:2:34: error: implicit truncation"));
    project.fail("-T ps_6_0 sky.hlsl -Werror=conversion");
    project.run("-T ps_6_0 sky.hlsl -WX -Wno-conversion");
    project.run("-T ps_6_0 sky.hlsl -WX -Wno-error=conversion -Fe log.txt");
    assert!(String::from_utf8(project.read("log.txt")).unwrap().contains("warning: implicit truncation"));
}

#[test]
fn encodings_and_line_endings_give_the_same_module() {
    let project = Project::new();
    let clean = project.module("sky.hlsl");
    let latin1 = [b"// \xa9 Andr\xe9\n", SHADER.as_bytes()].concat();
    for variant in [
        utf16(SHADER),
        latin1,
        format!("\u{feff}{SHADER}").into(),
        SHADER.replace('\n', "\r\n").into(),
        SHADER.trim().into(),
    ] {
        project.write("sky.hlsl", variant);
        assert_eq!(project.module("sky.hlsl"), clean);
    }
    project.write("sky.hlsl", &utf16(SHADER)[2..]);
    assert!(project.fail("-T ps_6_0 sky.hlsl").contains("neither UTF-8 nor UTF-16 with a byte-order mark"));
}

#[test]
fn response_files_and_manifests_may_come_from_windows() {
    let project = Project::new();
    project.write("my é/ß.hlsl", SHADER);
    project.write("args.rsp", utf16("# é\r\n/T ps_6_0\r\n/I ."));
    project.write("all.rsp", "\u{feff}@args.rsp \"my é\\ß.hlsl\"\r\n/Fo \"my é\\direct.spv\"");
    let manifest = "[[shader]]\r\nfile = 'my é\\ß.hlsl'\r\nargs = ['@args.rsp']\r\noutput = 'my é\\built.spv'";
    project.write("shaders.toml", utf16(manifest));
    project.run("@all.rsp");
    project.run("build");
    for output in ["my é/direct.spv", "my é/built.spv"] {
        assert_eq!(project.read(output), project.module("sky.hlsl"));
    }
}

#[test]
fn a_response_file_that_names_itself_is_an_error() {
    let project = Project::new();
    project.write("a.rsp", "@a.rsp @a.rsp");
    assert!(project.fail("@a.rsp").contains("nested more than 16 deep"));
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[cfg(unix)]
#[test]
fn the_parent_of_a_linked_folder_is_that_of_its_target() {
    let project = Project::new();
    project.write("engine/shaders/a.hlsl", "#include \"../tint.h\"\nTINT");
    project.write("engine/tint.h", "#define TINT right");
    std::os::unix::fs::symlink("engine/shaders", project.path("linked")).unwrap();
    assert!(project.run("linked/a.hlsl --emit preprocessed").contains("right"));
    assert!(project.run("-T ps_6_0 linked/a.hlsl -M").ends_with("/engine/tint.h\n"));
}

#[test]
fn a_module_that_cannot_be_listed_is_an_error() {
    let project = Project::new();
    project.write("tint.h", "[[vk::ext_instruction(9999)]] float future();\n#define TINT future()");
    project.module("sky.hlsl");
    assert!(project.fail("-T ps_6_0 sky.hlsl -Fc sky.txt").contains("inline SPIR-V that cannot be listed"));
}

#[test]
fn includes_are_sought_beside_each_includer_and_then_in_the_include_folders() {
    let project = Project::new();
    project.write("src/a.hlsl", "#include \"deep\\b.h\"\n#include <d.h>\n#include \"../src/c.h\"");
    project.write("src/deep/b.h", "#include \"c.h\"");
    project.write("src/c.h", "#pragma once\nbeside_main");
    project.write("src/d.h", "wrong");
    project.write("lib/c.h", "wrong");
    project.write("lib/d.h", "from_folder");
    let text = project.run("src\\a.hlsl -I lib --emit preprocessed");
    let words: Vec<_> = text.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).collect();
    assert_eq!(words, ["beside_main", "from_folder"]);
}

#[test]
fn pragma_once_knows_a_file_by_a_relative_and_an_absolute_path() {
    let project = Project::new();
    project.write("tint.h", "#pragma once\nstatic const float TINT = 1;");
    project.write("both.hlsl", format!("#include <tint.h>\n{SHADER}"));
    succeed(project.command(HLSLC, "-T ps_6_0 both.hlsl -I").arg(project.path("").canonicalize().unwrap()));
}

#[cfg(target_os = "linux")]
#[test]
fn an_include_in_the_wrong_case_says_so() {
    let project = Project::new();
    project.write("Common/Light.h", "");
    project.write("sky.hlsl", "#include \"common/light.h\"\nLight undeclared;");
    expect![[r#"
        sky.hlsl:1:10: error: 'common/light.h' file not found; 'Common/Light.h' differs only in letter case
        #include "common/light.h"
                 ^~~~~~~~~~~~~~~~
    "#]]
    .assert_eq(&project.fail("-T ps_6_0 sky.hlsl"));
}

#[cfg(unix)]
#[test]
fn output_goes_through_links_and_into_devices() {
    let project = Project::new();
    project.write("real.spv", "old");
    std::os::unix::fs::symlink("real.spv", project.path("single.spv")).unwrap();
    assert_eq!(project.module("sky.hlsl"), project.read("real.spv"));
    assert!(project.path("single.spv").is_symlink());
    assert!(project.run("-T ps_6_0 sky.hlsl -Fc /dev/stdout").contains("OpEntryPoint"));
    let mut log = tempfile::tempfile().unwrap();
    succeed(project.command(HLSLC, "-T ps_6_0 sky.hlsl -Fc /dev/stdout").stdout(log.try_clone().unwrap()));
    assert!(std::io::read_to_string(&mut log).unwrap().contains("OpEntryPoint"));
}

#[cfg(unix)]
#[test]
fn a_write_that_is_cut_short_leaves_the_old_output_whole() {
    let project = Project::new();
    project.write("sky.spv", "old");
    let script = "trap '' XFSZ; ulimit -f 0; exec \"$0\" -T ps_6_0 sky.hlsl -Fo sky.spv";
    let output = project.command("sh", "-c").args([script, HLSLC]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write 'sky.spv'"));
    assert_eq!(project.read("sky.spv"), b"old");
    assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), 3);

    // Without the trap, the signal kills the process in the middle of its write.
    let script = "ulimit -c 0; ulimit -f 1; exec \"$0\" -T ps_6_0 sky.hlsl -Fh sky.spv";
    assert_eq!(project.command("sh", "-c").args([script, HLSLC]).status().unwrap().code(), None);
    assert_eq!(project.read("sky.spv"), b"old");
}

#[test]
fn the_program_name_chooses_the_dialect() {
    let project = Project::new();
    let glslc = project.path("glslc").with_extension(std::env::consts::EXE_EXTENSION);
    #[cfg(unix)]
    std::os::unix::fs::symlink(HLSLC, &glslc).unwrap();
    #[cfg(not(unix))]
    std::fs::copy(HLSLC, &glslc).unwrap();
    succeed(&mut project.command(glslc, "-fshader-stage=frag -c sky.hlsl"));
    project.run("glslang -V -S frag -e main sky.hlsl");
    assert_eq!(project.read("sky.spv"), project.read("frag.spv"));
}

#[test]
fn standard_input_can_be_the_source() {
    let project = Project::new();
    let source = std::fs::File::open(project.path("sky.hlsl")).unwrap();
    succeed(project.command(HLSLC, "-T ps_6_0 - -Fo piped.spv").stdin(source));
    assert_eq!(project.read("piped.spv"), project.module("sky.hlsl"));
}

#[test]
fn the_ir_is_printed_after_a_pass_that_exists() {
    let project = Project::new();
    let output = project.command(HLSLC, "-T ps_6_0 sky.hlsl --print-after globals --verify-each").output().unwrap();
    let printed = String::from_utf8(output.stderr).unwrap();
    assert!(printed.starts_with("; after globals\n") && printed.matches("; after").count() == 1, "{printed}");
    assert!(project.fail("-T ps_6_0 sky.hlsl --print-after swept").contains("sweep"));
}

#[test]
fn timings_name_the_stages() {
    let output = Project::new().command(HLSLC, "-T ps_6_0 sky.hlsl --timings").output().unwrap();
    let table = String::from_utf8(output.stderr).unwrap();
    assert!(["preprocess", "check", "lower", "optimize", "emit"].iter().all(|stage| table.contains(stage)), "{table}");
}

#[cfg(unix)]
#[test]
fn bash_completes_the_flags_of_each_dialect() {
    let project = Project::new();
    let script =
        project.run("completions bash") + "COMP_WORDS=(hlslc glslang --inv); COMP_CWORD=2; _hlslc; echo $COMPREPLY";
    assert_eq!(succeed(project.command("bash", "-c").arg(script)), "--invert-y\n");
}

#[test]
fn generated_flags_page() {
    let project = Project::new();
    let section = |command: &str| {
        format!("\n## hlslc {command}--help\n\n```text\n{}```\n", project.run(&format!("{command}--help")))
    };
    let title = "# Flags\n\nThe help text of each command. `cargo xtask codegen` writes this page.\n".to_owned();
    let page = title + &["", "glslang ", "glslc ", "build "].map(section).concat();
    expect_test::expect_file!["../../../../docs/flags.md"].assert_eq(&page);
}
