#!/bin/bash
# The porting report, profile files on the command line, and the guides that show both.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

records=$root/testdata/port

test_each_format_is_as_recorded() {
    local format
    cp "$root/examples/rows.cu" .
    for format in text markdown json; do
        expect_status 1 port --target=dcu-wave64 --format=$format rows.cu
        expect_recorded out "$records/rows.$format"
    done
}

test_a_module_is_judged_beyond_its_own_target() {
    cp "$records/hopper.ptx" .
    expect_status 1 port --target=sm_120 hopper.ptx
    expect_recorded out "$records/hopper.text"
}

test_a_function_that_nothing_calls_yet_is_a_risk() {
    echo '__device__ inline void fence() { asm volatile("wgmma.fence.sync.aligned;"); }' >lib.cuh
    expect_status 0 port --target=sm_120 lib.cuh
    expect_text out "1. wgmma: asm-unguarded, 1 place"
    expect_status 0 port --target=sm_120 --disable=asm-unguarded lib.cuh
    expect_text out "No blocker and no risk"
}

test_risks_alone_fail_only_with_werror() {
    echo '__device__ int first(int v) { return __shfl_sync(0xffffffff, v, 0); }' >first.cu
    expect_status 0 port --target=dcu first.cu
    expect_text out "0 blockers and 1 risk in 1 of 1 file"
    expect_status 1 port --target=dcu -Werror first.cu
}

test_a_cause_spans_files_and_lists_as_many_places_as_asked() {
    local name
    for name in a b c; do
        echo 'bar.warp.sync 0xffffffff;' | print_kernel >$name.ptx
    done
    expect_status 1 port --target=sm_90a,gfx928 --max-errors=2 .
    expect_text out "1. wave-member-mask, 3 places, for gfx928"
    expect_text out "and 1 more"
}

test_markdown_keeps_the_marks_of_code_and_paths_inert() {
    # shellcheck disable=SC2016
    echo 'bar.warp.sync 0xffffffff; // `<b>`' | print_kernel >'a*b.ptx'
    expect_status 1 port --target=dcu --format=markdown 'a*b.ptx'
    # shellcheck disable=SC2016
    expect_text out '- `a*b.ptx:6:15`: `` bar.warp.sync 0xffffffff; // `<b>` ``'
}

test_an_unreadable_file_makes_the_report_incomplete() {
    expect_status 2 port --target=dcu "$root/examples/rows.cu" missing.cu
    expect_text out "the report is incomplete"
}

test_misuse_is_refused() {
    expect_status 2 port "$root/examples/rows.cu"
    expect_text err "port needs the target"
    expect_status 2 port --target=dcu --format=sarif "$root/examples/rows.cu"
    expect_text err "needs text, markdown or json"
    expect_status 2 port --target=dcu --fix "$root/examples/rows.cu"
    expect_text err "port only reports"
}

test_a_profile_file_gives_its_own_evidence_and_route() {
    expect_status 1 port --target="$root/testdata/check/wave/site.ini" \
        "$root/testdata/check/wave/site.cu"
    expect_text out "Evidence (observed): build 7 refuses it"
    expect_text out "Advice: spell it with and, or and xor"
    expect_text out "1. Load the module dtk/site."
}

test_a_bad_profile_file_gets_its_line_and_cause() {
    printf 'format = 1\n[mine]\nbase = dcu\nrule.wave-shufle-mask = off\n' >mine.ini
    expect_status 2 --target=mine.ini "$root/examples/rows.cu"
    expect_text err 'mine.ini:4: "wave-shufle-mask" is no rule of the group wave64 (did you mean wave-shuffle-mask?)'
    expect_status 2 --target=none.ini "$root/examples/rows.cu"
    expect_text err "cannot read the profile none.ini"
}

test_a_fix_for_one_target_must_hold_on_the_other() {
    printf '.reg .b64 %%all;\nmov.b64 %%all, -1;\nbar.warp.sync %%all;\n' | print_kernel >both.ptx
    cp both.ptx before.ptx
    expect_status 1 --target=sm_90a,dcu --fix --unsafe-fixes both.ptx
    cmp both.ptx before.ptx
    expect_status 0 --target=sm_90a --fix --unsafe-fixes both.ptx
}

