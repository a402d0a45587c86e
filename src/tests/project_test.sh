#!/bin/bash
# Projects with a compile_commands.json. The databases under testdata/project/recorded are those
# that CMake 3.25 and bear 3.1 wrote for nvcc 13.0. With NVCC=PATH they are also generated afresh.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

samples=$root/testdata/project

copy_gears() {
    cp -R "$samples/gears/." .
    chmod -R u+w .
    mkdir .git
}

use_recorded() {
    copy_gears
    cp -R "$samples/recorded/$1" build
    chmod -R u+w build
    find build -type f -exec sed -i "s|@PROJECT@|$PWD|g" {} +
}

# Each diagnostic as "file:line rule targets".
list_findings() {
    jq -r '.diagnostics[] | "\(.file):\(.line) \(.rule) \(.targets | join(","))"' out
}

expect_findings() {
    diff -u <(printf '%s\n' "$@") <(list_findings)
}

expect_faults_of_gears() {
    expect_status 1 --format=json "$@"
    [ ! -s err ]
    expect_findings "src/copy.cu:7 needs-target sm_75,sm_86" \
        "include/gear box/lanes.cuh:6 needs-target sm_75" \
        "include/gear box/lanes.cuh:13 operand-width sm_75,sm_86,sm_90"
    expect_text out '"asm_statements": 3, "asm_skipped": 0, "missing_includes": 0'
}

check_recorded() {
    use_recorded "$1"
    expect_faults_of_gears -p build
}

check_generated() {
    copy_gears
    if [ "$1" = bear ]; then
        mkdir build
        ! bear --output build/compile_commands.json -- make -k -f plain.mk || fail "gears compiled"
    else
        cmake -B build -G "$1" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_CUDA_COMPILER="$NVCC"
    fi
    expect_faults_of_gears -p build
}

