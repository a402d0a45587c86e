#!/bin/bash
# Inline PTX: fixes that edit the C++, guards for what is newer than the tables, and `requires`.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

print_cuda_kernel() {
    printf '__global__ void kernel(unsigned *p, unsigned x)\n{\n'
    cat
    printf '}\n'
}

# expect_repair WRONG RIGHT
expect_repair() {
    printf '%s\n' "$1" | print_cuda_kernel >a.cu
    expect_status 0 --fix --unsafe-fixes a.cu
    printf '%s\n' "$2" | print_cuda_kernel | diff - a.cu
}

test_an_input_among_the_outputs_gets_its_colon() {
    local add='asm("add.u32 %0, %1, %2;"' store='asm volatile("st.u32 [%0], %1;"'
    expect_repair "$store"' : "l"(p), "r"(x));' "$store"' :: "l"(p), "r"(x));'
    expect_repair "$store"' : "l"(p), "r"(x) : "memory");' "$store"' :: "l"(p), "r"(x) : "memory");'
    expect_repair "$add"' : "=r"(*p), "r"(x), "r"(x));' "$add"' : "=r"(*p) : "r"(x), "r"(x));'
    expect_repair "$add"' : "=r"(*p) "r"(x), "r"(x));' "$add"' : "=r"(*p) : "r"(x), "r"(x));'
    expect_repair "$add"' : "=r"(*p), "r"(x): "r"(x));' "$add"' : "=r"(*p) : "r"(x), "r"(x));'
    expect_repair "$add"' : "r"(*p), "r"(x), "r"(x));' "$add"' : "=r"(*p) : "r"(x), "r"(x));'
    expect_repair 'asm("not.b32 %0, %0;" : "r"(x));' 'asm("not.b32 %0, %0;" : "+r"(x));'
    expect_repair 'asm("nanosleep.u32 %0;" : "r"(x));' 'asm("nanosleep.u32 %0;" :: "r"(x));'
}

test_every_link_of_a_carry_chain_becomes_volatile() {
    cat >a.cu <<'END'
__device__ void first(unsigned &a) { asm("add.cc.u32 %0, %0, 1;" : "+r"(a)); }
__device__ void middle(unsigned &a) { asm("addc.cc.u32 %0, %0, 0;" : "+r"(a)); }
__device__ void last(unsigned &a) { asm("addc.u32 %0, %0, 0;" : "+r"(a)); }
__device__ void whole(unsigned &a) { asm("add.cc.u32 %0, %0, 1; addc.u32 %0, %0, 0;" : "+r"(a)); }
END
    expect_status 0 --fix --unsafe-fixes a.cu
    [ "$(grep -n 'asm volatile(' a.cu | cut -d: -f1 | xargs)" = '1 2 3' ] || fail "$(cat a.cu)"
    print_cuda_kernel >a.cu <<'END'
if (p[1]) asm("add.cc.u32 %0, %0, 1;" : "+r"(x));
else asm("add.cc.u32 %0, %0, 2;" : "+r"(x));
asm("addc.u32 %0, %0, 0;" : "+r"(p[0]));
END
    expect_status 0 --fix --unsafe-fixes a.cu
    [ "$(grep -c 'asm volatile(' a.cu)" -eq 3 ] || fail "$(cat a.cu)"
}

test_an_operand_that_is_used_at_two_widths_is_not_cast() {
    print_cuda_kernel >a.cu <<'END'
unsigned short low;
asm("add.u32 %0, %2, 1;\n"
    "add.u16 %1, %2, 1;" : "=r"(p[0]), "=h"(low) : "r"(x));
END
    expect_status 0 --fix --unsafe-fixes a.cu
    expect_text a.cu ': "r"(x));'
}

# expect_under STATUS OPENING CLOSING [OPTION]...: what an unknown word between those lines gives.
expect_under() {
    printf '%s\nasm("popc.b32.future %%0, %%0;" : "+r"(x));\n%s\n' "$2" "$3" | print_cuda_kernel >a.cu
    local status=$1
    shift 3
    expect_status "$status" "$@" a.cu
    expect_text out 'future'
    [ "$status" -eq 1 ] || expect_no_text out 'can be fixed'
}

