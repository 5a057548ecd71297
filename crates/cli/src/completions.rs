//! `hlslc completions SHELL`: scripts made from the same tables as the parsers.

use hlslc::command_line::Dialect;

use crate::{Outcome, build, print};

const SUBCOMMANDS: &str = "build completions glslang glslc lsp";

/// Each shell's script, in which `@GROUP@` stands for the words of a group.
const SCRIPTS: &[(&str, &str)] = &[
    ("bash", include_str!("completions/hlslc.bash")),
    ("zsh", include_str!("completions/hlslc.zsh")),
    ("fish", include_str!("completions/hlslc.fish")),
    ("powershell", include_str!("completions/hlslc.ps1")),
];

pub fn run(args: &[String]) -> Outcome {
    let shells = SCRIPTS.iter().map(|(shell, _)| *shell).collect::<Vec<_>>().join(" ");
    let script = SCRIPTS.iter().find(|(shell, _)| matches!(args, [name] if name.eq_ignore_ascii_case(shell)));
    let (_, script) = script.ok_or(format!("completions needs the name of a shell, one of: {shells}"))?;
    let groups = [
        ("@SUBCOMMANDS@", SUBCOMMANDS.to_owned()),
        ("@SHELLS@", shells),
        ("@BUILD@", build::FLAGS.join(" ")),
        ("@DXC@", flags(Dialect::Dxc)),
        ("@GLSLANG@", flags(Dialect::Glslang)),
        ("@GLSLC@", flags(Dialect::Glslc)),
    ];
    print(groups.iter().fold(script.to_string(), |text, (group, words)| text.replace(group, words)).as_bytes())?;
    Ok(true)
}

fn flags(dialect: Dialect) -> String {
    let documented = dialect.flags().into_iter().filter(|flag| !flag.help.is_empty());
    documented.flat_map(|flag| flag.names.split(' ').take(2)).collect::<Vec<_>>().join(" ")
}
