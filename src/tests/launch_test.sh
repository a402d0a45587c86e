#!/bin/bash
# How the command gives the block machine its launches, and counts the kernels.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

# print_racy NAME [DIRECTIVE]: thread n writes the word that all read, so it races in a block of over n.
print_racy() {
    cat <<END
.visible .entry $1(.param .u64 out, .param .u32 n) ${2:-}
{
    .shared .align 4 .b32 _ZZ1kE3sum;
    .reg .b32 %t, %n, %value;
    .reg .b64 %out;
    .reg .pred %p;
    ld.param.u64 %out, [out];
    ld.param.u32 %n, [n];
    mov.u32 %t, %tid.x;
    st.shared.u32 [_ZZ1kE3sum], 0;
    bar.sync 0;
    setp.eq.u32 %p, %t, %n;
    @%p st.shared.u32 [_ZZ1kE3sum], 1;
    ld.shared.u32 %value, [_ZZ1kE3sum];
    st.global.u32 [%out], %value;
}
END
}

print_unrunnable() {
    printf '.extern .func elsewhere();\n.visible .entry lost() { call elsewhere; bar.sync 0; }\n'
}

make_module() {
    { print_header && print_racy "${1:-k}" "${2:-}"; } >k.ptx
}

# expect_launch TEXT ARGUMENT...
expect_launch() {
    expect_status 0 "${@:2}" k.ptx
    expect_text out "the launch is $1"
}

expect_kernels() {
    expect_text out "\"kernels\": $1, \"kernels_skipped\": $2"
}

test_options_give_the_launch() {
    make_module
    expect_launch '64 threads, from --block' --block=64 --param=1=40
    expect_text out '[data-race]'
    expect_text out 'parameter 1 = 40'
    expect_status 0 --block=32 --param=n=40 k.ptx
    expect_text out 'Ran 1 kernel.'
    expect_text out 'No problems in 1 file.'
    expect_launch '64x2 threads' --block=32 --block=64,2 --shared=16 --param=n=99,n=40
    expect_text out '16 bytes of dynamic shared memory, from --shared'
}

test_a_bad_launch_is_refused() {
    make_module
    expect_refusal '1 to 1024 threads' --block=64,64 k.ptx
    expect_refusal '1 to 16 blocks' --cluster=0 k.ptx
    expect_refusal 'a number of bytes' --shared=48K k.ptx
    expect_refusal 'NAME=VALUE' --param=n k.ptx
    printf '[kernel other]\nblock = many\n' >.ptx-tidy
    expect_refusal '.ptx-tidy:2: a block is' k.ptx
    printf '[kernel k]\nblock = 64\ndisable = data-race\n' >.ptx-tidy
    expect_refusal '.ptx-tidy:3: disable holds for whole files' k.ptx
}

test_an_unused_launch_gets_a_note() {
    make_module k '.reqntid 64 .reqnctapercluster 2'
    expect_status 0 --block=32 --cluster=4 --param=1=40,2=1,n+4=1 k.ptx
    expect_text out "the block of 32 from --block is not used: this kernel's .reqntid needs 64"
    expect_text out "the cluster of 4 from --cluster is not used"
    expect_text out 'parameter 2 is not used'
    expect_text out 'parameter n+4 is not used'
    expect_no_text out 'parameter 1 is not used'
    make_module k '.maxntid 64'
    expect_status 0 --block=128 k.ptx
    expect_text out '.maxntid allows 64'
    echo '.visible .entry bare() { bar.sync 0; }' >>k.ptx
    expect_status 0 --block=64 --param=1=40 k.ptx
    expect_no_text out not-checked
}

test_names_are_demangled() {
    make_module
    expect_status 0 --format=short --block=64 --param=1=40 k.ptx
    expect_text out 'race on sum+0'
    expect_no_text out _ZZ
}

test_a_heading_names_kernels() {
    local name=_ZN2ns4gemmILi128ELi4EEEvPfj pattern
    make_module $name
    for pattern in $name '_ZN2ns*' gemm ns::gemm 'gemm<128,4>' '"ns::gemm<128, *>"' 'ge*' \
        'void ns::gemm<128, 4>(float*, unsigned int)'; do
        printf 'block = 96\nparam = 1=40\n[kernel %s]\nblock = [64, 2]\n' "$pattern" >.ptx-tidy
        expect_launch '64x2 threads, from .ptx-tidy:4'
    done
    for pattern in gem ns void 'gemm<64, *>' other::gemm; do
        printf 'block = 96\nparam = 1=40\n[kernel %s]\nblock = 64\n' "$pattern" >.ptx-tidy
        expect_launch '96 threads, from .ptx-tidy:1'
    done
}

