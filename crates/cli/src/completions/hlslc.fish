function __hlslc_wants_flag
    string match -q -- '-*' (commandline -ct)
end
complete -c hlslc -n __fish_is_first_arg -a '@SUBCOMMANDS@'
complete -c hlslc -n '__fish_seen_subcommand_from completions' -f -a '@SHELLS@'
complete -c hlslc -n '__hlslc_wants_flag; and __fish_seen_subcommand_from build' -a '@BUILD@'
complete -c hlslc -n '__hlslc_wants_flag; and __fish_seen_subcommand_from glslang' -a '@GLSLANG@'
complete -c hlslc -n '__hlslc_wants_flag; and __fish_seen_subcommand_from glslc' -a '@GLSLC@'
complete -c hlslc -n '__hlslc_wants_flag; and not __fish_seen_subcommand_from @SUBCOMMANDS@' -a '@DXC@'
