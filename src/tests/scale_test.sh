#!/bin/bash
# Large and extreme PTX: the limits of docs/checks.md.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

# repeat COUNT TEXT: TEXT is a format for awk's printf, which is given the number of each copy.
repeat() {
    awk -v count="$1" -v text="$2" 'BEGIN { for (i = 0; i < count; i++) printf text, i, i }'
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
    print_header
    cat <<'END'
.extern .func elsewhere();
.shared .b8 common[200000];
.func helper() { .reg .b32 %r; ld.shared.u32 %r, [common]; ret; }
END
    repeat 300 ".entry k%d() {\n.loc 1 %d 1\n{ .shared .b8 own[64]; call helper; }\n}\n"
}

test_faults_of_the_whole_module_are_found_among_clean_kernels() {
    local fault words
    print_clean_kernels >clean
    echo '.file 1 "a.cu"' >>clean
    expect_status 0 clean
    while IFS='|' read -r words fault; do
        { cat clean && echo "$fault"; } >a.ptx
        expect_status 1 a.ptx
        expect_text out "$words"
    done <<'END'
over has 240000 bytes|.entry over() { .shared .b8 own[40000]; call helper; ret; }
elsewhere|.entry caller() { call elsewhere; ret; }
compiled from a.cu:8:1, inlined at a.cu:7:1|.entry a() { .loc 1 7 1 .loc 1 8 1, function_name .debug_str, inlined_at 1 7 1 bra b; }
is in no section|.entry a() { .loc 1 7 1 .loc 1 8 1, function_name $lost, inlined_at 1 7 1 ret; }
is already a label|.section .debug_str { $name: .b8 0 } .section .debug_info { $name: .b8 0 }
take 65537 bytes|.entry a() { .const .b8 first; ret; } .const .align 2 .b8 table[65535];
END
}

run_test_functions
finish
