//! Drives `hlslc lsp` from a real client.

use crate::{HLSLC, Project, succeed};

#[test]
fn neovim_edits_a_shader() {
    let project = Project::new();
    project.write("session.lua", include_str!("neovim.lua"));
    let mut neovim = project.command("nvim", "--clean --headless -n -l session.lua");
    let output = succeed(neovim.env("HLSLC", HLSLC).env("XDG_STATE_HOME", project.path("state")));
    assert_eq!(output.trim(), "done");
    assert_eq!(project.read("tint.h"), b"#define SHADE 0.5\n");
}
