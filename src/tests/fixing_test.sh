#!/bin/bash
# --fix and --diff: what they change, and all that they must leave alone.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

# One safe fix, for a full-width semicolon, turns the first into the second.
print_broken() {
    printf '\tret\xef\xbc\x9b // done\n' | print_kernel
}

print_mended() {
    printf '\tret; // done\n' | print_kernel
}

expect_patch_equals_fix() {
    local file=$1
    shift
    needs git
    cp "$file" original
    "$tidy" --fix "$@" - <original >expected 2>err || [ $? -eq 1 ]
    expect_status 1 --diff "$@" "$file"
    cmp "$file" original
    GIT_CEILING_DIRECTORIES=$scratch git apply out
    cmp "$file" expected
}

test_the_summary_counts_available_fixes() {
    print_broken >a.ptx
    expect_status 1 a.ptx
    expect_text out "1 can be fixed with --fix."
}

test_a_second_run_changes_nothing() {
    print_broken >a.ptx
    expect_status 0 --fix a.ptx
    expect_text out "Applied 1 fix."
    print_mended | cmp - a.ptx
    ln a.ptx same-inode
    expect_status 0 --fix --unsafe-fixes a.ptx
    [ a.ptx -ef same-inode ]
}

test_unsafe_fixes_must_be_asked_for() {
    printf '.reg .b32 %%total;\nmov.u32 %%totl, 0;\n' | print_kernel >a.ptx
    cp a.ptx original
    expect_status 1 --fix a.ptx
    expect_text out "1 can be fixed with --fix --unsafe-fixes."
    cmp a.ptx original
    expect_status 0 --fix --unsafe-fixes a.ptx
    expect_text a.ptx "mov.u32 %total, 0;"
}

test_fixing_goes_on_to_what_a_fault_hid() {
    printf '.reg .b32 %%total;\nmov.u32 %%totl 0;\nret\xef\xbc\x9b\n' | print_kernel >a.ptx
    expect_patch_equals_fix a.ptx --unsafe-fixes
    expect_status 0 a.ptx
}

test_a_disabled_rule_is_not_fixed() {
    print_broken >a.ptx
    expect_status 0 --fix --disable=invalid-character a.ptx
    print_broken | cmp - a.ptx
}

test_mode_and_links_are_kept() {
    mkdir real
    print_broken >real/a.ptx
    chmod 750 real/a.ptx
    ln -s real/a.ptx link.ptx
    expect_status 0 --fix link.ptx
    [ -L link.ptx ]
    print_mended | cmp - real/a.ptx
    [ "$(stat -c %a real/a.ptx)" = 750 ]
    [ "$(ls -A real)" = a.ptx ]
}

test_line_ends_and_foreign_comments_are_kept() {
    local as_saved='s/$/\r/; 1s|^|// \xd6\xd0\xce\xc4\r\n|'
    print_kernel <<<'ret' | sed "$as_saved" | head -c -2 >a.ptx
    expect_patch_equals_fix a.ptx --unsafe-fixes
    print_kernel <<<'ret;' | sed "$as_saved" | head -c -2 | cmp - a.ptx
}

test_a_read_only_file_is_left_alone() {
    print_broken >a.ptx
    chmod 444 a.ptx
    expect_status 2 --fix a.ptx
    expect_text err "cannot fix a.ptx, which is left as it was: it is read-only"
    expect_text out "[invalid-character]"
    print_broken | cmp - a.ptx
}

test_a_failed_write_leaves_the_original_whole() {
    mkdir folder
    { print_broken && seq 2000 | sed 's|^|// |'; } >folder/a.ptx
    cp folder/a.ptx original
    (ulimit -f 4 && expect_status 2 --fix folder/a.ptx)
    expect_text err "File too large"
    cmp folder/a.ptx original
    [ "$(ls -A folder)" = a.ptx ]
}