test_an_unknown_word_under_a_newer_guard_is_a_warning() {
    expect_under 0 '#if CUDA_VERSION >= 99000' '#endif' -DCUDA_VERSION=99000
    expect_under 0 '#if __cccl_ptx_isa >= 9900' '#endif' -D__cccl_ptx_isa=9900
    expect_under 0 '#if __CUDACC_VER_MAJOR__ > 98 || defined(FORCE)' '#endif'
    expect_under 0 $'#if MY_CUDA_VERSION < 99000\n#else' '#endif'
    expect_under 0 $'#if __CUDA_ARCH__ >= 1190\n#if 1\n#endif' '#endif' --target=sm_120
    expect_under 0 '#ifdef MY_SM990_ENABLED' '#endif'
    expect_under 0 'if constexpr (__CUDA_ARCH__ >= 9900) {' '}' --target=sm_90
    expect_under 0 'NV_IF_TARGET(NV_PROVIDES_SM_119, (' '))' --target=sm_120
}

test_an_unknown_word_under_any_other_guard_is_an_error() {
    expect_under 1 '#if CUDA_VERSION >= 12000' '#endif'
    expect_under 1 '#if __CUDA_ARCH__ > 1000' '#endif'
    expect_under 1 $'#if CUDA_VERSION >= 99000\n#else' '#endif'
    expect_under 1 $'#if __CUDA_ARCH__ >= 9900\n#endif' ''
    expect_under 1 '#if __CUDA_ARCH__ < 9900' '#endif'
    expect_under 1 '#ifndef MY_SM990_ENABLED' '#endif'
    expect_under 1 '#if !defined(MY_SM990_ENABLED)' '#endif'
}

test_a_fault_in_a_macro_shows_the_asm_text() {
    printf '#define COUNT(T, v) asm("{ not.b32 %%0, %%0;\\n\\tpopc." #T " %%0, %%0; }" : "+r"(v))\n' >a.cu
    echo 'COUNT(u32, x);' | print_cuda_kernel >>a.cu
    expect_status 1 a.cu
    expect_text out 'the asm text is: popc.u32 %0, %0;'
    echo 'asm("popc.u32 %0, %0;" : "+r"(x));' | print_cuda_kernel >a.cu
    expect_status 1 a.cu
    expect_no_text out 'the asm text is'
}

test_a_fault_in_a_guessed_branch_names_the_macro() {
    printf '#ifdef FAST\nasm("popc.u32 %%0, %%0;" : "+r"(x));\n#endif\n' | print_cuda_kernel >a.cu
    expect_status 1 a.cu
    expect_text out 'this branch is compiled with FAST=1'
}

test_only_a_fence_after_the_store_orders_it() {
    local fence='asm volatile("fence.proxy.async;" ::: "memory");' store='tile[0] = x;'
    local copy='asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 16;" ::
        "l"(p), "r"((unsigned)__cvta_generic_to_shared(tile)) : "memory");'
    echo "__shared__ int tile[4]; $fence $store $copy" | print_cuda_kernel >a.cu
    expect_status 0 --target=sm_90 a.cu
    expect_text out missing-proxy-fence
    echo "__shared__ int tile[4]; $store $fence $copy" | print_cuda_kernel >a.cu
    expect_status 0 --target=sm_90 a.cu
    expect_no_text out missing-proxy-fence
}

test_requires_counts_what_only_an_unconfirmed_version_has() {
    echo '__device__ void f(float x) { asm("sin.approx.2pi.ftz.f32 %0, %0;" : "+f"(x)); }' >a.cuh
    expect_status 0 requires a.cuh
    expect_text out 'CUDA      13.5 or later'
}

test_requires_counts_wrappers_and_what_kernels_reach() {
    echo '__device__ inline void fence() { asm volatile("wgmma.fence.sync.aligned;"); }' >a.cuh
    expect_status 0 requires a.cuh
    expect_text out 'targets   sm_90a'
    echo 'template <bool B> __global__ void f() { if constexpr (B) asm("griddepcontrol.wait;"); }' >b.cu
    expect_status 0 requires b.cu
    expect_text out 'targets   sm_90 or later'
    { echo '#include "a.cuh"' && echo 'fence();' | print_cuda_kernel; } >a.cu
    expect_status 0 requires a.cu
    expect_text out 'targets   sm_90a'
    { echo '#include "a.cuh"' && print_cuda_kernel </dev/null; } >a.cu
    expect_status 0 requires a.cu
    expect_text out 'targets   sm_20 or later'
}

run_test_functions
finish
