#!/bin/bash
# What `make install` puts in place, used from there: the program, the library with its examples,
# the manual page and the completions.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

good=$root/examples/increment.ptx
bad=$root/examples/distance.ptx
stage=$scratch/stage

configured() {
    sed -n "s/^$1 = //p" "$build/Makefile"
}

# installed NAME: the path of the installed file.
installed() {
    find "$stage" -path "*/$1" ! -type d | grep .
}

needs_shared_library() {
    installed libptxtidy.so >library || lacks "an ELF shared library"
    LD_LIBRARY_PATH=$(dirname "$(cat library)")
    export LD_LIBRARY_PATH
}

install_all() {
    MAKEFLAGS='' make -s -C "$build" install DESTDIR="$stage"
}

test_the_program_checks_a_file() {
    tidy=$(installed bin/ptx-tidy)
    expect_status 0 "$good"
    expect_status 1 "$bad"
    expect_text out "[operand-width]"
}

test_the_library_exports_just_what_its_header_declares() {
    needs_shared_library
    objdump -p "$(cat library)" | grep -E 'SONAME +libptxtidy\.so\.[0-9]+$'
    nm -D --defined-only "$(cat library)" | awk '{ print $3 }' | sort >exported
    grep '^[a-z]' "$(installed ptxtidy.h)" | grep -o 'ptxtidy_[a-z_]*(' | tr -d '(' | sort >declared
    diff declared exported
}

test_no_released_name_is_gone() {
    local kind name
    while read -r kind name; do
        case $kind in
        rule) expect_status 0 --disable="$name" "$good" ;;
        format) expect_status 0 --format="$name" "$good" ;;
        function) expect_text "$(installed ptxtidy.h)" "$name(" ;;
        option)
            "$tidy" "$name" >out 2>err || true
            expect_no_text err 'unknown option'
            ;;
        esac
    done <"$root/testdata/released.txt"
}

test_the_header_suits_old_c() {
    # shellcheck disable=SC2046 # a list of words
    $(configured CC) -std=c89 -pedantic -Wall -Werror -fsyntax-only "$(installed ptxtidy.h)"
}

test_the_c_example() {
    local flags status=0
    needs_shared_library
    flags=$(PKG_CONFIG_PATH=$(dirname "$(installed ptxtidy.pc)"):${PKG_CONFIG_PATH:-} \
        PKG_CONFIG_SYSROOT_DIR=$stage pkg-config --cflags --libs ptxtidy)
    # shellcheck disable=SC2046,SC2086 # lists of words
    $(configured CC) $(configured CFLAGS) -Wall -Werror "$(installed examples/check.c)" $flags -o check
    ./check sm_90a <"$good"
    ./check sm_80 <"$bad" >out || status=$?
    [ $status -eq 1 ]
    expect_text out "15:13: sad.s16 needs"
    expect_text out 'become ".s32"'
}

test_the_python_example() {
    local status=0
    needs_shared_library
    needs python3
    [[ $(configured CFLAGS) != *-fsanitize* ]] || skip "Python cannot load a sanitized library"
    python3 "$(installed check.py)" sm_90a "$good"
    python3 "$(installed check.py)" sm_80 "$bad" >out || status=$?
    [ $status -eq 1 ]
    expect_text out "sad.s16 %r1, %rs1"
    expect_text out "line 15: error operand-width"
    python3 "$(installed check.py)" sm80 "$good" 2>err && fail "it took a wrong target"
    expect_text err "did you mean sm_80?"
}

test_cmake_finds_the_package_and_its_program() {
    needs cmake
    cat >CMakeLists.txt <<CMAKE
cmake_minimum_required(VERSION 3.19)
project(user NONE)
find_package(PtxTidy $(configured VERSION) REQUIRED)
CMAKE
    cmake -B build -DCMAKE_PREFIX_PATH="$stage$(configured prefix)"
    expect_text build/CMakeCache.txt "=$(installed bin/ptx-tidy)"
}

# complete_in_bash WORD...: the offers for the last word, which are split as bash splits them.
complete_in_bash() {
    # shellcheck source=/dev/null
    . "$(installed completions/ptx-tidy)"
    COMP_WORDS=(ptx-tidy "$@")
    COMP_CWORD=$#
    set +e
    _ptx_tidy "$tidy" "${*: -1}"
    echo "${COMPREPLY[*]}"
}

test_bash_completes() {
    touch example.ptx
    [ "$(complete_in_bash ex)" = "explain example.ptx" ]
    [ "$(complete_in_bash --tar)" = --target= ]
    [ "$(complete_in_bash --target = sm_80,sm_90)" = "sm_80,sm_90 sm_80,sm_90a" ]
    [ "$(complete_in_bash --color =)" = "auto always never" ]
    [ "$(complete_in_bash explain operand-wi)" = operand-width ]
}

# The manual page and the completions are made from docs/usage.md, so this holds all to the code.
test_the_documented_options_are_the_real_ones() {
    local arguments=$root/src/cli/arguments.c
    complete_in_bash - | tr ' ' '\n' | sed 's/^-*//; s/=$//' | sort -u >documented
    {
        sed -n 's/^ *{"\([^"]*\)", [a-z]*_argument,.*/\1/p' "$arguments"
        grep 'SHORT_OPTIONS\[\] =' "$arguments" | cut -d'"' -f2 | grep -o '[a-zA-Z]'
    } | sort -u >real
    diff real documented
}

test_the_documented_formats_are_the_real_ones() {
    expect_status 2 --format=
    sed 's/.* needs //; s/, not .*//; s/,\| or//g' err | tr ' ' '\n' | sort >real
    complete_in_bash --format = | tr ' ' '\n' | sort | diff real -
}

test_zsh_completes() {
    needs zsh
    touch example.ptx
    PATH=$build:$PATH timeout 200 zsh -f "$root/src/tests/complete.zsh" \
        "$(dirname "$(installed _ptx-tidy)")" \
        '--unsafe-f' '--format=sa' '--target=sm_80,sm_86' 'explain operand-wi' 'expl' '-w exam' >out
    printf 'ptx-tidy %s\n' --unsafe-fixes --format=sarif --target=sm_80,sm_86, \
        'explain operand-width' explain '-w example.ptx' | diff -b - out
}

test_the_manual_page_is_well_formed() {
    needs groff
    groff -man -ww -Tascii -P-cbou "$(installed ptx-tidy.1)" >out 2>err
    [ ! -s err ] || fail "$(cat err)"
    expect_text out "--unsafe-fixes"
    expect_text out "No errors"
}

test_the_debian_package_has_this_version() {
    head -n 1 "$root/debian/changelog" | grep -F "ptx-tidy ($(configured VERSION))"
}

run_test "make install" install_all
run_test_functions
finish
