#!/bin/bash
# `ptx-tidy wrap`, with a stand-in for nvcc and with clang. NVCC=PATH adds tests with the real one.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

# The stand-in logs its arguments, and writes what nvcc would: the object, and with --keep-dir the
# PTX for two targets. That has the statement in `fault` for sm_90a, and lines only with -lineinfo.
make_project() {
    mkdir bin tmp
    export PATH=$PWD/bin:$PATH TMPDIR=$PWD/tmp
    printf '__global__ void k()\n{\n    asm("div.f32 %%0, %%0, %%0;" : "+f"(x));\n}\n' >k.cu
    echo "${1:-st.shared.f32 [tile+128], x;}" >fault
    cat >bin/nvcc <<'END'
#!/bin/bash
echo "$*" >>calls
[ ! -e hook ] || . ./hook
set -- "$@" ${NVCC_APPEND_FLAGS:-}
[[ " $* " == *' -lineinfo '* ]] && loc='.loc 1 3 5'
while [ $# -gt 0 ]; do
    case $1 in
    -o) echo object >"$2" ;;
    --keep-dir) kept=$2 ;;
    esac
    shift
done
for target in ${kept:+sm_80 sm_90a}; do
    [ $target = sm_80 ] || fault=$(cat fault)
    printf '\n.version 8.0\n.target %s\n.address_size 64\n.entry k() {\n%s\n%s\n%s\n}\n.file 1 "k.cu"\n' \
        $target '.shared .align 4 .b8 tile[128]; .reg .f32 x; mov.f32 x, 1.0;' "${loc:-}" "${fault:-}" \
        >"$kept/k.$target.ptx"
done
echo 'said by nvcc'
exit "${STATUS:-0}"
END
    chmod +x bin/nvcc
}

expect_calls() {
    [ "$(wc -l <calls)" -eq "$1" ] || fail "not $1 calls: $(cat calls)"
    [ -z "$(ls -A tmp)" ] || fail "left behind: $(ls -A tmp)"
}

test_a_kernel_gets_its_launch_and_counts_once() {
    make_project '.reg .b32 t; .reg .b64 p; mov.u32 t, %tid.x; mov.u64 p, 256;
        st.shared.u32 [tile], t; ld.shared.f32 x, [tile]; st.global.f32 [p], x;'
    expect_status 0 wrap --format=json --block=96 nvcc -lineinfo -c k.cu -o k.o
    expect_text out 'the launch is 96 threads, from --block'
    expect_text out '"kernels": 1, "kernels_skipped": 0'
}

test_with_lineinfo_the_compiler_runs_once() {
    make_project
    expect_status 0 wrap nvcc -lineinfo -c k.cu -o k.o
    expect_calls 1
    [ "$(cat calls)" = '-lineinfo -c k.cu -o k.o' ]
    [ "$(cat out)" = 'said by nvcc' ]
    expect_text err 'k.cu:3:5: warning'
    expect_text err 'k.cu(sm_90a.ptx)'
}

test_without_lineinfo_a_second_run_writes_none_of_the_outputs() {
    make_project
    echo '-DIN_FILE -MF d' >flags
    local flags=(-DA -dc k.cu -o k.o -MD -MT k.o --options-file flags -Xcompiler -E -Xcompiler=-MFd)
    expect_status 0 wrap nvcc "${flags[@]}"
    expect_calls 2
    [ "$(head -n 1 calls)" = "${flags[*]}" ]
    expect_text calls '-DA -DIN_FILE -Xcompiler -E -fatbin k.cu -lineinfo'
    expect_text calls -rdc=true
    [ "$(cat out)" = 'said by nvcc' ]
    expect_text err 'k.cu:3:5: warning'
}

test_the_users_own_temporary_files_stay_theirs() {
    make_project
    mkdir mine
    expect_status 0 wrap nvcc -lineinfo --keep --keep-dir mine -c k.cu
    expect_calls 2
    [ -e mine/k.sm_80.ptx ]
    expect_text err 'k.cu:3:5: warning'
}

