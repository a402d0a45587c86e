#!/bin/bash
# Every file is either checked or counted as skipped, with its cause.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

good=$root/examples/increment.ptx

# print_source OPCODE
print_source() {
    printf '// A comment.\n#define ONE "1"\n__global__ void k(int *p)\n{\n'
    printf '    asm("%s %%0, %%0, " ONE ";" : "+r"(p[0]));\n}\n' "$1"
}

# expect_skipped FILE CAUSE
expect_skipped() {
    expect_status 2 "$1"
    expect_text err "cannot check $1: $2"
    expect_no_text out "No problems"
    expect_status 2 --format=json "$1" "$good"
    expect_text out '"files": 1,'
    expect_text out '"files_skipped": 1'
    expect_status 2 requires "$1"
    cp "$1" original
    expect_status 2 --fix --unsafe-fixes "$1"
    cmp original "$1"
}

test_a_source_that_is_no_text_is_skipped() {
    print_source addd.u32 | gzip >a.cu
    expect_skipped a.cu "it is a compressed file"
    print_source addd.u32 | iconv -t UTF-16LE >a.cuh
    expect_skipped a.cuh "it looks like UTF-16 or UTF-32, but has no byte-order mark"
    { print_source addd.u32 | iconv -t UTF-16 && echo; } >a.cu
    expect_skipped a.cu "it has the byte-order mark of UTF-16"
    head -c 4096 /dev/zero >a.cpp
    expect_skipped a.cpp "it holds binary data"
}

test_another_language_is_skipped() {
    echo 'asm volatile ("addd.u32 %[x], %[x], 1;");' >a.zig
    expect_skipped a.zig "it is Zig"
    { echo 'String ptx = """' && cat "$good" && echo '"""'; } >A.java
    expect_skipped A.java "it is Java"
    printf 'all:\n\techo done\n' >Makefile
    expect_skipped Makefile "neither its name nor its text"
}

test_a_folder_counts_what_it_passes_over() {
    mkdir tree
    cp "$good" tree
    print_source add.u32 | gzip >tree/a.cu
    echo 'asm volatile ("exit;");' >tree/b.zig
    echo 'fn main() {}' >tree/c.zig
    expect_status 0 tree
    expect_text out "No problems in 1 file; skipped 2 files (-v says why)."
    expect_status 0 -v tree
    expect_text err "tree/a.cu is not checked: it is a compressed file"
    expect_text err "tree/b.zig is not checked: it is Zig"
    rm tree/*.ptx
    expect_status 2 tree "$good"
    expect_text err "found no .ptx file or source to check in tree"
}

test_a_named_file_that_is_missing_or_excluded_counts() {
    cp "$good" a.ptx
    echo 'exclude = a.ptx' >.ptx-tidy
    expect_status 0 --format=json a.ptx
    expect_text out '"files_skipped": 1'
    expect_status 0 .
    expect_status 2 --format=json absent.ptx "$good"
    expect_text out '"files_skipped": 1'
}

test_a_header_that_is_no_text_is_named() {
    print_source addd.u32 | gzip >a.cuh
    echo '#include "a.cuh"' >a.cu
    expect_status 1 a.cu
    expect_text out "a.cuh is not read: it holds binary data"
}

test_standard_input_is_given_back() {
    echo 'asm volatile ("exit;");' >a.zig
    expect_status 2 --fix --stdin-filename=a.zig - <a.zig
    cmp out a.zig
}

test_lone_carriage_returns_end_lines_and_survive_a_fix() {
    local script
    for script in 's/\n/\r/g' 's/\n/\r/' 's/\n#/\r#/; s/{\n/{\r\n/'; do
        print_source add.u322 | sed -z "$script" | tee a.cuh >a.cu
        echo '#include "a.cuh"' >b.cu
        expect_status 1 --format=short a.cu b.cu
        expect_text out "a.cu:5:13: error"
        expect_text out "a.cuh:5:13: error"
        expect_status 0 --fix --unsafe-fixes a.cu
        print_source add.u32 | sed -z "$script" | cmp - a.cu
    done
}

test_comments_in_other_encodings_cost_no_byte() {
    local comment
    for comment in 'caf\xe9 \xe0 c\xf4t\xe9' '\xd6\xd0\xce\xc4\x95\x5c' '\x83\x5c'; do
        print_source add.u322 | sed "s/A comment./$comment/" >a.cu
        expect_status 0 --fix --unsafe-fixes a.cu
        expect_text out "Checked 1 asm statement."
        print_source add.u32 | sed "s/A comment./$comment/" | cmp - a.cu
    done
}

run_test_functions
finish
