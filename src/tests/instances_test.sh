#!/bin/bash
# Templates and wrappers across files, and the evaluator's limits. testdata/check/instances has more.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

write_wrapper() {
    cat >copy.cuh <<'END'
template <int Bytes> __device__ void copy(unsigned to, const void *from)
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global [%0], [%1], %2;" ::"r"(to), "l"(from), "n"(Bytes) : "memory");
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}
END
}

# write_kernel FILE ARGUMENT [DECLARATIONS]
write_kernel() {
    printf '#include "copy.cuh"\n%s\n__global__ void kernel(unsigned to, int *p) { copy<%s>(to, p); }\n' \
        "${3:-}" "$2" >"$1"
}

test_a_fault_stands_in_the_header_with_the_call_as_a_note() {
    write_wrapper
    write_kernel a.cu 8
    write_kernel b.cu 16
    for operands in a.cu '--target=sm_80 a.cu b.cu' .; do
        # shellcheck disable=SC2086
        expect_status 1 $operands
        expect_text out 'copy.cuh:4:57: error'
        expect_text out 'in copy<8>, which is called here'
        expect_text out 'Checked 2 asm statements.'
    done
    expect_status 0 b.cu copy.cuh
    expect_status 0 --target=sm_75 a.cu
}

test_no_fix_changes_a_template_for_one_instance() {
    write_wrapper
    write_kernel a.cu 8
    cp copy.cuh before
    expect_status 1 --fix --unsafe-fixes .
    cmp before copy.cuh
}

test_a_kernels_own_statement_sees_the_constants_of_its_headers() {
    echo 'template <class T> struct Config { static constexpr int count = 25 * sizeof(T); };' >config.h
    printf '#include "config.h"\n__global__ void kernel() { asm volatile("%s" :: "n"(%s)); }\n' \
        'setmaxnreg.inc.sync.aligned.u32 %0;' 'Config<int>::count' >a.cu
    expect_status 1 --format=short --target=sm_90a a.cu
    expect_text out 'a.cu:2:'
}

test_what_is_not_certain_is_counted_as_skipped() {
    local declarations
    cap_memory 900
    write_wrapper
    for declarations in 'constexpr int size = library::size;' \
        'template <class> struct S { enum { n = 8 }; }; template <> struct S<int> { enum { n = 16 }; };
         constexpr int size = S<library::type>::n;' \
        'constexpr int f(int) { return 8; } constexpr int f(long) { return 16; }
         constexpr int size = f(library::value);' \
        'struct Bits { int a : 1, b : 1; }; constexpr int size = 4 * sizeof(Bits);'; do
        write_kernel a.cu size "$declarations"
        expect_status 0 -v --target=sm_80 a.cu
        expect_text out 'the value of Bytes in copy<?> could not be worked out'
        expect_text out 'Checked 1 asm statement and skipped 1'
    done
}

test_clang_gets_the_counter_of_an_unrolled_loop() {
    cat >a.cu <<'END'
__global__ void kernel(unsigned to, int *p) {
#pragma unroll
    for (int i = 4; i <= LAST; i *= 2)
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(to), "l"(p), "n"(i) : "memory");
    asm volatile("cp.async.wait_all;" ::: "memory");
}
END
    printf '[{"directory": "%s", "file": "a.cu", "command": "%s"}]' "$PWD" \
        'clang++ -x cuda --cuda-gpu-arch=sm_80 -c a.cu' >compile_commands.json
    expect_status 0 -p . -DLAST=16
    expect_status 1 -p . -DLAST=32
}

