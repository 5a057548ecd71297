//! `hlslc build`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::{HLSLC, Project};

const MANIFEST: &str = r#"
[defaults]
args = ["-T", "ps_6_0"]

[[shader]]
file = "sky.hlsl"
output = "out/sky_{N}.spv"
permute = { N = [1, 2, 3, 4, 5, 6] }

[[shader]]
file = "flat.hlsl"
output = "out/flat.spv"
"#;

fn project() -> Project {
    let project = Project::new();
    project.write("shaders.toml", MANIFEST);
    project.write("tint.h", "#define TINT N / 2\n");
    project.write("flat.hlsl", "float4 main() : SV_Target { return 1; }");
    project
}

#[test]
fn outputs_equal_the_single_commands_whatever_the_threads_or_the_folder() {
    let project = project();
    for threads in [1, 5] {
        crate::succeed(
            project.command(HLSLC, &format!("build -j{threads}")).arg(project.path("shaders.toml")).current_dir("."),
        );
        for n in 1..=6 {
            assert_eq!(project.read(&format!("out/sky_{n}.spv")), project.module(&format!("sky.hlsl -DN={n}")));
        }
        fs::remove_dir_all(project.path("out")).unwrap();
    }
}

#[test]
fn a_headers_error_is_shown_once_and_the_other_jobs_go_on() {
    let project = project();
    project.write("tint.h", "#define TINT 1\nstatic float x = undeclared;");
    let messages = project.fail("build");
    assert_eq!(messages.matches("tint.h:2:18: error").count(), 1, "{messages}");
    assert!(messages.contains("1 written, 0 unchanged, 6 failed"), "{messages}");
    assert!(project.path("out/flat.spv").exists());
}

#[test]
fn unchanged_outputs_are_not_touched() {
    let project = project();
    project.run("build");
    let times = || ["out/sky_1.spv", "out/sky_6.spv"].map(|name| project.modified(name));
    let before = times();
    std::thread::sleep(Duration::from_millis(20));
    project.write("tint.h", "#if N == 6\n#define TINT 9\n#else\n#define TINT N / 2\n#endif\n");
    project.run("build");
    assert_eq!([times()[0] == before[0], times()[1] == before[1]], [true, false]);
}

#[test]
fn shards_together_build_everything_once() {
    let project = project();
    let built_by = |shard| {
        project.run(&format!("build --shard {shard}/3"));
        let count = fs::read_dir(project.path("out")).map_or(0, Iterator::count);
        _ = fs::remove_dir_all(project.path("out"));
        count
    };
    assert_eq!((1..=3).map(built_by).sum::<usize>(), 7);
}

/// A running `hlslc build --watch`.
struct Watch {
    child: Child,
    lines: mpsc::Receiver<String>,
}

impl Watch {
    fn start(project: &Project) -> Watch {
        let mut child = project.command(HLSLC, "build --watch").stderr(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let stderr = BufReader::new(child.stderr.take().unwrap());
        std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Watch { child, lines }
    }

    fn wait_for(&self, text: &str) {
        while !self.lines.recv_timeout(Duration::from_secs(60)).expect(text).contains(text) {}
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn watching_follows_renames_new_headers_and_the_manifest() {
    let project = project();
    let save_by_rename = |name, text: &str| {
        project.write("swap", text);
        fs::rename(project.path("swap"), project.path(name)).unwrap();
    };
    let watch = Watch::start(&project);
    watch.wait_for("7 written");
    let good = project.read("out/sky_1.spv");

    save_by_rename("tint.h", "#include \"new/folder/palette.h\"");
    watch.wait_for("0 written, 1 unchanged, 6 failed");
    assert_eq!(project.read("out/sky_1.spv"), good);

    if cfg!(target_os = "linux") {
        project.write("new/folder/Palette.h", "");
        watch.wait_for("differs only in letter case");
    }
    project.write("new/folder/palette.h", "#define TINT N + 10");
    watch.wait_for("6 written, 1 unchanged, 0 failed");
    assert_eq!(project.read("out/sky_1.spv"), project.module("sky.hlsl -DN=1"));

    save_by_rename("shaders.toml", "[[shader");
    watch.wait_for("shaders.toml:1:");
    save_by_rename("shaders.toml", &MANIFEST.replace("5, 6", "7"));
    watch.wait_for("1 written, 5 unchanged, 0 failed");

    project.write("common.rsp", "-T ps_6_0");
    save_by_rename("shaders.toml", &MANIFEST.replace(r#""-T", "ps_6_0""#, "'@common.rsp'"));
    watch.wait_for("0 written, 7 unchanged, 0 failed");
    save_by_rename("common.rsp", "-T ps_6_0 -Zi");
    watch.wait_for("7 written");
}
