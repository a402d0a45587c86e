#!/bin/bash
# Findings in compiled PTX, traced to the source through .loc.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

# expect_json FILTER VALUE: what jq makes of the last output.
expect_json() {
    local actual
    actual=$(jq -rc "$1" out)
    [ "$actual" = "$2" ] || fail "$1 is $actual, not $2"
}

places='map("\(.file):\(.line):\(.column)") | join(" ")'

print_strings() {
    printf '.section .debug_str {\nname: .b8 0\n}\n'
}

test_json_gives_the_chain_of_inlining_for_findings_and_notes() {
    needs jq
    {
        print_kernel <<'END'
.loc 1 30 5
.reg .b32 r;
.loc 1 40 9
.loc 2 20 3, function_name name, inlined_at 1 40 9
.loc 2 0 7, function_name name, inlined_at 2 20 3
.loc 2 10 0, function_name name, inlined_at 2 0 7
.reg .b32 r;
END
        printf '.file 1 "main.cu"\n.file 2 "tile.cuh"\n'
        print_strings
    } >a.ptx
    expect_status 1 --format=json a.ptx
    expect_json ".diagnostics[0].source | $places" 'tile.cuh:10:0 tile.cuh:20:3 main.cu:40:9'
    expect_json ".diagnostics[0].notes[0].source | $places" 'main.cu:30:5'
    expect_status 1 a.ptx
    expect_text out 'compiled from tile.cuh:10, inlined at main.cu:40:9'
    expect_text out 'declared here (from main.cu:30:5)'
}

test_a_loc_ends_with_its_function() {
    needs jq
    {
        printf '.loc 1 30 5\nret;\n' | print_kernel
        printf '.entry second() { bra nowhere; }\n.file 1 "main.cu"\n'
    } >a.ptx
    expect_status 1 --format=json a.ptx
    expect_json '.diagnostics | map(has("source"))' '[false]'
}

test_a_very_long_chain_keeps_both_ends() {
    needs jq
    {
        {
            echo '.loc 1 1 1'
            for line in {2..500}; do
                echo ".loc 1 $line 1, function_name name, inlined_at 1 $((line - 1)) 1"
            done
            echo 'bra nowhere;'
        } | print_kernel
        printf '.file 1 "main.cu"\n'
        print_strings
    } >a.ptx
    expect_status 1 --format=json a.ptx
    expect_json '.diagnostics[0].source | [length, first.line, last.line]' '[64,500,1]'
}

run_test_functions
finish
