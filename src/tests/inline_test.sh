#!/bin/bash
# How CUDA sources and snippets are read: headers, macros, encodings, dialects and limits.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

# Wraps the statements on standard input in a kernel. They start on its third line.
print_cuda_kernel() {
    printf '__global__ void kernel(unsigned *p)\n{\n'
    cat
    printf '}\n'
}

# expect_expansion DEFINITIONS TOKENS RESULT. The message about an unused operand spells it out.
expect_expansion() {
    {
        printf '%s\n' "$1"
        printf 'asm("trap;" : : "n"(%s));\n' "$2" | print_cuda_kernel
    } >a.cu
    expect_status 0 --format=short --target=sm_80 a.cu
    expect_text out "which is $3 ["
}

# expect_condition CONDITION [OPTION]...
expect_condition() {
    printf '#if %s\nasm("taken;");\n#else\nasm("not_taken;");\n#endif\n' "$1" | print_cuda_kernel >a.cu
    shift
    expect_status 1 --format=short "$@" a.cu
    expect_text out 'instruction taken'
    expect_no_text out not_taken
}

test_macros_expand_as_the_standard_says() {
    expect_expansion '#define F(a, b) a##b + b' 'F(x, y)' 'xy + y'
    expect_expansion '#define F(a, b) g(a##b)' 'F(, y) F(x, ) F(, )' 'g(y) g(x) g()'
    expect_expansion $'#define S(a) #a\n#define X(a) S(a)\n#define N 4' 'f(S(N), X(N), S("\n"))' 'f("N", "4", "\"\\n\"")'
    expect_expansion $'#define A B + A\n#define B A' 'A' 'A + A'
    expect_expansion $'#define f(a) a*g\n#define g(a) f(a)' 'f(x)(y)' 'x*y*g'
    expect_expansion '#define F(a, ...) g(a __VA_OPT__(,) __VA_ARGS__)' 'F(x) F(x, y, z)' 'g(x) g(x, y, z)'
    expect_expansion '#define F(a, rest...) g(a, ##rest)' 'F(x) F(x, y)' 'g(x) g(x, y)'
    expect_expansion $'#define N x\n#pragma push_macro("N")\n#undef N\n#pragma pop_macro("N")' N x
    expect_expansion $'#define N x \\ \n+ y // \\\t\n+ z' N 'x + y'
}

test_conditions_know_the_target_and_the_toolkit() {
    expect_condition '__CUDA_ARCH__ == 900 && __CUDA_ARCH_FEAT_SM90_ALL' --target=sm_90a
    expect_condition '__CUDA_ARCH_FAMILY_SPECIFIC__ == 1000 and not defined __CUDA_ARCH_SPECIFIC__' --target=sm_100f
    expect_condition 'CUDART_VERSION == 12040 && __CUDACC_VER_MINOR__ == 4' --target=sm_80 --cuda=12.4
    expect_condition '__has_include("a.cu") && !__has_include(<absent.h>)' --target=sm_80
    expect_condition "-1 > 0u && 1'000 == 0x3e8 && (1 ? 2 : 1 / 0) == 2 && N == 3" --target=sm_80 -DN=3
    expect_condition "(6 bitand compl 4) == 2 && '\\n' == 10 && 4 / -1 == -4" --target=sm_80
}

test_the_architecture_can_be_pushed_and_popped() {
    printf '#pragma push_macro("__CUDA_ARCH__")\n#undef __CUDA_ARCH__\n#pragma pop_macro("__CUDA_ARCH__")\n' >a.cu
    printf '#if __CUDA_ARCH__ != 800\nasm("nonsense;");\n#endif\n' | print_cuda_kernel >>a.cu
    expect_status 0 --target=sm_80 a.cu
}

test_a_missing_header_with_a_familiar_start_may_declare_names() {
    local header
    for header in device_utils.cuh cuda/common.h stdafx.h; do
        echo "#include \"$header\"" >a.cu
        echo 'asm volatile("@lent trap;");' | print_cuda_kernel >>a.cu
        expect_status 0 --format=short -v a.cu
        expect_text out "$header is not found"
    done
}

test_an_operand_named_like_an_amd_opcode_hides_no_statement() {
    echo 'asm("mov.u32 %0, s_tile" : "=r"(p[0]));' | print_cuda_kernel >a.cu
    expect_status 1 a.cu
}

