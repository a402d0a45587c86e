#!/bin/bash
# The configuration, suppression comments and the baseline.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

bad=$root/examples/distance.ptx
wide='add.u32 %r1, %r1, %rd1;'

# The statements on standard input start on line 8.
print_code() {
    { printf '.reg .b32 %%r1;\n.reg .b64 %%rd1;\n' && cat; } | print_kernel
}

# expect_lines "LINE..." ARGUMENT...: the lines that have findings.
expect_lines() {
    local expected=$1
    shift
    "$tidy" --format=short --max-errors=0 "$@" >out || [ $? -eq 1 ]
    [ "$(cut -d: -f2 out | xargs)" = "$expected" ] || fail "not on lines $expected: $(cat out)"
}

test_files_of_version_1_are_still_read() {
    cp -R "$root/testdata/project/version-1/." .
    expect_status 0 .
    expect_text out "The baseline hides 4 findings."
    expect_text out "No problems in 4 files."
    expect_status 1 --baseline= --format=short kernels/add.cu
    expect_text out "(for sm_80 and sm_86)"
}

test_the_nearest_configuration_holds() {
    mkdir -p a/deep b
    tee a/deep/1.ptx b/2.ptx <"$bad" >3.ptx
    echo 'disable = operand-width' >.ptx-tidy
    touch b/.ptx-tidy
    expect_status 1 --format=short .
    [ "$(cut -d: -f1 out)" = b/2.ptx ]
    (cd a/deep && expect_status 0 1.ptx && expect_status 0 - <1.ptx)
    expect_status 0 --config=.ptx-tidy b
    expect_status 1 --config= 3.ptx
}

test_later_settings_and_the_command_line_win() {
    mkdir -p new/old
    tee a.ptx new/b.ptx new/old/c.ptx <"$bad" >new/d.gen.ptx
    printf '%s\n' 'target = sm_80' 'target = sm_86' '[new]' 'target = sm_90' \
        '[**/old/*.ptx, *.gen.ptx]' 'disable = operand-width' >.ptx-tidy
    expect_status 1 --format=short .
    grep -q '^a.ptx.*(for sm_80 and sm_86)' out
    grep -q '^new/b.ptx.*(for sm_90)' out
    [ "$(wc -l <out)" -eq 2 ]
    expect_status 1 --format=json --target=sm_89 --enable=operand-width new/old
    expect_text out '"targets": ["sm_89"]'
    echo 'cuda = 11.0' >.ptx-tidy
    expect_status 2 --target=sm_90 a.ptx
    expect_status 1 --target=sm_90 --cuda=any a.ptx
}

test_a_configuration_may_be_typed_loosely() {
    local long=a-folder-whose-name-is-longer-than-a-heading-may-be-elsewhere
    mkdir $long 'b c' d
    tee $long/a.ptx 'b c/b.ptx' <"$bad" >d/c.ptx
    printf '%s\r\n' $'\xef\xbb\xbf# comment' '  exclude = "b c", # comment' '    .\d\*.ptx' \
        '  relocatable: True ; comment' "  [ $long ]" '  target = ["sm_90"]' \
        '  disable = operand-width' >.ptx-tidy
    expect_status 0 .
    expect_text out "No problems in 1 file."
    printf '# comment\rexclude\xc2\xa0= "b c\xef\xbc\x8cd"\r' >.ptx-tidy
    expect_status 1 .
    expect_text out "1 error in 1 file."
}

test_excluded_files_are_not_checked() {
    mkdir vendor
    cp "$bad" vendor/a.ptx
    echo 'exclude = vendor/' >.ptx-tidy
    expect_status 0 .
    [ ! -s err ]
    expect_status 0 vendor/a.ptx
    expect_text err "vendor/a.ptx is not checked: .ptx-tidy excludes it"
}

test_an_excluded_link_does_not_hide_its_file() {
    cp "$bad" b.ptx
    ln -s b.ptx a.old.ptx
    ln b.ptx c.old.ptx
    echo 'exclude = *.old.ptx' >.ptx-tidy
    expect_status 1 --format=short .
    [ "$(cut -d: -f1 out | sort -u)" = b.ptx ]
}

expect_bad_configuration() {
    printf '%b' "$1" >.ptx-tidy
    expect_status 2 a.ptx b.ptx
    expect_text err "$2"
    [ "$(wc -l <err)" -eq 1 ]
    [ ! -s out ]
}