# write_database FILE COMMAND...: an entry for each pair, on lines 2, 3 and so on.
write_database() {
    local separator='['
    while [ $# -gt 0 ]; do
        printf '%s\n{"directory": ".", "file": "%s", "command": "%s"}' "$separator" "$1" "$2"
        separator=,
        shift 2
    done >compile_commands.json
    echo ']' >>compile_commands.json
}

# A kernel, or with "inline" a function, whose one fault has a safe fix.
print_fixable() {
    printf '__%s void %s() { asm volatile("membar.gl\xef\xbc\x9b"); }\n' \
        "$([ $# -gt 1 ] && echo 'device__ inline' || echo global__)" "$1"
}

test_the_database_is_found_by_itself() {
    use_recorded ninja
    expect_faults_of_gears
    expect_faults_of_gears -p build/compile_commands.json
    mv build/compile_commands.json .
    expect_faults_of_gears
    mkdir elsewhere
    mv compile_commands.json elsewhere
    echo 'compile-commands = elsewhere' >.ptx-tidy
    expect_faults_of_gears
}

test_paths_narrow_the_run() {
    use_recorded makefiles
    expect_status 1 --format=json src/sum.cu
    expect_findings "include/gear box/lanes.cuh:6 needs-target sm_75" \
        "include/gear box/lanes.cuh:13 operand-width sm_75,sm_86,sm_90"
    expect_status 1 --format=json -p build src
    expect_findings "src/copy.cu:7 needs-target sm_75,sm_86"
    expect_faults_of_gears -p build src include
}

test_a_header_borrows_the_command_of_an_includer() {
    use_recorded bear
    expect_status 1 -v --format=json "include/gear box/lanes.cuh"
    expect_text err "checked for sm_75, sm_86 and sm_90, with the command for src/copy.cu"
    expect_findings "include/gear box/lanes.cuh:13 operand-width sm_75,sm_86,sm_90"
    print_fixable alone inline >include/alone.cuh
    expect_status 1 -v include/alone.cuh
    [ ! -s err ]
}

test_a_named_system_header_is_checked_beside_its_includer() {
    mkdir system
    echo '__device__ void f() { asm("exitt;"); }' >system/f.cuh
    echo '#include <f.cuh>' >a.cu
    write_database a.cu "nvcc -arch=sm_80 -isystem system a.cu"
    expect_status 0 a.cu
    expect_status 1 --format=json a.cu system/f.cuh
    expect_findings "system/f.cuh:1 unknown-instruction sm_80"
}

test_a_source_includes_what_its_own_settings_lead_to() {
    echo '__device__ void f() { asm volatile("fence.acq_rel.cluster;" ::: "memory"); }' >f.cuh
    echo '__device__ void g() { asm("exitt;"); }' >g.cuh
    printf '#ifdef F\n#include "f.cuh"\n#endif\n#ifdef G\n#include "g.cuh"\n#endif\n' >a.cu
    echo '__global__ void k() { f(); }' >>a.cu
    write_database a.cu "nvcc -arch=sm_80 a.cu"
    printf '[*.cu]\ndefine = F\n[*.cuh]\ndefine = G\n' >.ptx-tidy
    expect_status 1 --format=json f.cuh
    expect_findings "f.cuh:1 needs-target sm_80"
    expect_status 1 --format=short .
    expect_text out 'g.cuh:1:'
}

test_options_override_a_command() {
    use_recorded ninja
    expect_status 0 --target=sm_90 -UWIDE
    expect_text out "Checked 2 asm statements."
}

test_all_commands_for_a_file_count() {
    echo '__global__ void k() { asm volatile("fence.sc.cluster;"); }' >a.cu
    write_database a.cu "nvcc -arch=sm_80 a.cu" ./a.cu "nvcc -arch=sm_90 a.cu" \
        a.cu "nvcc -arch=sm_86 a.cu" a.cu "nvcc -arch=sm_80 -O3 a.cu"
    expect_status 1 --format=json
    expect_findings "a.cu:1 needs-target sm_80,sm_86"
}

test_the_command_chooses_the_dialect() {
    echo '__global__ void k(int *p) { asm("mov.u32 %0, %laneid;" : "=r"(*p)); }' >a.cpp
    write_database a.cpp "nvcc -x cu a.cpp"
    expect_status 0
    expect_text out "Checked 1 asm statement."
    write_database a.cpp "clang++ -x cuda --offload-arch=sm_80 a.cpp"
    expect_status 1
}

test_code_for_amd_and_the_host_is_left_alone() {
    print_fixable k | tee a.cu >b.cpp
    write_database a.cu "hipcc --offload-arch=gfx90a a.cu" b.cpp "g++ b.cpp"
    expect_status 2
    expect_text err "no command in compile_commands.json compiles PTX"
    expect_status 0 a.cu
    expect_text err "a.cu is not checked: its command at compile_commands.json:2 compiles no PTX"
}

test_a_dtk_build_is_checked_for_wave64() {
    echo '__global__ void k(int *p) { asm volatile(
        "shfl.sync.up.b32 %0, %0, 1, 0, 0xffffffff;" : "+r"(*p)); }' >a.cu
    write_database a.cu "/opt/dtk/cuda/bin/nvcc -arch=sm_75 a.cu"
    expect_status 1 --format=json
    expect_text out '"targets": ["dcu-wave64"]'
}

test_the_rest_goes_on_after_a_bad_entry() {
    print_fixable k >a.cu
    mkfifo pipe.cu flags.rsp
    ln -s loop.cu loop.cu
    ln -s /dev/zero zero.cu
    write_database gone.cu "nvcc gone.cu" pipe.cu "nvcc pipe.cu" zero.cu "nvcc zero.cu" \
        loop.cu "nvcc loop.cu" a.cu "nvcc -optf flags.rsp -arch=native a.cu"
    expect_status 1
    expect_text err "compile_commands.json:2: gone.cu is not checked: No such file"
    expect_text err "compile_commands.json:3: pipe.cu is not checked: it is not a regular file"
    expect_text err "compile_commands.json:4: /dev/zero is not checked"
    expect_text err "compile_commands.json:5: loop.cu is not checked"
    expect_text err "the flags in flags.rsp are missing: it is not a regular file"
    expect_text err 'does not say which GPU "native" is'
    expect_text out "1 error in 1 file; skipped 4 files"
    rm a.cu
    expect_status 2
}

