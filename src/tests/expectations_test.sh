#!/bin/bash
# Checks the files under testdata/check, or the files and folders given as arguments.
#
#   //! flags: -c                on the first line, gives options
#   //! error rule-name          marks a finding on this line; likewise warning and note
#   //! error rule-name: words   also wants those words in its message
#
# Where comments start with # or ;, the marks start with #! or ;!.
# A line may have several marks, and every finding needs one. Where FILE.fixed exists, it is what
# --fix --unsafe-fixes must make of FILE; where FILE.out exists, it is the text output. To record
# either, create it empty and run this script with UPDATE=1.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

check_file() {
    local file=$1 name=${1##*/} output=$PWD/output flags status=0
    read -ra flags < <(sed -n '1s|\r$||; 1s|^.*[/#;]! flags:||p' "$file" && echo)
    cd "${file%/*}"
    "$tidy" --format=short --max-errors=0 "${flags[@]}" "$name" >"$output" || status=$?
    [ "$status" -le 1 ] || fail "exit status $status"
    awk -f "$root/src/tests/expectations.awk" "$name" "$output"
    if [ -e "$file.out" ]; then
        "$tidy" "${flags[@]}" "$name" >"$output" || [ $? -eq 1 ]
        expect_recorded "$output" "$file.out"
    fi
    if [ -e "$file.fixed" ]; then
        "$tidy" --fix --unsafe-fixes --stdin-filename="$name" "${flags[@]}" - <"$file" >"$output" ||
            [ $? -eq 1 ]
        expect_recorded "$output" "$file.fixed"
    fi
}

[ $# -gt 0 ] || set -- "$root/testdata/check"
while read -r file; do
    [[ $file == /* ]] || file=$PWD/$file
    run_test "${file#"$root"/}" check_file "$file"
done < <(find "$@" -type f -regex '.*\.\(ptx\|cu\|py\|rs\|ll\|mlir\|jl\|mojo\)' | sort)
finish