test_a_bad_configuration_names_its_line_and_cause() {
    tee a.ptx <"$bad" >b.ptx
    expect_bad_configuration '\ntargets = sm_80' '.ptx-tidy:2: unknown key "targets" (did you mean target?)'
    expect_bad_configuration 'Checks: all' 'unknown key "Checks"; there are version, target'
    expect_bad_configuration '[unmatched]\ntarget = sm80' '.ptx-tidy:2: unknown target "sm80"'
    expect_bad_configuration 'relocatable = maybe' 'expected yes or no'
    expect_bad_configuration 'version = 2\nnovelty = 1' 'reads version 1 of the configuration, not "2"'
    expect_bad_configuration '[a]\nexclude = b' 'belongs above the first [heading]'
    expect_bad_configuration 'exclude = !a' 'can match nothing'
    expect_bad_configuration 'target sm_80' '.ptx-tidy:1: expected [section] or key = value'
    expect_bad_configuration 'cuda = 13.0\ntarget = sm_70' '.ptx-tidy: CUDA 13.0 generates no code'
    expect_bad_configuration 'baseline = absent' 'cannot read absent: No such file'
    rm .ptx-tidy
    mkfifo .ptx-tidy
    expect_status 2 a.ptx
    expect_text err "it is not a regular file"
}

test_a_comment_covers_a_line_or_a_statement() {
    print_code >a.ptx <<EOT
$wide // ptx-tidy: disable-line operand-width -- with a reason
$wide
// ptx-tidy: disable-next undeclared-name, operand-width
// Another comment; and a statement on several lines.
add.u32 %r1,
    %rd1, %r1;
$wide
/* ptx-tidy: disable-next operand-width */ $wide $wide
$wide // ptx-tidy: disable-line undeclared-name
$wide // says ptx-tidy: disable-line operand-width
EOT
    expect_lines "9 14 15 16 17" a.ptx
    expect_lines "9 10 14 15 16 16 17" --enable=unused-suppression a.ptx
    expect_text out "the next statement has no undeclared-name left to suppress"
    expect_lines "9 14 15 16 17" --enable=unused-suppression --disable=undeclared-name a.ptx
}

test_a_comment_covers_a_file() {
    printf '%s\n' "$wide" 'ret 1;' "$wide" '// ptx-tidy: disable-file operand-width' |
        print_code >a.ptx
    expect_lines 9 --enable=unused-suppression a.ptx
}

test_comments_work_in_sources_and_their_headers() {
    echo '#include "a.cuh"' >a.cu
    cat >a.cuh <<'EOT'
__device__ void f(unsigned *p)
{
    // ptx-tidy: disable-next operand-width
    asm("add.u64 %0, %0, 1;\n"
        "add.u64 %0, %0, 2;" : "+r"(*p));
    asm("add.u64 %0, %0, 3;\n" // ptx-tidy: disable-line operand-width
        // ptx-tidy: disable-next operand-width
        "add.u64 %0, %0, 4;\n"
        "add.u64 %0, %0, 5;" : "+r"(*p));
}
EOT
    expect_lines 9 --enable=unused-suppression a.cu
    echo '// ptx-tidy: disable-file operand-width' >>a.cu
    expect_lines "2 9" --enable=unused-suppression a.cu
}

test_a_malformed_comment_is_reported() {
    printf '// ptx-tidy: %s\n' 'disable-line' 'disable-lnie syntax' 'disable-file sintax' |
        print_code >a.ptx
    expect_lines "8 9 10" a.ptx
    expect_text out "disable-line names no rule"
    expect_status 0 --fix --unsafe-fixes a.ptx
    expect_text a.ptx "disable-line syntax"
    expect_text a.ptx "disable-file syntax"
}

test_what_is_suppressed_or_accepted_is_not_fixed() {
    printf '%s\n' "$wide // ptx-tidy: disable-line operand-width" "$wide" | print_code >a.ptx
    cp a.ptx original
    expect_status 0 --write-baseline=known a.ptx
    expect_status 0 --fix --unsafe-fixes --baseline=known a.ptx
    cmp a.ptx original
}

test_a_baseline_survives_moved_lines_and_folders() {
    mkdir -p project/src
    printf '%s\n' "$wide" "$wide" 'ret 1;' | print_code >project/src/a.ptx
    expect_status 0 --write-baseline=project/known project
    expect_text out "Wrote 3 errors and 0 warnings to project/known."
    mv project moved
    cd moved/src
    printf '%s\r\n' '' 'ret  1;' "    $wide" '' "$wide" | print_code >a.ptx
    sed -i 's/$/\r/' ../known
    expect_status 0 --baseline=../known a.ptx
    printf '%s\n' "$wide" "$wide" "$wide" 'ret 2;' | print_code >a.ptx
    expect_lines "10 11" --baseline=../known a.ptx
    cp a.ptx b.ptx
    expect_lines "8 9 10 11" --baseline=../known b.ptx
}

test_a_baseline_accepts_a_warning_and_not_the_error_that_it_becomes() {
    echo "$wide" | print_code >a.ptx
    expect_status 0 --write-baseline=known a.ptx
    grep -qE '^a.ptx operand-width [0-9a-f]{16} error:sm_90a$' known
    sed -i 's/ error/ warning/' known
    expect_lines 8 --baseline=known a.ptx
    { cat "$root/examples/increment.ptx" && printf '\0'; } >a.ptx
    expect_status 0 --write-baseline=known a.ptx
    sed -i 's/ warning/ error/' known
    expect_status 0 -Werror --baseline=known a.ptx
}

