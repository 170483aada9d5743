#compdef kinelens
local -a found
found=(${(f)"$(kinelens --complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
compadd -S '' -- ${(M)found:#*=}
compadd -- ${found:#*=}
(( $#found )) || _files
