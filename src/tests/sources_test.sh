#!/bin/bash
# Sources, headers and snippets as inputs of the command, with no compile commands.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

# print_function SPACE NAME TEMPLATE
print_function() {
    printf '__%s__ void %s(unsigned *p)\n{\n    asm volatile(%s : "+r"(*p));\n}\n' "$@"
}

wrong='"add.u64 %0, %0, 1;"'
right='"add.u32 %0, %0, 1;"'

test_a_folder_gives_sources_and_headers() {
    mkdir tree
    for name in a.cu b.cuh c.hpp d.cpp e.txt; do
        print_function device f "$wrong" >"tree/$name"
    done
    expect_status 1 --format=short tree
    [ "$(cut -d: -f1 out | xargs)" = "tree/a.cu tree/b.cuh tree/c.hpp tree/d.cpp" ]
    expect_status 1 tree/e.txt
    expect_text out "[operand-width]"
}

test_a_header_is_reported_and_counted_once() {
    print_function device f "$wrong" >shared.cuh
    echo '#include "shared.cuh"' | tee a.cu >b.cu
    for operands in "a.cu b.cu" "./shared.cuh a.cu b.cu" .; do
        # shellcheck disable=SC2086
        expect_status 1 $operands
        expect_text out "shared.cuh:3:"
        expect_text out "Checked 1 asm statement."
        expect_text out "1 error in 3 files."
    done
}

test_flags_reach_the_preprocessor() {
    mkdir -p far/away
    echo "#define TEMPLATE $wrong" >far/away/far_template.hpp
    { printf '#ifndef TEMPLATE\n#include <far_template.hpp>\n#endif\n' &&
        print_function global k TEMPLATE; } >a.cu
    expect_status 1 -I far/away a.cu
    expect_status 0 -Ifar/away "-DTEMPLATE=$right" a.cu
    expect_status 1 -Ifar/away -D "TEMPLATE=$right" -UTEMPLATE a.cu
}

test_what_is_skipped_is_counted_and_explained() {
    { echo '#include "absent.cuh"' && print_function global k TEMPLATE; } >a.cu
    print_function global other "$right" >>a.cu
    expect_status 0 a.cu
    expect_text out "Checked 1 asm statement and skipped 1; 1 header was not found (-v says more)."
    expect_status 0 -v --format=short a.cu
    grep -q '^a.cu:1:.*note: .*absent.cuh' out
    grep -q '^a.cu:4:.*note: .*TEMPLATE' out
    expect_status 0 --format=json a.cu
    expect_text out '"asm_statements": 2, "asm_skipped": 1, "missing_includes": 1'
}

test_snippets() {
    expect_status 0 --asm 'add.u32 %r1, %r2, 1;'
    expect_status 1 --asm 'add.u32 %r1, %r2, 1;' --asm 'add.u64 %r1, %rd1, 1;'
    expect_text out "<asm>:2:9: error: "
    expect_status 1 --asm "asm($wrong : \"+r\"(x));"
    expect_text out "[operand-width]"
    expect_status 0 --fix --asm 'add.u32 %r1, %r2, 1'
    [ "$(cat out)" = 'add.u32 %r1, %r2, 1;' ]
    expect_status 2 --asm 'ret;' a.ptx
    expect_text err "--asm cannot go with"
}

test_standard_input_may_be_of_any_kind() {
    expect_status 0 - <<<'add.u32 %r1, %r2, 1;'
    expect_status 0 - <<<"asm volatile($right : \"+r\"(x));"
    expect_text out "Checked 1 asm statement."
    print_function global k "$wrong" | expect_status 1 -
    expect_text out "[operand-width]"
    expect_status 1 --stdin-filename=a.ptx - <<<'add.u32 %r1, %r2, 1;'
    expect_status 1 --stdin-filename=jit.cu - <"$root/examples/distance.ptx"
    expect_status 1 - </dev/null
}

test_a_source_is_fixed_in_its_own_encoding() {
    print_function global k $'"add.u32 %0, %0, 1\xef\xbc\x9b"' >broken
    iconv -f UTF-8 -t UTF-16 broken >a.cu
    expect_status 0 --fix a.cu
    print_function global k "$right" | iconv -f UTF-8 -t UTF-16 | cmp - a.cu
    cp broken a.cu
    expect_status 1 --diff a.cu
    expect_text out "+    asm volatile($right"
    cmp broken a.cu
}

test_a_flood_of_errors_is_counted_whole_and_can_be_fixed() {
    { echo '__global__ void k(int x) {' && seq 3100 | sed 's/.*/asm volatile("addd.u32 %0, %0, &;" : "+r"(x));/' &&
        echo '}'; } >a.cu
    expect_status 1 a.cu
    expect_text out "Checked 3100 asm statements."
    expect_text out "3100 errors in 1 file."
    expect_text err "a.cu has too many errors to show fixes for"
    expect_status 0 --fix --unsafe-fixes a.cu
    expect_text out "Applied 3100 fixes."
    expect_status 0 a.cu
    expect_text out "Checked 3100 asm statements."
    [ ! -s err ]
}

run_test_functions
finish