expect_malformed() {
    printf '%b' "$1" >compile_commands.json
    expect_status 2
    expect_text err "compile_commands.json:$2"
}

test_a_malformed_database_gets_its_line_and_cause() {
    local entry='{"directory": ".", "file": "a.cu",\n"command": "nvcc a.cu"}'
    expect_malformed '' "1: the file is empty"
    expect_malformed "\n$entry" "2: expected a list"
    expect_malformed "[$entry\n$entry]" "3: expected , or ]"
    expect_malformed "[$entry,\n" "3: the file ends before its list does"
    expect_malformed "[$entry,\n{\n\"file\": a.cu}]" "4: this is not valid JSON: invalid token"
    expect_malformed "[$entry,\n{\"directory\": \".\"}]" '3: this entry needs "file"'
    expect_malformed '[{"directory": ".", "file": "a"}]' '1: this entry needs "command"'
    expect_malformed '[{"directory": ".", "file": "a", "arguments": [1]}]' "1: this entry's"
    expect_malformed "[$entry]\n[$entry]" "3: there is more text"
    expect_status 0 "$root/examples/increment.ptx"
    expect_status 2 -p absent
    expect_text err "cannot read absent/compile_commands.json: No such file"
}

test_a_database_may_be_saved_on_windows() {
    use_recorded bear
    sed 's/$/\r/' build/compile_commands.json | iconv -f UTF-8 -t UTF-16 >compile_commands.json
    expect_faults_of_gears -p .
}

test_fixes_stay_inside_the_project() {
    mkdir -p project/{.git,system} outside
    print_fixable inner inline >project/inner.cuh
    print_fixable system inline >project/system/system.cuh
    print_fixable outer inline >outside/outer.cuh
    print_fixable linked inline >outside/linked.cuh
    print_fixable far >outside/far.cu
    cp -R project/system outside "$scratch"
    cd project
    ln -s ../outside/linked.cuh .
    printf '#include "%s.cuh"\n' inner system outer linked >a.cu
    write_database a.cu "nvcc -I../outside -isystem system a.cu" ../outside/far.cu "nvcc far.cu"

    expect_status 1 --fix a.cu
    expect_text err "inner.cuh is not fixed, since it lies outside"
    expect_status 1 --diff
    [ "$(grep '^+++' out)" = "+++ b/inner.cuh" ]
    expect_status 1 --fix
    expect_text inner.cuh '"membar.gl;"'
    expect_text err "outer.cuh is not fixed"
    expect_text err "far.cu is not fixed"
    expect_no_text out system.cuh
    diff -r system "$scratch/system"
    expect_status 1 --fix .
    expect_text err "linked.cuh is not fixed"
    diff -r ../outside "$scratch/outside"
    expect_status 0 --fix . linked.cuh
    expect_text ../outside/linked.cuh '"membar.gl;"'
}

test_a_link_takes_no_fix_into_an_excluded_folder() {
    mkdir src vendor
    print_fixable theirs | tee before >vendor/a.cu
    ln -s ../vendor src/linked
    echo 'exclude = vendor' >.ptx-tidy
    expect_status 1 --fix .
    expect_text err "src/linked/a.cu is not fixed, since a link leads from it to an excluded file"
    cmp before vendor/a.cu
}

