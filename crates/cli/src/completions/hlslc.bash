_hlslc() {
    local word=${COMP_WORDS[COMP_CWORD]} words
    case ${COMP_WORDS[1]},$word in
        completions,*) words="@SHELLS@" ;;
        build,-*) words="@BUILD@" ;;
        glslang,-*) words="@GLSLANG@" ;;
        glslc,-*) words="@GLSLC@" ;;
        *,-*) words="@DXC@" ;;
    esac
    ((COMP_CWORD == 1)) && [[ $word != -* ]] && words="@SUBCOMMANDS@"
    COMPREPLY=($(compgen -W "$words" -- "$word"))
    [[ ${#COMPREPLY[@]} == 1 && $COMPREPLY == *= ]] && compopt -o nospace
    return 0
}
complete -o default -F _hlslc hlslc
