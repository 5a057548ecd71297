#compdef hlslc
local flags
case $words[2] in
    completions) compadd @SHELLS@; return ;;
    build) flags=(@BUILD@) ;;
    glslang) flags=(@GLSLANG@) ;;
    glslc) flags=(@GLSLC@) ;;
    *) flags=(@DXC@) ;;
esac
if [[ $PREFIX == -* ]]; then
    compadd -- ${flags:#*=}
    compadd -S '' -- ${(M)flags:#*=}
else
    ((CURRENT == 2)) && compadd @SUBCOMMANDS@
    _files
fi
