#!/bin/bash
# Python, Rust and the other hosts as inputs of the command. testdata/check/host has their findings.
# shellcheck disable=SC2016 # $0 is an operand
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

# print_triton TEXT: an expression of Python for the template.
print_triton() {
    printf 'import triton.language as tl\ntl.inline_asm_elementwise(%s, "=r,r", [x], tl.int32, True, 1)\n' "$1"
}

test_a_finding_stands_at_its_column_behind_escapes() {
    print_triton '"\t\x20" r"popc.u32 $0, $1;"' >a.py
    expect_status 1 --format=short a.py
    expect_text out 'a.py:2:42: error'
}

test_line_ends_and_a_byte_order_mark_change_nothing() {
    { printf '\xef\xbb\xbf' && print_triton $'"""\n// é\npopc.u32 $0, $1;\n"""'; } | sed 's/$/\r/' >a.py
    sed s/u32/b32/ a.py >right
    expect_status 0 --fix --unsafe-fixes a.py
    cmp right a.py
}

test_what_cannot_be_known_is_counted_and_explained() {
    { print_triton 'text' && print_triton '"not.b32 $0, $1;"' && echo '""" inline_asm('; } >a.py
    expect_status 0 -v a.py
    expect_text out 'Checked 1 asm statement and skipped 2'
    expect_text out 'a.py:2:4: note: this statement is skipped: a part of its text is known only when'
    expect_text out 'never closed'
}

test_a_statement_with_many_variants_counts_once() {
    print_triton '"not.b32 $0, $1;" if a else "neg.s32 $0, $1;"' >a.py
    expect_status 0 a.py
    expect_text out 'Checked 1 asm statement.'
}

test_another_triple_has_no_statements() {
    printf 'target triple = "x86_64"\ncall void asm "add.u32 $0;", "r"(i32 1)\n' >a.ll
    expect_status 0 --format=json a.ll
    expect_text out '"asm_statements": 0'
}

test_without_a_target_any_will_do() {
    print_triton '"redux.sync.add.s32 $0, $1, -1;"' >a.py
    expect_status 0 a.py
    expect_status 1 --target=sm_75 a.py
    expect_status 0 requires a.py
    expect_text out 'targets   sm_80 or later'
}

test_a_folder_has_the_files_with_asm_and_no_virtual_environment() {
    mkdir -p project/env/lib
    touch project/env/pyvenv.cfg
    print_triton '"popc.u32 $0, $1;"' | tee project/env/lib/other.py >project/kernel.py
    echo 'print("plain")' >project/plain.py
    echo 'asm!("popc.u32 {0}, {0};", inout(reg32) x);' >project/lib.rs
    expect_status 1 project
    expect_text out '2 errors in 2 files'
    expect_status 1 project/env
}

test_comments_suppress_in_each_language() {
    cat >a.py <<'END'
# ptx-tidy: disable-next invalid-modifier
# It is meant.
tl.inline_asm_elementwise("""
    not.b32 $0, $1; // )
    popc.u32 $0, $0;""", "=r,r", [x], tl.int32, True, 1)
tl.inline_asm_elementwise("popc.s32 $0, $1;", "=r,r", [x], tl.int32, True, 1)
END
    expect_status 1 --format=short a.py
    [ "$(cut -d: -f2 out)" = 6 ] || fail "$(cat out)"
    echo 'call i32 asm "popc.u32 $0, 1;", "=r"() ; ptx-tidy: disable-line invalid-modifier' >a.ll
    printf '// ptx-tidy: disable-next invalid-modifier\nasm!(\n"popc.u32 {0}, {0};", inout(reg32) x);\n' >a.rs
    printf '// ptx-tidy: disable-next invalid-modifier\nllvm.inline_asm "popc.u32 $0, 1;", "=r" : () -> i32\n' >a.mlir
    expect_status 0 a.ll a.rs a.mlir
    expect_text out 'Checked 3 asm statements'
}

test_a_baseline_hides_a_finding_that_has_moved() {
    print_triton '"popc.u32 $0, $1;"' >a.py
    "$tidy" --write-baseline=accepted a.py
    sed -i '1i import os' a.py
    expect_status 0 --baseline=accepted a.py
}

# send METHOD ID PARAMETERS
send() {
    local body="{\"jsonrpc\": \"2.0\", ${2:+\"id\": $2, }\"method\": \"$1\", \"params\": $3}"
    printf 'Content-Length: %d\r\n\r\n%s' "${#body}" "$body"
}

test_the_language_server_checks_and_explains_a_template() {
    local document='"uri": "untitled:1"' place='"position": {"line": 0, "character": 8}'
    {
        send initialize 1 '{"capabilities": {"textDocument": {"diagnostic": {}}}}'
        send textDocument/didOpen '' "{\"textDocument\": {$document, \"languageId\": \"rust\", \"version\": 1,
            \"text\": \"asm!(\\\"popc.u32 {0}, {0};\\\", inout(reg32) x);\"}}"
        send textDocument/hover 2 "{\"textDocument\": {$document}, $place}"
        send textDocument/codeAction 3 "{\"textDocument\": {$document}, \"context\": {\"diagnostics\": []},
            \"range\": {\"start\": {\"line\": 0, \"character\": 0}, \"end\": {\"line\": 0, \"character\": 30}}}"
        send shutdown 4 null
        send exit '' null
    } | "$tidy" lsp >out
    expect_text out 'Counts the'
    expect_text out 'invalid-modifier'
}

test_a_text_that_doubles_without_end_is_skipped() {
    {
        echo 'a = "not.b32 $0, $1;"'
        printf 'a = a + a\n%.0s' {1..60}
        print_triton a
        print_triton '"popc.u32 $0, $1;"'
    } >a.py
    expect_status 1 -v a.py
    expect_text out 'takes too many steps'
    expect_text out 'popc does not take'
}

test_too_many_variants_are_counted_as_skipped() {
    print_triton "\"not.b32 \$0, \$1;\"$(printf ' + (" " if c%d else "")' {1..20})" >a.py
    expect_status 0 -v a.py
    expect_text out 'too many ways'
}

test_deep_nesting_is_skipped() {
    print_triton "$(printf '(%.0s' {1..20000})\"not.b32 \$0, \$1;\"$(printf ')%.0s' {1..20000})" >a.py
    expect_status 0 a.py
    expect_text out 'skipped 1'
}

run_test_functions
finish