test_a_kill_at_any_step_leaves_the_original_whole() {
    local call action
    strace -o /dev/null true || lacks "a working strace"
    print_broken >a.ptx
    echo 'ptx-tidy baseline 1' | tee known >original
    for call in write fsync /^rename; do
        for action in --fix --write-baseline=known; do
            ! strace -fo log -e "inject=$call:signal=KILL" "$tidy" $action a.ptx || fail "it lived"
            expect_text log "killed by SIGKILL"
        done
        print_broken | cmp - a.ptx
        cmp known original
    done
}

test_standard_input_is_fixed_to_standard_output() {
    print_broken | expect_status 0 --fix -
    print_mended | cmp - out
    expect_status 1 --fix - <"$root/examples/distance.ptx"
    cmp out "$root/examples/distance.ptx"
    expect_text err "[operand-width]"
}

test_a_clean_file_gives_an_empty_patch() {
    expect_status 0 --diff "$root/examples/increment.ptx"
    [ ! -s out ]
}

test_a_patch_has_a_hunk_for_each_distant_change() {
    seq 60 | sed 's/^\(1\|5\|30\|60\)$/ret\xef\xbc\x9b/; s/^[0-9]*$/ret;/' | print_kernel >a.ptx
    expect_patch_equals_fix a.ptx
    [ "$(grep -c '^@@' out)" -eq 3 ]
    [ "$(grep -c '^-ret' out)" -eq 4 ]
}

test_a_patch_takes_any_file_name() {
    local name
    mkdir 'a b'
    ln -s 'a b/real.ptx' link.ptx
    for name in './a b/c d.ptx' $'tab\t"quote".ptx' "$PWD/absolute.ptx" link.ptx; do
        print_broken >"$name"
        expect_patch_equals_fix "$name"
    done
}

test_unicode_is_checked_and_converted() {
    local encoding
    for encoding in UTF-16LE UTF-16BE UTF-32LE UTF-32BE; do
        { printf '\xef\xbb\xbf' && print_broken; } | iconv -f UTF-8 -t $encoding >a.ptx
        expect_status 1 --format=short a.ptx
        expect_text out "a.ptx:1:1: error: the file is saved as $encoding"
        expect_text out "a.ptx:6:5: error: "
        [ "$(wc -l <out)" -eq 2 ]
        expect_patch_equals_fix a.ptx
        print_mended | cmp - a.ptx
    done
}

test_utf16_is_kept_when_its_rule_is_off() {
    print_broken | iconv -f UTF-8 -t UTF-16 >a.ptx
    expect_status 0 --fix --disable=file-encoding a.ptx
    print_mended | iconv -f UTF-8 -t UTF-16 | cmp - a.ptx
}

test_damaged_utf16_is_never_rewritten() {
    { print_broken | iconv -f UTF-8 -t UTF-16 && echo; } >a.ptx
    cp a.ptx original
    expect_status 1 --fix a.ptx
    expect_no_text out "can be fixed"
    cmp a.ptx original
}

test_hard_links_that_were_given_are_fixed_and_stay_links() {
    mkdir given other
    print_broken >given/a.ptx
    ln given/a.ptx given/b.ptx
    ln given/a.ptx c.ptx
    ln given/a.ptx other/d.ptx
    ln -s ../other/d.ptx given/e.ptx
    expect_status 1 --diff given c.ptx
    [ "$(grep -c '^+++' out)" -eq 3 ]
    expect_status 0 --fix given c.ptx
    print_mended | cmp - c.ptx
    [ c.ptx -ef given/a.ptx ]
    [ c.ptx -ef given/b.ptx ]
    print_broken | cmp - other/d.ptx
}

test_extended_attributes_and_access_lists_are_kept() {
    needs setfattr getfattr setfacl
    print_broken | tee a.ptx >b.ptx
    setfattr -n user.origin -v generator a.ptx || lacks "a file system with extended attributes"
    setfacl -m u:12345:r a.ptx || lacks "a file system with access lists"
    setfacl -d -m u:23456:rw .
    getfattr -d -m - a.ptx b.ptx >before
    expect_status 0 --fix a.ptx b.ptx
    print_mended | cmp - a.ptx
    getfattr -d -m - a.ptx b.ptx | diff before -
}

run_test_functions
finish