test_no_fix_makes_up_or_merges_numbers() {
    print_cuda_kernel <<'END' | tee before >a.cu
asm volatile("{ bra DONE; add.u32 %0, %0, 1; DONE%=: }" : "+r"(p[0]));
asm("mad.lo.u32 %0, %2, %3, %4;" : "=r"(p[0]) : "r"(p[1]), "r"(p[2]));
END
    expect_status 1 --fix --unsafe-fixes a.cu
    cmp before a.cu
    echo 'asm volatile("{ bra DONNE%=; add.u32 %0, %0, 1; DONE%=: }" : "+r"(p[0]));' | print_cuda_kernel >a.cu
    expect_status 0 --fix --unsafe-fixes a.cu
    expect_text a.cu 'bra DONE%=;'
}

test_an_integer_constant_keeps_its_value_as_a_float() {
    echo 'float x = 1; asm("add.f32 %0, %0, %1;" : "+f"(x) : "n"(4));' | print_cuda_kernel >a.cu
    expect_status 0 --fix --unsafe-fixes a.cu
    expect_text a.cu '%1.0;" : "+f"(x) : "n"(4))'
}

test_synchronizing_passes_where_nvcc_takes_it() {
    echo 'cudaDeviceSynchronize();' | print_cuda_kernel >a.cu
    expect_status 0 --target=sm_80 -DCUDA_FORCE_CDP1_IF_SUPPORTED a.cu
    expect_status 1 --target=sm_90 -DCUDA_FORCE_CDP1_IF_SUPPORTED a.cu
    echo 'void run() { auto wait = [] __host__ __device__ () { cudaDeviceSynchronize(); }; }' >a.cu
    expect_status 0 a.cu
}

test_a_condition_is_evaluated_again_when_its_macro_changes() {
    printf '#if WIDTH == 32\n#define TYPE "b32"\n#else\n#define TYPE "b64"\n#endif\n' >type.h
    for width in 32 64; do
        printf '#define WIDTH %s\n#include "type.h"\n' "$width" >"w$width.cu"
        echo 'asm("not." TYPE " %0, %0;" : "+r"(p[0]));' | print_cuda_kernel >>"w$width.cu"
    done
    expect_status 1 --format=short -j1 w32.cu w64.cu
    expect_text out w64.cu
    expect_no_text out w32.cu
}

test_skipped_statements_and_missing_headers_are_counted_and_explained() {
    echo '#include "absent.h"' >a.cu
    printf 'asm(OPCODE " %%0, %%0;" : "+r"(p[0]));\nasm("trap;");\n' | print_cuda_kernel >>a.cu
    expect_status 0 --format=json a.cu
    expect_text out '"asm_statements": 2'
    expect_text out '"asm_skipped": 1'
    expect_status 0 --format=short -v a.cu
    expect_text out 'a.cu:1:10: note: absent.h is not found'
    expect_text out 'a.cu:4:1: note: this statement is skipped: OPCODE is not a macro'
}

test_definitions_get_the_macros_of_their_companion() {
    printf '#define OPCODE "nott.b32"\n#include "bits.inl"\n' >bits.h
    echo 'asm(OPCODE " %0, %0;" : "+r"(p[0]));' | print_cuda_kernel >bits.inl
    expect_status 1 --format=short bits.inl
    expect_text out 'bits.inl:3:5: error'
}

test_every_encoding_is_read_and_kept() {
    local encoding
    for encoding in UTF-8 UTF-16 UTF-32 GBK; do
        # In GBK the last character of the comment ends in a backslash.
        printf '// 说明：昞\n/* 位 */ asm("popc.b%s %%0, %%0;" : "+r"(p[0]));\n' 322 |
            print_cuda_kernel | sed 's/$/\r/' >wrong
        iconv -f UTF-8 -t "$encoding" wrong >a.cu
        expect_status 1 --format=short a.cu
        grep -q '^a.cu:4:1[89]: error' out
        expect_status 0 --fix --unsafe-fixes a.cu
        sed s/322/32/ wrong | iconv -f UTF-8 -t "$encoding" | cmp - a.cu
    done
}

test_a_byte_order_mark_hides_no_directive() {
    printf '\xef\xbb\xbf#define OPCODE "nott.b32"\n' >a.cu
    echo 'asm(OPCODE " %0, %0;" : "+r"(p[0]));' | print_cuda_kernel >>a.cu
    expect_status 1 a.cu
}

