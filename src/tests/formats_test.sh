#!/bin/bash
# The formats that CI systems read, and what every format promises about users' text.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

bad=$root/examples/distance.ptx

# expect_json FILTER VALUE: what jq makes of the last output.
expect_json() {
    local actual
    actual=$(jq -rc "$1" out)
    [ "$actual" = "$2" ] || fail "$1 is $actual, not $2"
}

test_control_codes_never_reach_the_terminal() {
    local name=$'a\x7f\e[2J\r\n::error::\xc2\x9b\xe2\x80\xae.ptx' format code
    {
        printf 'ret \e[31m; // \e]0;title\a \xc2\x9b \x9b \b\r \xe2\x80\xae\n'
        printf '.pragma "\e[2J\a\x9b";\n'
    } | print_kernel >"$name"
    for format in text short json sarif github ptxas; do
        expect_status 2 --format=$format "$name" $'absent\e[2J\n::error::'
        cat err >>out
        expect_text out invalid-character
        for code in $'\e' $'\x7f' $'\a' $'\b' $'\r' $'\x9b' $'\xe2\x80\xae'; do
            expect_no_text out "$code"
        done
        [ "$(grep -c '^::error::' out)" -eq 0 ]
    done
}

test_github_escapes_what_the_runner_decodes() {
    cp "$bad" 'a,b: 100%0A.ptx'
    expect_status 1 --format=github 'a,b: 100%0A.ptx'
    expect_text out '::error file=a%2Cb%3A 100%250A.ptx,line=15,endLine=15,col=13,endColumn=16,'
    expect_text out 'title=ptx-tidy (operand-width)::a,b: 100%250A.ptx:15:13: error: '
    expect_text out '%0A   15 |     sad.s16 %25r1, '
    [ "$(grep -c '^::' out)" -eq 1 ]
}

test_github_folds_repeats() {
    seq 50 | sed 's/.*/ret 1;/' | print_kernel >a.ptx
    expect_status 1 --format=github a.ptx
    [ "$(grep -c '^::error' out)" -eq 1 ]
    expect_text out "the same 49 more times"
}

test_paths_start_at_the_top_of_the_repository() {
    mkdir -p repository/{.git,build,'my kernels'}
    cp "$bad" 'repository/my kernels/é#1.ptx'
    cp "$bad" outside.ptx
    cd repository/build
    expect_status 1 --format=sarif "$PWD/../my kernels" ../../outside.ptx
    expect_json '[.runs[0].results[].locations[0].physicalLocation.artifactLocation.uri] |
        [.[0], (.[1] | test("^file:///.*/outside.ptx$"))]' '["my%20kernels/%C3%A9%231.ptx",true]'
    expect_status 1 --format=github '../my kernels'
    expect_text out '::error file=my kernels/é#1.ptx,'
}

test_sarif_has_what_code_scanning_needs() {
    expect_status 1 --format=sarif "$bad"
    expect_json '.runs[0].results[] | [.ruleId, .level, .locations[0].physicalLocation.region[]]' \
        '["operand-width","error",15,13,15,16]'
    expect_json '.runs[0].results[0].relatedLocations[0].physicalLocation.region.startLine' 9
    expect_json '.runs[0].tool.driver.rules[] |
        [.id, all(.shortDescription, .fullDescription, .help; .text | length > 20)]' \
        '["operand-width",true]'
    expect_json '.runs[0].invocations[0].executionSuccessful' true
}

test_sarif_is_whole_when_nothing_is_found_or_read() {
    expect_status 0 --format=sarif "$root/examples/increment.ptx"
    expect_json '.runs[0].results' '[]'
    expect_status 2 --format=sarif absent.ptx
    expect_json '.runs[0].invocations[0].executionSuccessful' false
}

test_sarif_carries_fixes() {
    printf 'ret\xef\xbc\x9b\n' | print_kernel >a.ptx
    expect_status 1 --format=sarif a.ptx
    expect_json '.runs[0].results[0].fixes[0] | [.properties.safe,
        (.artifactChanges[0].replacements[] | .deletedRegion[], .insertedContent.text)]' \
        '[true,6,4,6,5,";"]'
}

test_sarif_messages_hold_no_placeholder_or_link() {
    printf '.pragma "{0} [click](there)";\n' | print_kernel >a.ptx
    "$tidy" --format=sarif a.ptx >out || [ $? -eq 1 ]
    jq -r '.runs[0].results[0].message.text' out >message
    expect_text message '{{0}} [click] (there)'
}

print_fingerprints() {
    expect_status 1 --format=sarif "$1"
    jq -r '.runs[0].results[].partialFingerprints.primaryLocationLineHash' out
}

test_sarif_fingerprints_survive_moved_lines() {
    seq 40 | sed 's/.*/ret 1;/' | print_kernel >a.ptx
    { printf '// moved\n\n' && sed 's/^ret/\t  ret/; s/$/\r/' a.ptx; } >b.ptx
    print_fingerprints a.ptx >before
    print_fingerprints b.ptx >after
    cmp before after
    [ "$(sort -u before | wc -l)" -eq 40 ]
}

test_sarif_fingerprints_are_those_of_github() {
    : >empty.ptx
    [ "$(print_fingerprints empty.ptx)" = c129715d7a2bc9a3:1 ]
}

test_sarif_says_what_it_left_out() {
    seq 30 | sed 's/.*/mov.u32 %unknown&_, 0;/' | print_kernel >a.ptx
    expect_status 1 --format=sarif a.ptx
    expect_json '.runs[0].results | length' 30
    expect_status 1 --format=sarif --max-errors=5 a.ptx
    expect_json '.runs[0].invocations[0].toolExecutionNotifications[0].message.text[:23]' \
        '25 diagnostics left out'
}

test_a_sarif_result_keeps_within_the_limit_on_locations() {
    seq 1500 | sed 's/.*/ret 1;/' | print_kernel >a.ptx
    expect_status 1 --format=sarif --max-errors=5 a.ptx
    expect_json '.runs[0].results[0].relatedLocations | length' 99
    expect_text out "(1500 times)"
}

test_sarif_counts_no_byte_order_mark_and_tells_of_skipped_files() {
    printf '\xef\xbb\xbf__device__ void f() { asm("membarr.gl;"); }\n' >a.cu
    echo 'asm volatile ("");' >b.zig
    expect_status 1 --format=sarif .
    expect_json '.runs[0].results[0].locations[0].physicalLocation.region.startColumn' 28
    expect_text out "1 file not checked"
}

run_test_functions
finish
