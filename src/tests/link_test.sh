#!/bin/bash
# --link. To record nvlink's verdicts again, run this with UPDATE=1 and ptxas and nvlink on PATH.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

# write_module FILE TEXT [TARGET]
write_module() {
    printf '.version 8.5\n.target %s\n.address_size 64\n%s\n' "${3:-sm_80}" "$2" >"$1"
}

# Prints nothing if nvlink crashes, which is no verdict.
nvlink_verdict() {
    ptxas -c -arch=sm_80 a.ptx -o a.cubin >&2 && ptxas -c -arch=sm_80 b.ptx -o b.cubin >&2 || return
    if nvlink -arch=sm_80 a.cubin b.cubin -o both.cubin 2>messages; then
        echo ok
    elif grep -q '^nvlink \(error\|fatal\)' messages; then
        echo error
    fi
}

record_verdicts() {
    local first second
    needs ptxas nvlink
    awk -v count=400 -f "$root/src/tests/link_pairs.awk" | while IFS='~' read -r first second; do
        write_module a.ptx "$first"
        write_module b.ptx "$second"
        printf '%s~%s~%s\n' "$(nvlink_verdict)" "$first" "$second"
    done | grep -v '^~' >"$1"
}

test_the_verdicts_are_those_of_nvlink() {
    local record=$root/testdata/link/nvlink-13.2.txt verdict first second status
    local -A expected=([ok]=0 [error]=1)
    [ -z "${UPDATE:-}" ] || record_verdicts "$record"
    [ "$(grep -c '^ok' "$record")" -ge 100 ]
    [ "$(grep -c '^error' "$record")" -ge 100 ]
    while IFS='~' read -r verdict first second; do
        write_module a.ptx "$first"
        write_module b.ptx "$second"
        status=0
        "$tidy" --link -w --format=short a.ptx b.ptx >out || status=$?
        [ "$status" = "${expected[$verdict]}" ] ||
            printf 'nvlink says %s:\n%s\n%s\n%s\n' "$verdict" "$first" "$second" "$(cat out)"
    done <"$record" >differences
    ! grep . differences
}

caller='.extern .func f(.param .b32 x);
.visible .entry k() { .param .b32 x; call f, (x); }'
callee='.visible .func f(.param .b32 x) { ret; }'

test_a_finding_stands_at_its_own_module_and_names_the_other() {
    write_module a.ptx "$caller"
    write_module b.ptx "${callee/b32/f64}"
    write_module c.ptx "${callee/b32/f64}"
    expect_status 1 --link --format=short a.ptx b.ptx c.ptx
    expect_text out 'a.ptx:4:15: error: parameter 1 of f is .b32 here, but .f64 in b.ptx:4 [conflicting-declaration]'
    expect_text out 'c.ptx:4:16: error: f is already defined in b.ptx:4'
    expect_status 0 -c a.ptx b.ptx c.ptx
    write_module b.ptx "${callee#.visible}"
    expect_status 1 --link a.ptx b.ptx
    expect_text out 'no module of the program defines f [unresolved-symbol]'
    expect_text out 'b.ptx:4 defines it, but privately'
}

test_a_conflict_that_nvlink_overlooks_is_a_warning() {
    write_module a.ptx "${callee/b32/b64}"
    write_module b.ptx "$caller .global .u64 table = f;"
    expect_status 0 --link a.ptx b.ptx
    expect_text out 'warning: parameter 1 of f is .b32 here, but .b64'
    expect_status 1 --link b.ptx a.ptx
}

test_a_function_in_a_table_needs_its_callees_only_if_a_call_can_reach_it() {
    local table='.extern .func lost(); .func middle() { call lost; }
.func listed() { call middle; } .global .u64 table = listed;'
    write_module a.ptx "$table"
    expect_status 0 --link a.ptx
    write_module a.ptx "$table .entry k() { .reg .b64 f; ld.global.u64 f, [table];
p: .callprototype _ (); call f, p; }"
    expect_status 1 --link a.ptx
    expect_text out 'defines lost'
    sed 's/^.func listed() { call middle; }/.weak .func listed() { ret; }/' a.ptx >b.ptx
    write_module a.ptx '.extern .func lost(); .func middle() { call lost; }
.visible .func listed() { call middle; }'
    expect_status 0 --link a.ptx b.ptx
}

test_findings_can_be_suppressed_and_outlast_a_fix() {
    write_module a.ptx ".entry early() { call later; }
$caller
.func later() { ret; }"
    expect_status 1 --link --fix --format=short a.ptx
    expect_text out 'a.ptx:6:15: error: no module of the program defines f'
    echo '// ptx-tidy: disable-file unresolved-symbol' >>a.ptx
    expect_status 0 --link a.ptx
}

test_nothing_is_undefined_while_a_module_cannot_be_read() {
    write_module a.ptx "$caller"
    write_module b.ptx '.visible .func ('
    expect_status 1 --link a.ptx b.ptx
    expect_no_text out unresolved-symbol
    expect_status 2 --link a.ptx missing.ptx
    expect_no_text out unresolved-symbol
}

test_the_driver_and_the_device_runtime_supply_some_functions() {
    write_module a.ptx '.extern .func malloc(); .extern .func __cudaCDP2Free();
.entry k() { call malloc; call __cudaCDP2Free; }'
    expect_status 0 --link a.ptx
    expect_text out 'presumed to come from libcudadevrt'
}

test_the_modules_of_one_file_are_linked_by_target() {
    local target
    for target in sm_80 sm_90; do
        write_module one "$callee" $target
        printf '\nFatbin ptx code:\n================\narch = %s\n\n' $target | cat - one
    done >dump.ptx
    write_module a.ptx "$caller"
    expect_status 0 --link a.ptx dump.ptx
    cp dump.ptx again.ptx
    expect_status 1 --link a.ptx dump.ptx again.ptx
    expect_text out '2 errors'
}

test_the_limit_on_shared_memory_is_that_of_the_target() {
    write_module a.ptx '.visible .entry k() { .shared .b8 tile[60000]; st.shared.u8 [tile], 1; }'
    expect_status 1 --link a.ptx
    expect_text out 'k has 60000 bytes of static shared memory, but the limit is 49152'
    expect_status 0 --link --target=sm_90a a.ptx
}

test_only_modules_can_be_linked() {
    write_module a.ptx "$callee"
    expect_refusal 'cannot link standard input' --link - <a.ptx
    echo '__device__ void f() {}' >a.cu
    expect_refusal 'cannot link a.cu' --link a.ptx a.cu
    expect_status 0 --link .
    rm a.ptx
    expect_refusal 'no module to link' --link .
}

run_test_functions
finish
