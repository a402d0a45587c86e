#!/bin/bash
# The rules of the architecture that a script can check.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

declare -A layer=(
    [base]=0
    [diag]=1 [isa]=1
    [target]=2 [syntax]=2 [isagen]=2 [binary]=2
    [match]=3 [project]=3 [report]=3
    [check]=4
    [flow]=5 [fix]=5 [manual]=5 [link]=5
    [lint]=6 [machine]=6
    [asm]=7
    [host]=8
    [cudalint]=9 [port]=9
    [driver]=10
    [api]=11
    [lsp]=12
    [cli]=13 [fuzz]=13 [packaging]=13 [playground]=13 [python]=13 [tools]=13
    [tests]=14
)

test_folders_include_only_lower_layers() {
    local path folder included
    for path in "$root"/src/*/; do
        folder=$(basename "$path")
        [ -n "${layer[$folder]:-}" ] || fail "src/$folder has no layer"
        while read -r included; do
            [ "$included" = "$folder" ] || [ "${layer[$included]}" -lt "${layer[$folder]}" ] ||
                fail "src/$folder includes $included: $(grep -rl "include \"$included/" "$path")"
        done < <(find "$path" -name '*.[ch]' -exec sed -n 's|^#include "\([a-z]*\)/.*|\1|p' {} + | sort -u)
    done
}

# print_includes FILE...: a line for each include, with the two paths less their extensions.
print_includes() {
    awk -F'"' '/^#include "/ { from = FILENAME; sub(/\.[ch]$/, "", from); sub(/\.h$/, "", $2); print from, $2 }' "$@"
}

test_no_headers_include_each_other() {
    cd "$root/src"
    # shellcheck disable=SC2046 # the paths have no blanks
    print_includes $(find -- * -name '*.h') | tsort >/dev/null
}

# Here a .c file and its header count as one. The other folders have files that share a private
# header with the one that leads them, and so cannot be held to this.
test_no_files_include_each_other() {
    cd "$root/src"
    # shellcheck disable=SC2046
    print_includes $(find api asm base binary cudalint diag driver host project -name '*.[ch]' ! -regex 'host/cuda/[^/]*') >"$scratch/includes"
    expect_text "$scratch/includes" 'asm/check asm/translate'
    tsort "$scratch/includes" >/dev/null
}

# By the symbols of the objects. isagen has an `isa` of its own.
test_no_files_call_each_other() {
    local file object
    cd "$root/src"
    find -- * -name '*.c' ! -path 'tests/*' ! -path '*/windows/*' | while read -r file; do
        object=$build/src/${file%.c}.o
        [ -e "$object" ] || object=$(dirname "$object")/.libs/$(basename "$object")
        [ -e "$object" ] || object=$(find "$build/src/${file%/*}" -name "*-$(basename "$object")" | head -n 1)
        [ -z "$object" ] || nm -gP "$object" | sed "s|^|$file |"
    done | awk '$2 != "isa" && $3 != "U" { home[$2] = $1 } $3 == "U" { used[$1 " " $2] }
        END { for (use in used) { split(use, word); if (word[2] in home) print word[1], home[word[2]] } }' \
        >"$scratch/calls"
    expect_text "$scratch/calls" 'isagen/main.c isagen/form.c'
    expect_text "$scratch/calls" 'driver/run.c driver/job.c'
    tsort "$scratch/calls" >/dev/null
}

# A header that no local.mk lists still compiles in a clone, but not from the tarball.
test_every_header_is_distributed() {
    local header
    for header in $(cd "$root" && find src -name '*.h'); do
        grep -qF "$header" "$build/Makefile" || fail "no local.mk lists $header"
    done
}

find_shared_library() {
    library=$build/.libs/libptxtidy.so
    [ -e "$library" ] || lacks "an ELF shared library"
}

test_the_library_neither_prints_nor_exits() {
    find_shared_library
    ! grep -q '^CFLAGS = .*-O0' "$build/Makefile" || skip "only an optimiser drops flex's unused exit()"
    nm -D --undefined-only "$library" >symbols
    expect_text symbols memchr
    ! grep -E ' (_?exit|_*v?printf(_chk)?|puts|putchar|perror|stderr)(@|$)' symbols
}

run_test_functions
finish
