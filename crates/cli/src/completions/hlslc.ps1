Register-ArgumentCompleter -Native -CommandName hlslc -ScriptBlock {
    param($word, $command)
    $subcommand = "$($command.CommandElements[1])"
    $words = if ($subcommand -eq 'completions') { '@SHELLS@' }
    elseif ($word.StartsWith('-')) {
        switch ($subcommand) {
            'build' { '@BUILD@' }
            'glslang' { '@GLSLANG@' }
            'glslc' { '@GLSLC@' }
            default { '@DXC@' }
        }
    }
    elseif ($subcommand -eq $word) { '@SUBCOMMANDS@' }
    "$words".Split(' ') | Where-Object { $_ -and $_.StartsWith($word) }
}