test_endless_templates_and_loops_pass_a_limit_and_hide_no_other_fault() {
    local declarations
    write_wrapper
    for declarations in 'template <int N> struct S { enum { n = S<N + 1>::n }; }; constexpr int size = S<0>::n;' \
        'template <int N> constexpr int f() { return f<2 * N>() + f<2 * N + 1>(); } constexpr int size = f<1>();' \
        "constexpr int f() { int a[] = {$(seq -s, 3000)}; for (int i = 0; i < 9999; i++) a[0] = i; return 4; } constexpr int size = f();" \
        'template <class T> struct S : S<T *> {}; constexpr int size = S<int>::n;' \
        'constexpr int f() { for (;;) for (int i = 0; i < 9999; i++); } constexpr int size = f();'; do
        write_kernel a.cu size "$declarations __global__ void other() { asm(\"nonsense.b32 a;\"); }"
        expect_status 1 -v --format=short --target=sm_80 a.cu
        expect_text out 'templates are followed only in part'
        expect_text out nonsense
    done
}

test_requires_answers_for_each_kernel_and_function() {
    cat >lib.cuh <<'END'
template <bool Newer> __device__ void wait() {
    if constexpr (Newer) asm volatile("griddepcontrol.wait;" ::: "memory");
    else asm volatile("cp.async.wait_all;" ::: "memory");
}
inline __device__ void older() { wait<false>(); }
struct Fence { __device__ void run() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); } };
END
    printf '#include "lib.cuh"\n__global__ void a() { older(); }\n__global__ void b() { wait<true>(); }\n' >a.cu
    expect_status 0 requires a.cu
    grep -A2 '^  a: sm_80 or later$' out | grep -q lib.cuh:3:
    grep -A2 '^  b: sm_90 or later$' out | grep -q lib.cuh:2:
    expect_status 0 requires lib.cuh
    expect_text out 'older: sm_80 or later'
    expect_text out 'Fence::run: sm_90a'
    expect_status 0 requires --format=json --target=sm_80,sm_90 a.cu
    expect_text out '"name": "b", "targets": ["sm_90"], "decided_by": {"file": "lib.cuh", "line": 2'
}

test_requires_follows_templates_and_names_the_release() {
    cat >a.cuh <<'END'
template <int N> __device__ void grow() { asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" :: "n"(N)); }
template <class T> struct Stage {
    __device__ void wait() { cudaGridDependencySynchronize(); }
    __device__ void run() { wait(); }
};
END
    cat >a.cu <<'END'
#include "a.cuh"
__global__ void hopper() { Stage<int>().run(); grow<232>(); }
template <class T> __global__ void unused() { Stage<T>().run(); }
END
    expect_status 0 requires --target=sm_80,sm_90,sm_90a a.cu
    expect_text out 'targets   sm_90a'
    grep -A2 'hopper: sm_90a$' out >hopper
    expect_text hopper 'CUDA 12.0 or later'
    expect_text hopper 'a.cuh:1: '
    expect_text out 'unused: sm_90 or sm_90a'
    expect_status 0 requires a.cuh
    grep -A2 'Stage::run: sm_90 or later' out >run
    expect_text run 'CUDA 11.8 or later, on sm_90'
    expect_text run 'a.cuh:3: '
}

test_requires_takes_a_template_that_lacks_its_parameters() {
    echo 'template __device__ void f() { asm volatile("cp.async.wait_all;"); }' >a.cuh
    expect_status 0 requires a.cuh
    expect_text out 'f: sm_80 or later'
}

test_constants_are_followed_after_the_limit_on_local_types() {
    cat >a.cu <<'END'
constexpr int slow() { for (int i = 0; i < 20; i++) for (int j = 0; j < 9000; j++); return 8; }
struct Tag {};
template <class T> constexpr auto size(T) { return slow(); }
__global__ void k(unsigned to, const void *from) {
    constexpr int first = slow();
    auto local = size(Tag{});
    constexpr int bytes = size(Tag{});
    asm volatile("cp.async.cg.shared.global [%0], [%1], %2;" :: "r"(to), "l"(from), "n"(bytes));
}
END
    expect_status 1 -v --format=short --target=sm_80 a.cu
    expect_text out 'templates are followed only in part'
    expect_text out 'use .ca for 8'
}

test_every_intrinsic_stands_for_a_valid_statement() {
    expect_status 0 -Werror "$root/grammar/cuda/intrinsics.cuh"
}

run_test_functions
finish