test_output_does_not_depend_on_the_number_of_jobs() {
    local number entries=() gpus=(sm_75 sm_80 sm_86 sm_90)
    for number in 0 1 2; do
        echo "__device__ void f() { asm volatile(\"fence.sc.cluster;\"); }" >"$number.cuh"
    done
    for number in $(seq 24); do
        printf '#include "%d.cuh"\n__global__ void k() { f(); asm("ret %d;"); }\n' \
            $((number % 3)) "$number" >"$number.cu"
        entries+=("$number.cu" "nvcc -arch=${gpus[number % 4]} $number.cu")
    done
    write_database "${entries[@]}"
    "$tidy" -v -j1 >alone 2>&1 || true
    "$tidy" -v -j8 >together 2>&1 || true
    cmp alone together
    expect_text alone "27 errors in 27 files."
}

test_a_long_run_shows_progress_on_a_terminal() {
    script -qec true /dev/null || lacks "a pseudo-terminal"
    # More blanks than a pipe holds, so that the pause begins only once they are being read.
    local slow="<(printf '%100000s' ''; sleep 0.6; cat '$root/examples/increment.ptx')"
    local run="'$tidy' -j1 $slow '$root/examples/distance.ptx'"
    SHELL=/bin/bash TERM=xterm script -qec "$run" /dev/null >out || true
    expect_text out $'\rChecking files: 1 of 2\e[K\r\e[K'
    TERM=xterm bash -c "$run" >out 2>err || true
    [ ! -s err ]
}

for kind in makefiles ninja bear; do
    run_test "the recorded database of $kind" check_recorded $kind
done
for kind in "Unix Makefiles" Ninja bear; do
    [ -z "${NVCC:-}" ] || run_test "a fresh database of $kind" check_generated "$kind"
done

test_a_database_may_hold_any_bytes() {
    local spelling
    mkdir $'caf\xe9'
    echo '#define NAME "membarr.gl;"' >$'caf\xe9/name.h'
    printf '#include <name.h>\n__global__ void k() { asm volatile(NAME); }\n' >a.cu
    for spelling in $'\xe9' '\udce9'; do
        printf '[{"directory": ".", "file": "a.cu", "command": "nvcc -Icaf%s -DA=\\ud83d\\udc80 a.cu"}]' \
            "$spelling" >compile_commands.json
        expect_status 1
        expect_text out membarr
    done
}

test_cpp_files_are_cuda_for_the_wrappers_of_nvcc() {
    local compiler
    print_fixable k >a.cpp
    for compiler in 'nvcc_wrapper -arch=sm_80' 'nvc++ -cuda -gpu=cc80'; do
        write_database a.cpp "$compiler -c a.cpp"
        expect_status 1 --format=json
        expect_findings "a.cpp:1 invalid-character sm_80"
    done
}

test_unused_functions_count_where_nvcc_keeps_them() {
    echo '__device__ void f() { asm volatile("fence.proxy.async;"); }' >a.cu
    write_database a.cu "nvcc -arch=sm_80 --keep-device-functions a.cu"
    expect_status 1
    write_database a.cu "nvcc -arch=sm_80 -G -dopt on a.cu"
    expect_status 0
}

test_a_shared_header_is_checked_and_fixed_for_all_its_targets() {
    echo '__device__ inline void f(int *x) { asm volatile("reduxx.sync.add.s32 %0, %0, -1;" : "+r"(*x)); }' >typo
    sed s/reduxx/redux/ typo >shared.cuh
    printf '#include "shared.cuh"\n__global__ void k(int *x) { f(x); }\n' | tee new.cu >old.cu
    write_database new.cu "nvcc -arch=sm_80 new.cu" old.cu "nvcc -arch=sm_75 old.cu"
    expect_status 1 --format=json shared.cuh
    expect_findings "shared.cuh:1 needs-target sm_75"
    cp typo shared.cuh
    expect_status 1 --fix --unsafe-fixes new.cu .
    cmp typo shared.cuh
    expect_status 1 --fix --unsafe-fixes -p . new.cu
    cmp typo shared.cuh
    write_database new.cu "nvcc -arch=sm_80 new.cu"
    expect_status 0 --fix --unsafe-fixes -p . new.cu
}

run_test_functions
finish