test_a_heading_with_no_launch_names_paths() {
    mkdir 'kernel tests'
    make_module
    mv k.ptx 'kernel tests'
    printf '[kernel tests]\ndisable = concurrency\n' >.ptx-tidy
    expect_status 0 --format=json .
    expect_kernels 0 0
}

test_the_origins_have_ranks() {
    make_module
    echo '{"name": "k", "num_warps": 4, "shared": 512, "num_ctas": 1, "cluster_dims": null}' >k.json
    expect_launch '128 threads, from k.json' --param=1=40
    printf '[kernel k]\nblock = 96\nparam = 1=41\n' >.ptx-tidy
    expect_launch '96 threads, from .ptx-tidy:2; 512 bytes of dynamic shared memory, from k.json'
    expect_launch '64 threads, from --block' --block=64
    expect_status 0 --param=1=100 k.ptx
    expect_no_text out data-race
}

test_triton_gives_the_cluster() {
    make_module
    sed -i 's/bar.sync 0;/barrier.cluster.arrive; barrier.cluster.wait;/' k.ptx
    echo '{"name": "k", "num_warps": 2, "shared": 0, "num_ctas": 4, "cluster_dims": [2, 2, 1]}' >k.json
    expect_launch '64 threads, from k.json; a cluster of 2x2 blocks' --param=1=40
    echo '{"name": "k", "num_warps": 2, "shared": 0, "num_ctas": 4}' >k.json
    expect_launch '64 threads, from k.json; a cluster of 4 blocks' --param=1=40
}

test_a_kernel_of_triton_that_fits_no_gpu_is_skipped() {
    local bytes
    { print_header && echo '.extern .shared .align 4 .b8 all[]; .entry k() { st.shared.u32 [all+233472], 0; }'; } >k.ptx
    for bytes in 233476 400000 1e30; do
        echo "{\"name\": \"k\", \"num_warps\": 1, \"shared\": $bytes}" >k.json
        expect_status 0 -v k.ptx
        expect_text out "its shared memory is larger than any GPU's"
        expect_no_text out out-of-bounds
    done
    echo '{"name": "k", "num_warps": 1, "shared": 233472}' >k.json
    expect_launch '32 threads, from k.json; 233472 bytes'
}

test_other_json_is_left_alone() {
    local json
    make_module k '.reqntid 64'
    for json in '{"name": "other", "num_warps": 2, "shared": 8}' '[1, 2]' '{"name": ' ''; do
        echo "$json" >k.json
        expect_launch '64 threads, from .reqntid' --param=1=40
        expect_no_text out k.json
    done
}

test_skipped_kernels_are_owned_up_to() {
    make_module
    print_unrunnable >>k.ptx
    expect_status 0 -c --block=32 --param=1=40 k.ptx
    expect_text out 'No problems in 1 file; skipped 1 kernel (-v says why).'
    expect_no_text out not-checked
    expect_status 0 -c -v k.ptx
    expect_text out 'this kernel was not run to its end'
    expect_status 0 -c --format=sarif k.ptx
    expect_text out '1 kernel not run to the end'
}

test_each_kernel_counts_once() {
    make_module
    print_unrunnable >>k.ptx
    sed -i s/sm_90a/sm_80/ k.ptx
    expect_status 0 -c --format=json --target=sm_80,sm_90 k.ptx
    expect_kernels 2 1
    expect_status 0 -c --format=json --at-source k.ptx
    expect_kernels 2 1
    cp k.ptx again.ptx
    expect_status 0 -c --format=json k.ptx again.ptx
    expect_kernels 4 2
    expect_status 0 -c --format=json -w k.ptx
    expect_kernels 0 0
}

test_modules_in_strings_are_run() {
    printf 'A = """\n%s\n%s\n"""\n' "$(print_header)" "$(print_racy k)" >k.py
    printf 'B = """\n%s\n%s\n"""\n' "$(print_header)" "$(print_racy k '.maxntid 64')" >>k.py
    expect_status 0 --format=json --block=64 --param=1=40 k.py
    expect_kernels 2 0
    expect_text out '"warnings": 2'
}

test_the_fixed_text_is_run() {
    make_module
    sed -i 's/bar.sync 0;/bar.sync 0；/' k.ptx
    expect_status 0 --fix --format=json --block=64 --param=1=40 k.ptx
    expect_text out '"fixed": 1'
    expect_text out data-race
    expect_kernels 1 0
}

test_threads_change_nothing() {
    { print_header && print_racy a && print_racy b && print_racy c; } >k.ptx
    expect_status 0 -j1 --block=64 --param=1=40 k.ptx
    expect_text out '3 warnings'
    mv out alone
    expect_status 0 -j4 --block=64 --param=1=40 k.ptx
    diff alone out
}

run_test_functions
finish
