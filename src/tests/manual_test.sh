#!/bin/bash
# Runs the commands that the README and the pages under docs show, and follows their links.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

# Building and installing take too long to do again here. This names the script that runs each
# such command, and the words to find there.
run_elsewhere() {
    case $1 in
    './bootstrap run'*) echo '.ci/run ./bootstrap run' ;;
    './bootstrap check'*) echo '.ci/run ./bootstrap check' ;;
    './bootstrap playground'* | .ci/playground*) echo '.ci/playground build_page' ;;
    autoreconf*) echo '.ci/release.sh autoreconf --install' ;;
    ./configure*) echo '.ci/release.sh ./configure' ;;
    make | 'sudo make install' | 'sudo ldconfig'*) echo '.ci/release.sh install' ;;
    'sudo apt-get build-dep'* | dpkg-buildpackage*) echo '.ci/release.sh dpkg-buildpackage -b -uc' ;;
    'make -C build fuzz'*) echo '.ci/release.sh fuzz OPTIMIZE' ;;
    'cd editors/vscode'*) echo '.ci/lint.sh npm run package' ;;
    esac
}

# The files that the pages speak of, and stand-ins for the CUDA toolkit's programs.
make_project() {
    mkdir bin build include src
    cp -R "$root/examples" .
    chmod -R u+w examples
    ln -s "$root/testdata" .
    for name in kernel a b build/kernel; do
        cp examples/increment.ptx $name.ptx
    done
    cp examples/rows.cu kernel.cu
    cp examples/rows.cu src/sum.cu
    echo '#pragma once' >include/sum.cuh
    printf '[{"directory": "%s", "file": "src/sum.cu", "command": "nvcc -arch=sm_80 -c src/sum.cu"}]' \
        "$PWD" >build/compile_commands.json
    cp testdata/binary/zstd.fatbin libmine.so
    printf '#!/bin/sh\necho release 13.2, V13.2.51\n' | tee bin/ptxas >bin/nvcc
    chmod +x bin/*
    ln -s "$tidy" bin/ptx-tidy
    export PATH=$PWD/bin:$PATH PTXAS=$PWD/bin/ptxas CUTLASS=$PWD COPIES=20 EDITS=20 MAKEFLAGS=
}

# commands_of PAGE
commands_of() {
    awk '/^```/ { is_shell = $0 == "```sh"; next } is_shell' "$1" |
        sed -e :join -e '/\\$/ { N; s/\\\n//; b join' -e '}'
}

needs_time() {
    if [ -z "${REQUIRE_TOOLS:-}" ] || grep -q '^CFLAGS.*-fsanitize' "$build/Makefile"; then
        skip "the benchmarks and comparisons run only in CI's plain build"
    fi
}

run_commands() {
    local command script words status
    make_project
    while read -r command; do
        read -r script words <<<"$(run_elsewhere "$command")"
        if [ -n "$script" ]; then
            [ ! -f "$root/.ci/run" ] || expect_text "$root/$script" "$words"
            continue
        fi
        [[ $command != *'git apply'* ]] || needs git
        [[ $command != *bench* && $command != *differential* ]] || needs_time
        command=${command//make -C build/make -s -C \'$build\'}
        status=0
        bash -c "${command//\/usr\/local\/cuda/$PWD}" >out 2>err </dev/null || status=$?
        # 1 stands for findings, but only from ptx-tidy. The stand-in for ptxas takes every statement.
        [ $status -eq 0 ] || { [ $status -eq 1 ] && [[ ${command##*| } == ptx-tidy* ]]; } ||
            grep -q 'false errors [1-9][0-9]*/[0-9]*, missed 0/0' out ||
            fail "$command: status $status: $(cat err)"
    done < <(commands_of "$1")
}

# has_heading PAGE ANCHOR
has_heading() {
    sed -n 's/^#\+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -d '.,:`()?/' | grep -xF -e "$2" >/dev/null
}

test_links_lead_somewhere() {
    local page link file broken=
    for page in "$root"/README.md "$root"/docs/*.md "$root"/docs/rules/*.md; do
        while read -r link; do
            file=${link%%#*}
            file=${page%/*}/${file:-${page##*/}}
            # The editors' packages are not in the tarball.
            [[ $link != ../editors/* ]] || [ -d "$root/editors" ] || continue
            [ -e "$file" ] && { [[ $link != *#* ]] || has_heading "$file" "${link#*#}"; } ||
                broken+=" ${page##*/}:$link"
        done < <(grep -o ']([^):]*)' "$page" | sed 's/^](//; s/)$//')
    done
    [ -z "$broken" ] || fail "broken links:$broken"
}

test_the_readme_lists_every_page() {
    local page
    for page in "$root"/docs/*.md; do
        expect_text "$root/README.md" "(docs/${page##*/})"
    done
}

test_the_readme_shows_real_output() {
    local shown
    awk '/^```/ { is_text = $0 == "```text"; n += is_text; next } is_text { print >("shown" n) }' \
        "$root/README.md"
    cp -R "$root/examples" .
    for shown in shown*; do
        expect_status 1 -Werror "$(sed 's/:.*//; q' "$shown")"
        head -n "$(wc -l <"$shown")" out | diff "$shown" -
    done
}

for page in "$root"/README.md "$root"/docs/*.md; do
    [ -z "$(commands_of "$page")" ] || run_test "commands in ${page##*/}" run_commands "$page"
done
run_test_functions
finish
