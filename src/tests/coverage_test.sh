#!/bin/bash
# Every asm statement of a CUDA source is either checked or counted as skipped.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

wrong='asm("ad.s32 %0, %0, 1;" : "+r"(*p));'
kernel="__global__ void kernel(int *p) { $wrong }"

# expect_skipped WORDS ARGUMENT...: the one statement is skipped for that reason.
expect_skipped() {
    local words=$1
    shift
    expect_status 0 -v "$@"
    expect_text out "$words"
    expect_status 0 --format=json "$@"
    expect_text out '"asm_statements": 1, "asm_skipped": 1'
}

test_an_included_file_of_any_extension_is_checked_once() {
    mkdir tree
    printf '#ifdef WIDE\n#include "outer.impl"\n#endif\n' >tree/a.cuh
    printf '#include "body.inc"\n' >tree/outer.impl
    echo "$kernel" | tee tree/unused.inc >tree/body.inc
    echo '// asm' >>tree/outer.impl
    for operand in tree tree/a.cuh; do
        expect_status 1 -DWIDE "$operand"
        expect_text out 'tree/body.inc:1:'
        expect_text out 'Checked 1 asm statement.'
    done
    printf '#ifdef WIDE\n#include "body.inc"\n#endif\n' >tree/a.cuh
    expect_status 1 tree
    expect_text out '1 error in'
}

test_included_statements_see_the_names_of_their_includer() {
    printf '__device__ void f(int *p) {\nasm volatile(".reg .b32 t;");\n#include "b.inc"\n}\n' >a.cuh
    echo 'asm volatile("mov.u32 t, %0;" :: "r"(*p));' >b.inc
    expect_status 0 .
    expect_text out 'Checked 2 asm statements.'
    echo "$wrong" >b.inc
    expect_status 1 .
    expect_status 1 b.inc
}

test_a_folder_finds_what_its_files_find() {
    mkdir src lib
    printf '#define OPCODE "ad.s32"\n#include "a.cuh"\n#include "../lib/b.cuh"\n' >src/main.cu
    echo '__device__ void f(int *p) { asm(OPCODE " %0, %0, 1;" : "+r"(*p)); }' >src/a.cuh
    echo "$kernel" >lib/b.cuh
    "$tidy" --format=short src/main.cu | sort >single || true
    expect_status 1 --format=short src
    [ "$(wc -l <single)" -eq 2 ]
    sort out | diff single -
}

test_a_macro_that_nothing_expands_is_checked_where_it_stands() {
    printf '#define SIZE "s33"\n#define BUMP(p) \\\n    asm("add." SIZE " %%0, %%0, 1;" : "+r"(*p))\n' >a.cuh
    expect_status 1 --format=short a.cuh
    expect_text out 'a.cuh:3:'
    sed -i s/s33/s32/ a.cuh
    expect_status 0 --target=sm_80 a.cuh
    expect_text out 'Checked 1 asm statement.'
    echo '__device__ void f(int *p) { BUMP(p); }' >>a.cuh
    expect_status 0 a.cuh
    expect_text out 'Checked 1 asm statement.'
}

test_a_macro_that_needs_its_arguments_is_counted() {
    local body
    for body in '"add." #a " %0, %0, 1;" : "+r"(x)' 'a " %0, %0;" : "+r"(x)' '"not.b32 %0, %0;" : a(x)'; do
        echo "#define M(a) asm($body)" >a.cuh
        expect_skipped 'nothing here expands its macro' a.cuh
    done
}

test_a_macro_for_the_host_is_left_alone() {
    printf '#define RELAX() asm volatile("pause")\n#define FENCE() asm volatile("" ::: "memory")\n' >a.cuh
    expect_status 0 --format=json a.cuh
    expect_text out '"asm_statements": 0'
}