test_flags_from_the_environment_count() {
    make_project
    NVCC_APPEND_FLAGS=-lineinfo expect_status 0 wrap nvcc -c k.cu
    expect_calls 1
    expect_text err 'k.cu:3:5: warning'
    mkdir mine
    NVCC_PREPEND_FLAGS=-DA NVCC_APPEND_FLAGS='--keep-dir mine' expect_status 0 wrap nvcc -c k.cu
    expect_text calls '-DA -fatbin'
    expect_text err 'k.cu:3:5: warning'
}

test_code_for_the_linker_to_optimise_is_checked_as_ptx() {
    make_project
    expect_status 0 wrap nvcc -dc k.cu -gencode arch=compute_80,code=lto_80 -Dlto_80
    expect_text calls 'code=compute_80 -Dlto_80'
}

test_a_clean_source_prints_nothing() {
    make_project 'ret;'
    expect_status 0 wrap nvcc -c k.cu
    [ ! -s err ]
    expect_status 0 wrap -v nvcc -c k.cu
    expect_text err 'Checked 2 compiled modules'
}

test_other_steps_pass_straight_through() {
    local command
    make_project
    touch k.o host.cpp
    for command in --version '-E k.cu' '-M k.cu' '--dryrun -c k.cu' 'k.o -o k' '-dlink k.o' \
        '-c host.cpp' '-c absent.cu'; do
        rm -f calls
        # shellcheck disable=SC2086 # a list of words
        STATUS=7 expect_status 7 wrap --fail nvcc $command
        expect_calls 1
        [ ! -s err ]
    done
    expect_status 0 wrap nvcc -x cu -c host.cpp
    expect_text err warning
}

test_a_refusal_by_ptxas_is_explained_with_a_fix() {
    make_project 'div.f32 x, x, x;'
    STATUS=255 expect_status 255 wrap nvcc -c k.cu
    expect_calls 2
    expect_text err 'k.cu:3:10: error'
    expect_text err 'asm("div.rn.f32 %0'
}

test_findings_fail_the_build_only_when_asked() {
    make_project
    expect_status 0 wrap -Werror nvcc -c k.cu -o k.o
    expect_status 0 wrap --fail nvcc -c k.cu -o k.o
    [ -e k.o ]
    expect_status 1 wrap --fail -Werror nvcc -c k.cu -o k.o
    [ ! -e k.o ]
    echo 'nonsense' >.ptx-tidy
    expect_status 0 wrap nvcc -c k.cu
    expect_text err .ptx-tidy:1
    expect_status 2 wrap --fail nvcc -c k.cu
}

test_only_the_steps_own_object_is_removed() {
    make_project
    mkdir objects
    touch k.o objects/k.o
    expect_status 1 wrap --fail -Werror nvcc -c k.cu -odir objects
    [ -e k.o ]
    [ ! -e objects/k.o ]
    ln -s /dev/null nowhere
    expect_status 1 wrap --fail -Werror --keep-ptx nvcc -c k.cu -o nowhere
    [ -L nowhere ]
    [ ! -e nowhere.ptx ]
}

test_a_source_that_gives_no_ptx_is_not_passed_in_silence() {
    make_project
    echo '[[ $* != *-fatbin* ]] || { echo "no such flag" >&2; exit 1; }' >hook
    expect_status 0 wrap nvcc -c k.cu
    expect_text err 'cannot check k.cu: the compiler gave no PTX for it, and said: no such flag'
    TMPDIR=$PWD/absent expect_status 0 wrap nvcc -c k.cu -o k.o
    expect_text err 'no temporary folder'
    [ -e k.o ]
}

test_after_a_hit_in_the_cache_the_ptx_is_made_again() {
    make_project
    printf '#!/bin/sh\necho cached >>calls\n' >bin/ccache
    chmod +x bin/ccache
    expect_status 0 wrap ccache nvcc -lineinfo -c k.cu
    expect_calls 2
    expect_text err 'k.cu:3:5: warning'
}

test_system_folders_of_the_command_are_not_the_users() {
    make_project '.loc 2 1 1, function_name .debug_str, inlined_at 1 3 5
st.shared.f32 [tile+128], x;'
    sed -i 's|file 1 "k.cu"|&\\n.file 2 "kit/a.h"|' bin/nvcc
    expect_status 0 wrap nvcc -I kit -c k.cu
    expect_text err 'kit/a.h:1:1: warning'
    expect_status 0 wrap nvcc -isystem kit -c k.cu
    expect_text err 'k.cu:3:5: warning'
}