test_without_a_target_a_fix_may_need_a_later_one() {
    echo 'asm volatile("reduxx.sync.add.s32 %0, %0, -1;" : "+r"(p[0]));' | print_cuda_kernel >a.cu
    expect_status 0 --fix --unsafe-fixes a.cu
    expect_text a.cu '"redux.sync.add.s32'
}

# write_command COMMAND
write_command() {
    printf '[{"directory": "%s", "file": "a.cu", "command": "%s -c a.cu"}]' "$PWD" "$1" >compile_commands.json
}

test_clang_has_its_own_dialect() {
    print_cuda_kernel >a.cu <<'END'
asm("mov.u32 %0, %laneid;" : "=r"(p[0]));
asm("add.u32 %0, %1, %2;" : "=r"(p[0]) : "r"(p[1]) "r"(p[2]));
asm("add.u32 %[sum], %1, %2;" : [sum] "=r"(p[0]) : "0"(p[1]), "i"(4) : "cc");
asm("add.s32 %0, %0, %1;" : "+r"(p[0]) : "f"(1.0f));
END
    write_command 'clang++ -x cuda --cuda-gpu-arch=sm_80'
    expect_status 1 --format=short -p .
    [ "$(grep ': error' out | cut -d: -f2 | uniq | xargs)" = '3 4' ] || fail "$(cat out)"
    write_command 'nvcc -arch=sm_80'
    expect_status 1 --format=short -p .
    [ "$(grep ': error' out | cut -d: -f2 | uniq | xargs)" = '5 6' ] || fail "$(cat out)"
}

test_separate_compilation_assembles_uncalled_functions() {
    echo '__device__ void wait() { asm volatile("griddepcontrol.wait;" ::: "memory"); }' >a.cu
    write_command 'nvcc -arch=sm_80'
    expect_status 0 -p .
    write_command 'nvcc -arch=sm_80 -rdc=true'
    expect_status 1 -p .
}

test_a_header_that_is_clean_for_one_source_is_judged_again_for_the_next() {
    echo '__device__ int load(int *p) { int v; asm("ld.u32 %0, [%1];" : "=r"(v) : "l"(p)); return v; }' >load.cuh
    echo '#include "load.cuh"' | tee a.cu >b.cu
    echo '__global__ void kernel(int *p) { p[1] = load(p); }' >>b.cu
    printf '[{"directory": "%s", "file": "a.cu", "command": "nvcc -arch=sm_80 -c a.cu"},
             {"directory": "%s", "file": "b.cu", "command": "nvcc -arch=sm_80 -c b.cu"}]' \
        "$PWD" "$PWD" >compile_commands.json
    expect_status 0 --format=short -j1 -p .
    expect_text out asm-not-volatile
}

test_a_snippet_gets_its_register_types_from_their_uses() {
    expect_status 0 --asm 'setp.lt.f32 p, x, y; @p ld.global.v2.u16 {a, b}, [base+4]; add.u16 a, a, b; @p bra out;'
    expect_status 0 --asm 'wgmma.fence.sync.aligned; mov.u32 a, tile; cvta.shared.u64 b, tile;'
    expect_status 1 --format=short --asm 'add.s32 a, b, c; add.s64 d, a, d;'
    expect_text out ':1:29: error: add.s64 needs a 64-bit register'
    expect_status 1 --format=short --asm 'mad.f32 d, a, b, c; add.s64 x, d, 1;'
    expect_text out ':1:32: error: add.s64 needs a 64-bit register'
    expect_status 1 --asm 'mov.u32 a, %tidd.x;'
    expect_status 1 --asm 'cp.async.wait_group %r1;'
    expect_status 1 --target=sm_80 --asm 'wgmma.fence.sync.aligned;'
}

test_a_snippet_in_a_compilers_names_is_held_to_them() {
    expect_status 0 --format=short --asm 'sad.s16 %r1, %rs1, %rs2, %r2;'
    expect_text out 'warning: %r1'
    expect_status 0 --format=short --asm 'add.s64 %r1, %r2, %r3;'
    expect_no_text out warning
}