test_a_branch_that_the_compiler_may_take_is_counted() {
    local start
    for start in '#if MY_VERSION(12, 0)' '#if __has_include(<nccl.h>)' \
        $'#if __has_include(<nccl.h>)\n#define HAVE_IT\n#endif\n#ifdef HAVE_IT' \
        $'#include "absent/config.h"\n#if USE_IT' '#ifdef __CUDACC_EXTENDED_LAMBDA__'; do
        printf '%s\n%s\n#endif\n' "$start" "$kernel" >a.cu
        expect_skipped 'depends on a macro or header that is not known' --target=sm_80 a.cu
    done
    printf '#if USE_IT\n%s\n#endif\n' "$kernel" >a.cu
    expect_status 0 --format=json --target=sm_80 a.cu
    expect_text out '"asm_statements": 0'
}

test_the_toolkits_headers_and_the_hosts_macros_are_there() {
    local condition
    for condition in '__has_include(<cuda_fp8.h>) && __has_include(<cuda/std/tuple>)' \
        '__x86_64__ && _LP64 && UINTPTR_MAX == UINT64_MAX && INT_MAX == 0x7fffffff' \
        '__SIZEOF_SIZE_T__ == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && __cpp_if_constexpr'; do
        printf '#if %s\n%s\n#endif\n' "$condition" "$kernel" >a.cu
        expect_status 1 --target=sm_80 a.cu
    done
    printf '#if __CUDA_HAS_ARCH_FAMILY_SPECIFIC(100) && !__CUDA_HAS_ARCH_SPECIFIC(100)\n%s\n#endif\n' "$kernel" >a.cu
    expect_status 1 --target=sm_103a a.cu
    expect_status 0 --target=sm_100a,sm_120a a.cu
    printf '#ifdef __CUDACC_EXTENDED_LAMBDA__\n%s\n#endif\n' "$kernel" >a.cu
    expect_status 1 a.cu
    printf '[{"directory": "%s", "file": "a.cu", "command": "nvcc --extended-lambda -c a.cu"}]' \
        "$PWD" >compile_commands.json
    expect_status 1 -p .
}

test_what_is_never_closed_is_an_error() {
    local start
    for start in 'comment:/* note' 'raw string:auto s = R"x(text)";' 'conditional:#ifdef NEVER'; do
        printf '\n%s\n%s\n' "${start#*:}" "$kernel" >a.cu
        expect_status 1 --format=short --target=sm_80 a.cu
        grep -q "^a.cu:2:.*this ${start%%:*} is never closed" out
    done
}

test_a_generators_template_is_counted_and_not_judged() {
    local text
    for text in "{% if wide %} $kernel {% endif %}" "${kernel/ad.s32/add.\{\{ type \}\}}" \
        "${kernel/ad.s32/add.@TYPE@}"; do
        echo "$text" >a.cu
        expect_skipped 'a template for a generator' a.cu
    done
    echo "int one[1][1] = {{ x }}; // {% if x %}"$'\n'"$kernel" >a.cu
    expect_status 1 a.cu
}

test_a_file_may_include_itself() {
    mkdir src
    printf '#ifndef BODY\n#define BODY\n#include __FILE__\n#else\n%s\n#endif\n' "$kernel" >src/a.cu
    expect_status 1 --target=sm_80 src/a.cu
}

test_headers_are_looked_for_around_the_including_file() {
    mkdir -p .git app common other lib/detail
    printf '#include "../lib/detail/a.h"\n#include "c.h"\n' >app/main.cu
    echo '__global__ void kernel(int *p) { asm(B C " %0, %0;" : "+r"(*p)); }' >>app/main.cu
    echo '#include "b.h"' >lib/detail/a.h
    echo '#define B "not"' >lib/b.h
    echo '#define C ".b32"' >common/c.h
    expect_status 0 app/main.cu
    expect_text out 'Checked 1 asm statement.'
    cp common/c.h other
    expect_status 0 -v app/main.cu
    expect_text out 'c.h is not found'
}

run_test_functions
finish