test_a_baseline_accepts_a_finding_for_its_own_targets() {
    cp "$root/examples/increment.ptx" a.ptx
    expect_status 0 --write-baseline=known --target=sm_75,sm_80 a.ptx
    expect_status 0 --baseline=known --target=sm_75 a.ptx
    expect_status 1 --baseline=known --target=sm_70,sm_75 a.ptx
    expect_text out "the baseline accepts this for sm_75, but not for sm_70"
    expect_status 0 --write-baseline=known --target=sm_70 a.ptx
    expect_status 0 --baseline=known --target=sm_70,sm_75 a.ptx
}

test_writing_a_baseline_keeps_what_the_run_did_not_cover() {
    mkdir src
    echo "$wide" | print_code | tee src/a.ptx src/gone.ptx >'src/b c.ptx'
    expect_status 0 --write-baseline=known src
    cp known first
    expect_status 0 --write-baseline=known src/a.ptx
    cmp first known
    expect_status 0 --write-baseline=known --disable=operand-width src
    cmp first known
    echo 'exclude = *.ptx' >.ptx-tidy
    expect_status 0 --write-baseline=known src
    cmp first known
    rm .ptx-tidy src/gone.ptx
    echo 'ret;' | print_code >src/a.ptx
    expect_status 0 --write-baseline=known src
    grep -v -e gone -e a.ptx first | diff - known
}

test_a_baseline_of_version_1_can_be_updated_in_part() {
    cp -R "$root/testdata/project/version-1/." .
    chmod -R u+w .
    expect_status 0 --write-baseline=accepted.baseline kernels/add.cu
    expect_status 0 .
    expect_text out "The baseline hides 4 findings."
    echo 'ptx-tidy baseline 3' | tee known >original
    expect_status 2 --write-baseline=known .
    cmp known original
}

test_a_configured_baseline_can_be_written_again() {
    cp "$bad" a.ptx
    echo 'baseline = known' >.ptx-tidy
    expect_status 0 --write-baseline=known .
    cp known first
    expect_status 0 --write-baseline=known .
    cmp known first
    expect_status 0 .
}

expect_bad_baseline() {
    printf '%b' "$1" >known
    expect_status 2 --baseline=known "$bad"
    expect_text err "known:$2"
}

test_a_bad_baseline_names_its_line_and_cause() {
    expect_bad_baseline '' "1: the baseline is empty"
    expect_bad_baseline '{}' "1: this is not a baseline"
    expect_bad_baseline 'ptx-tidy baseline 3\n' '1: this ptx-tidy reads versions 1 and 2'
    expect_bad_baseline 'ptx-tidy baseline 1\n<<<<<<< HEAD\n' "2: expected a path, a rule"
}

test_only_a_baseline_is_replaced_by_one() {
    printf '// Update the ptx-tidy baseline with this.\nptx-tidy baseline 1\n' | tee a.cu >original
    expect_status 2 --write-baseline=a.cu "$bad"
    cmp a.cu original
    printf '\xEF\xBB\xBF# Ours.\n\n<<<<<<< HEAD\nptx-tidy baseline 1\n=======\n' >known
    expect_status 0 --write-baseline=known "$bad"
    expect_status 0 --baseline=known "$bad"
}

test_writing_a_baseline_loses_nothing() {
    mkdir folder
    seq 400 | sed 's/.*/ret &;/' | print_code >a.ptx
    cp a.ptx original
    expect_status 2 --write-baseline a.ptx "$bad"
    expect_text err "it exists and is not a baseline"
    cmp a.ptx original
    expect_status 0 --write-baseline=folder/known "$bad"
    cp folder/known original
    expect_status 2 --write-baseline=folder/known a.ptx absent.ptx
    expect_text err "not everything could be checked"
    (ulimit -f 4 && expect_status 2 --write-baseline=folder/known a.ptx)
    expect_text err "cannot write folder/known, which is left as it was: File too large"
    (ulimit -f 4 && expect_status 2 --write-baseline=folder/new a.ptx)
    cmp folder/known original
    [ "$(ls -A folder)" = known ]
}

test_a_baseline_lists_every_use_of_an_undeclared_name() {
    printf '.reg .b32 %%r<2>;\nmov.u32 %%r0, %%r7;\nmov.u32 %%r1, %%r7;\n' >body
    print_kernel <body >a.ptx
    "$tidy" --write-baseline=known a.ptx >/dev/null
    expect_status 0 --baseline=known a.ptx
    { cat body && echo 'add.u32 %r1, %r9, 1;'; } | print_kernel >a.ptx
    expect_status 1 --baseline=known a.ptx
    expect_text out '%r9 is not declared'
}

test_a_line_may_have_any_length() {
    cp "$bad" a.ptx
    printf 'exclude = %s, a.ptx # %s\n' "$(seq -s , 5000)" "$(seq -s ' ' 5000)" >.ptx-tidy
    expect_status 0 a.ptx
    expect_text err "excludes it"
}

run_test_functions
finish
