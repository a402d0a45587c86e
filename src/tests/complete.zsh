# complete.zsh FOLDER ARGUMENTS...: types "ptx-tidy ARGUMENTS" and a tab at a real prompt that has
# the completions in FOLDER, and prints what each line became.
zmodload zsh/zpty
zpty shell 'TERM=dumb zsh -f -i'
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D"
zpty -w shell 'keep() { print -r -- $BUFFER >>lines; BUFFER= }; zle -N keep; bindkey "^B" keep'
zpty -w shell 'print re""ady'
zpty -r shell seen '*ready*'
for arguments in $@[2,-1]; do
    zpty -w -n shell "ptx-tidy $arguments"$'\t\C-b'
done
zpty -w shell 'print fini""shed'
zpty -r shell seen '*finished*'
zpty -d shell
cat lines
