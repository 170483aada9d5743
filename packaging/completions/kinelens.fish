complete -c kinelens -a '(kinelens --complete (commandline -opc)[2..] "$(commandline -ct)" 2>/dev/null)'