test_a_snippets_lane_masks_are_as_wide_as_the_rest_of_it_shows() {
    local dcu=(--format=short --target=dcu-wave64 --asm)
    expect_status 0 "${dcu[@]}" 'shfl.sync.up.b32 a, b, 1, 0, members;'
    expect_status 0 "${dcu[@]}" 'shfl.sync.up.b32 %r1, %r2, 1, 0, %rd1;'
    expect_status 1 "${dcu[@]}" 'shfl.sync.up.b32 %r1, %r2, 1, 0, %r3;'
    expect_text out '[wave-mask-register]'
    expect_status 1 "${dcu[@]}" 'shfl.sync.up.b32 a, b, 1, 0, members; not.b32 c, members;'
    expect_text out '[wave-mask-register]'
    expect_status 0 "${dcu[@]}" 'vote.sync.ballot.b32 votes, p, -1; popc.b32 count, votes;'
    expect_text out '[wave-mask-result]'
}

test_a_statement_may_branch_through_the_lists_of_another() {
    {
        echo '__device__ void f(int index) { asm volatile("'"$(printf 'list%d: .branchtargets end; ' {1..3000})"'end:");'
        echo 'asm volatile("'"$(printf 'brx.idx %%0, list%d; ' {1..3000})"'" :: "r"(index)); }'
    } >a.cu
    expect_status 0 -w a.cu
    expect_text out 'Checked 2 asm statements'
}

test_many_assumptions_of_32_lanes_are_fixed_in_rounds() {
    {
        echo '__device__ int f(int v) {'
        printf '{ int lane = threadIdx.x %% 32; v += threadIdx.x / 32 + __shfl_sync(~0ull, v, %d); }\n' {1..150}
        echo 'return v; }'
    } >a.cu
    printf 'format = 1\n[wide]\nbase = dcu\nport-lanes = 64\n' >wide.ini
    expect_status 0 --target=./wide.ini a.cu
    expect_text out '150 warnings'
    expect_text out '64 can be fixed'
    expect_status 0 --target=./wide.ini --fix --unsafe-fixes a.cu
    [ "$(grep -c '% warpSize; v += threadIdx.x / warpSize' a.cu)" -eq 150 ]
}

test_a_pasted_statement_needs_no_function() {
    expect_status 0 --asm 'asm volatile("add.u32 %0, %1, %2;" : "=r"(a) : "r"(b), "n"(N));'
    expect_status 1 --format=short --asm 'asm("add.u64 %0, %0, %1;" : "+l"(a) : "r"(b))'
    expect_text out ':1:22: error'
}

# expect_refusal WORDS: a.cu passes a limit.
expect_refusal() {
    local status=0
    timeout 60 "$tidy" --format=short a.cu >out 2>err || status=$?
    [ "$status" -eq 1 ] || fail "status $status: $(cat out err)"
    expect_text out '[source-limit]'
    expect_text out "$1"
}

test_an_include_cycle_is_refused() {
    printf '#include "b.h"\n#include "b.h"\n' | tee a.cu >c.h
    printf '#include "c.h"\n#include "c.h"\n' >b.h
    expect_refusal 'cycle'
}

test_a_doubling_macro_is_refused_and_the_rest_is_checked() {
    echo '#define M0 x' >a.cu
    for ((i = 1; i <= 60; i++)); do echo "#define M$i M$((i - 1)) M$((i - 1))"; done >>a.cu
    printf 'M60;\nasm("nonsense;");\n' | print_cuda_kernel >>a.cu
    expect_refusal 'a.cu:64:1: error: this macro is not expanded'
    expect_text out nonsense
}

test_nested_dispatch_macros_pass_no_limit() {
    {
        echo '#define EACH(...) switch (p[0]) { __VA_ARGS__(); __VA_ARGS__(); __VA_ARGS__(); __VA_ARGS__(); }'
        printf 'void run(int *p) { %s p[1]++; %s }\n' "$(printf 'EACH([&] { %.0s' {1..16})" "$(printf '}) %.0s' {1..16})"
    } >a.cu
    expect_status 0 a.cu
}

test_only_regular_files_are_included() {
    mkfifo pipe.h
    echo '#include "pipe.h"' >a.cu
    expect_refusal 'pipe.h is not read: it is not a regular file'
    echo '#include "/dev/zero"' >a.cu
    expect_refusal 'not a regular file'
}

test_deep_nesting_loses_no_statement() {
    printf '%s asm("nonsense;"); %s\n' "$(printf '{%.0s' {1..50000})" "$(printf '}%.0s' {1..50000})" |
        print_cuda_kernel >a.cu
    expect_status 1 --format=short a.cu
    expect_text out nonsense
}

run_test_functions
finish