test_json_goes_to_standard_output() {
    make_project
    expect_status 0 wrap --format=json nvcc -c k.cu
    expect_text out '"file": "k.cu", "line": 3'
}

test_the_ptx_is_kept_when_asked() {
    make_project
    expect_status 0 wrap --keep-ptx nvcc -c k.cu -o k.o
    expect_status 0 --at-source --format=short k.o.ptx
    expect_text out 'k.cu:3:5: warning'
}

test_a_signal_reaches_the_compiler_and_leaves_nothing() {
    make_project
    # shellcheck disable=SC2016 # the stand-in expands it
    echo 'kill -TERM $PPID; exec sleep 60' >hook
    expect_status 143 wrap nvcc -lineinfo -c k.cu
    expect_calls 1
}

test_builds_at_the_same_time_keep_apart() {
    local i
    make_project
    for i in {1..8}; do
        "$tidy" wrap --format=short nvcc -lineinfo -c k.cu -o "$i.o" >/dev/null 2>>log &
    done
    wait
    expect_calls 8
    [ "$(grep -c '^k.cu:3:5: warning: .*\[out-of-bounds]$' log)" -eq 8 ]
}

test_bad_usage_runs_nothing() {
    make_project
    expect_refusal 'wrap needs a compiler' wrap
    expect_refusal 'unknown option "--fial"' wrap --fial nvcc -c k.cu
    expect_refusal 'wrap cannot go with --fix' wrap --fix nvcc -c k.cu
    expect_refusal '--fail is for wrap' --fail k.cu
    [ ! -e calls ]
    expect_status 127 wrap absent-nvcc -c k.cu
    expect_text err 'cannot run absent-nvcc'
}

test_clang_is_checked_for_each_target() {
    needs clang
    cat >k.cu <<'END'
__attribute__((global)) void k(float *p)
{
#if __CUDA_ARCH__ == 800
    asm("div.f32 %0, %0, %0;" : "+f"(*p));
#endif
}
END
    local command=(clang -nocudainc -nocudalib --cuda-device-only -S -O2 -MD k.cu
        --cuda-gpu-arch=sm_70 --cuda-gpu-arch=sm_80)
    mkdir plain wrapped
    cp k.cu plain
    cp k.cu wrapped
    (cd plain && "${command[@]}")
    (cd wrapped && "$tidy" wrap "${command[@]}" 2>../err)
    diff -r plain wrapped
    expect_text err 'k.cu:4:10: error'
    expect_text err 'k.cu(sm_80.ptx)'
}

use_real_nvcc() {
    [ -n "${NVCC:-}" ] || skip "NVCC does not name a compiler"
    cp "$root/testdata/binary/scale.cu" .
}

# same_device_code OBJECT OBJECT
same_device_code() {
    objcopy -O binary -j .nv_fatbin "$1" first
    objcopy -O binary -j .nv_fatbin "$2" second
    [ -s first ]
    cmp first second
}

test_nvcc_makes_the_same_code_and_dependencies() {
    local lines
    use_real_nvcc
    for lines in -lineinfo -O3; do
        local command=("$NVCC" "$lines" -gencode 'arch=compute_80,code=sm_80' -c scale.cu -MD -MF d -o a.o)
        "${command[@]}"
        mv a.o plain.o
        mv d plain.d
        expect_status 0 wrap "${command[@]}"
        expect_text err 'scale.cu:6:5: warning'
        same_device_code plain.o a.o
        cmp plain.d d
    done
}

test_ccache_replays_the_findings() {
    use_real_nvcc
    needs ccache
    export CCACHE_DIR=$PWD/cache CCACHE_PREFIX=ptx-tidy-wrap PATH=$build:$root/src/packaging:$PATH
    for _ in miss hit; do
        ccache "$NVCC" -lineinfo -c scale.cu -o a.o 2>err
        expect_text err 'scale.cu:6:5: warning'
    done
    ccache --print-stats | grep -E '^(direct|preprocessed)_cache_hit.1'
}

run_test_functions
finish
