#!/bin/bash
# Large and extreme PTX: the limits of docs/limits.md, and one module on several threads.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

# repeat COUNT TEXT: TEXT is a format for awk's printf, which is given the number of each copy.
repeat() {
    awk -v count="$1" -v text="$2" 'BEGIN { for (i = 0; i < count; i++) printf text, i, i }'
}

# Caps the memory in megabytes. A sanitizer reserves far more than any cap, and runs without.
cap_memory() {
    if (ulimit -v $(($1 * 1024)) && "$tidy" --version) >/dev/null 2>&1; then
        ulimit -v $(($1 * 1024))
    fi
}

test_blocks_nest_as_deep_as_in_ptxas() {
    { repeat 1663 '{' && repeat 1663 '}'; } | print_kernel >a.ptx
    expect_status 0 a.ptx
    { repeat 100000 '{' && repeat 100000 '}'; } | print_kernel >a.ptx
    expect_status 1 a.ptx
    expect_text out 'a.ptx:6:1664: error: blocks are nested more than 1663 deep'
    expect_text out '1 error'
}

test_deep_expressions_and_initializers_are_refused() {
    local sign
    for sign in '()' '{}'; do
        { print_header && printf '.global .u32 x = ' && repeat 100000 "${sign:0:1}" &&
            printf 1 && repeat 100000 "${sign:1}" && echo ';'; } >a.ptx
        expect_status 1 a.ptx
        expect_text out '[nesting-limit]'
        expect_text out '1 error'
    done
}

test_a_range_of_registers_takes_no_memory() {
    echo '.reg .b32 %r<2000000000>; mov.b32 %r1999999999, 0;' | print_kernel >a.ptx
    cap_memory 64
    expect_status 0 a.ptx
}

test_a_repeated_range_hides_no_register() {
    echo '.reg .b32 %r<9>; .reg .b32 %r<2>; { .reg .b32 %r<1>; mov.b32 %r8, 0; }' | print_kernel >a.ptx
    expect_status 1 a.ptx
    expect_text out '[duplicate-name]'
    expect_text out '1 error'
}

test_ranges_of_labels_are_bounded() {
    repeat 2000 'list%d: .branchtargets L%d_<65536>;\n' | print_kernel >a.ptx
    cap_memory 256
    expect_status 1 --max-errors=0 --format=short a.ptx
    expect_text out 'ranges of labels'
}

test_a_table_on_one_line_takes_no_memory() {
    { print_header && printf '.global .u32 table[] = {' && repeat 300000 '%d,' && echo '1.0};'; } >a.ptx
    cap_memory 32
    expect_status 1 a.ptx
    expect_text out 'needs an integer'
    [ "$(wc -c <out)" -lt 1000 ]
}

test_every_one_of_many_syntax_errors_is_found() {
    { echo '.reg .b32 %r;' && repeat 5000 'add.u32 %%r %%r, %d; '; } | print_kernel >a.ptx
    expect_status 1 a.ptx
    expect_text out '5000 errors'
}

test_kernels_that_share_a_long_chain_of_calls_are_left_out_aloud() {
    local count
    for count in 100 5000; do
        {
            print_header
            echo '.func f0() { .shared .b8 a[200000]; ret; } .func g() { .shared .b8 b[200000]; ret; }'
            awk -v count=$count 'BEGIN { for (i = 0; i < count; i++) printf ".func f%d() { call f%d; }\n", i + 1, i }'
            repeat $count ".entry k%d() { call f$count; }\n"
            echo ".entry last() { call f$count; call g; }"
        } >$count.ptx
    done
    expect_status 1 100.ptx
    expect_text out 'last has 400000 bytes'
    expect_status 0 5000.ptx
    expect_text out 'this is the first that is left out [not-checked]'
}

print_clean_kernels() {
    local padding
    padding=$(repeat 40 '// Scouts share out a module by its size, and comments are quick to read.\\n')
    print_header
    cat <<'END'
.extern .func elsewhere();
.shared .b8 common[200000];
.func helper() { .reg .b32 %r; ld.shared.u32 %r, [common]; ret; }
END
    repeat 300 ".entry k%d() {\n.loc 1 %d 1\n{ .shared .b8 own[64]; call helper; }\n$padding}\n"
}

# Kernels with a warning, and with faults that show only in the whole program.
print_large_module() {
    print_clean_kernels
    cat <<END
.entry warned() { .loc 1 1 1 .pragma "unknown"; ret; }
.entry over() { .shared .b8 own[40000]; call helper; ret; }
.entry caller() {
    .loc 1 7 1 .loc 1 8 1, function_name \$name, inlined_at 1 7 1
    call elsewhere;
    .loc 1 9 1, function_name \$lost, inlined_at 1 7 1
    ret;
}
$1
.file 1 "a.cu"
.section .debug_str { \$name: .b8 0 }
.section .debug_info { \$name: .b8 0 }
END
}

test_threads_change_nothing_in_the_report_on_one_module() {
    local extra
    for extra in '' '.entry wrong() { bra nowhere; }' '.entry odd() { /* { */ ret; }' \
        '.entry a() { .func b(); } .entry c() { .reg .b32 b; } .global .u32 b;'; do
        print_large_module "$extra" >a.ptx
        expect_status 1 -j1 a.ptx
        mv out expected
        expect_status 1 -j3 a.ptx
        diff expected out
    done
    expect_text out 'over has 240000 bytes'
    expect_text out 'compiled from a.cu:8:1, inlined at a.cu:7:1'
    expect_text out 'is in no section'
    expect_text out 'is already a label'
    expect_text out '[ignored-directive]'
}

# Every body is clean, so the scouts have to put together what each has seen. The run is repeated,
# since any of them may come to the fault.
test_threads_miss_no_fault_of_the_whole_module() {
    local fault words
    print_clean_kernels >clean
    echo '.file 1 "a.cu"' >>clean
    expect_status 0 -j3 clean
    while IFS='|' read -r words fault; do
        { cat clean && echo "$fault"; } >a.ptx
        expect_status 1 -j1 a.ptx
        expect_text out "$words"
        mv out expected
        for _ in {1..8}; do
            expect_status 1 -j3 a.ptx
            diff expected out
        done
    done <<'END'
over has 240000 bytes|.entry over() { .shared .b8 own[40000]; call helper; ret; }
elsewhere|.entry caller() { call elsewhere; ret; }
is in no section|.entry a() { .loc 1 7 1 .loc 1 8 1, function_name $lost, inlined_at 1 7 1 ret; }
is already a label|.section .debug_str { $name: .b8 0 } .section .debug_info { $name: .b8 0 }
take 65537 bytes|.entry a() { .const .b8 first; ret; } .const .align 2 .b8 table[65535];
END
}

run_test_functions
finish