test_a_profile_makes_the_fixes_go_to_64_lanes() {
    printf 'format = 1\n[wide]\nbase = dcu\nport-lanes = 64\n' >wide.ini
    install -m 644 "$root"/testdata/check/wave/{lanes.cu,masks.cu,lanes.ptx,masks.ptx} .
    expect_status 1 --target=./wide.ini --fix --unsafe-fixes lanes.cu masks.cu lanes.ptx masks.ptx
    expect_text lanes.cu 'int place = id & (warpSize - 1);'
    expect_text lanes.cu 'int warp = id / warpSize;'
    expect_text lanes.cu 'for (int hop = warpSize / 2; hop > 0; hop >>= 1)'
    expect_text masks.cu 'const unsigned long long odd = __ballot_sync(~0ull, v & 1);'
    expect_text masks.cu 'other += __popcll(odd);'
    expect_text masks.cu 'v += __shfl_sync(~0ull, v, 0);'
    expect_text lanes.ptx '1, WARP_SZ-1, -1; //!'
    expect_text masks.ptx 'vote.sync.any.pred %p1, %p0, 0xffffffffffffffff;'
    ! grep -E ', 32\);|0x2000|LANE_GROUP' masks.cu masks.ptx || fail "a fix kept groups of 32"
}

test_a_port_to_groups_ends_and_names_what_it_cannot_reach() {
    install -m 644 "$root/testdata/check/wave/groups.cu" .
    expect_status 1 --target=dcu groups.cu
    expect_text out 'must be ported by hand'
    expect_status 0 --target=dcu,sm_80 --fix --unsafe-fixes -Werror groups.cu
    echo '__device__ int later(int v) { return __shfl_sync(0xffffffff, v, 0); }' >>groups.cu
    sed 's/0xffffffff, v, 0)/LANE_GROUP_MASK, v, 0, 32)/' groups.cu >expected
    expect_status 0 --target=dcu --fix --unsafe-fixes -Werror groups.cu
    diff expected groups.cu
}

test_the_ported_example_is_clean_on_both_kinds() {
    expect_status 0 --target=sm_80,dcu-wave64 -Werror "$root/examples/rows-ported.cu"
    expect_status 0 --target=sm_80 -Werror "$root/examples/rows.cu"
}

test_the_guides_quote_the_real_report_and_code() {
    local guide
    (cd "$root" && "$tidy" port --target=dcu-wave64 examples/rows.cu) >real || [ $? -eq 1 ]
    cat "$root"/examples/rows*.cu >>real
    for guide in dcu.md dcu.zh-CN.md; do
        awk '/^```/ { quotes = /^```(text|cuda)$/; next } quotes && !/^ *\.\.\.$/' "$root/docs/$guide" >quoted
        [ -s quoted ] || fail "$guide quotes nothing"
        ! grep -vxFf real quoted || fail "$guide has those lines, but the real text does not"
    done
}

test_pages_and_guides_have_the_severity_and_grade_of_the_profile() {
    local rule severity grade
    sed -n 's/^rule\.\([a-z-]*\) = \([a-z]*\), \([a-z]*\),.*/\1 \2 \3/p' \
        "$root/grammar/targets/dcu.ini" >graded
    [ "$(wc -l <graded)" -eq "$(find "$root/docs/rules" -name 'wave-*' | wc -l)" ]
    while read -r rule severity grade; do
        expect_status 0 explain "$rule"
        expect_text out "Severity: $severity."
        expect_text out "Evidence for DCU: $grade"
        grep -q "\`$rule\`.*| $grade " "$root/docs/dcu.md" || fail "dcu.md misgrades $rule"
        grep -q "\`$rule\`.*| $grade " "$root/docs/dcu.zh-CN.md" || fail "dcu.zh-CN.md misgrades $rule"
    done <graded
}

run_test_functions
finish
