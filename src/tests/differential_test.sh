#!/bin/bash
# Holds the checker against verdicts recorded from ptxas, and tries the tool that records them.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

differential() {
    local expected=$1 status=0
    shift
    "$build/src/tools/differential" "$@" >out 2>&1 || status=$?
    [ "$status" -eq "$expected" ] || fail "status $status, not $expected: $(cat out)"
}

agrees_with() {
    differential 0 --replay="$1"
    expect_text out "false errors 0/$(grep -c '^ok' "$1"), missed 0/$(grep -c '^error' "$1")"
}

test_reports_both_sorts_of_disagreement() {
    printf '# ptxas 13.2\nok\t9.2\tsm_90\tadd.b32 %%r1, %%r2, 1;\nerror\t7.0\tsm_80\ttrap;\n' >record
    differential 1 --replay=record
    expect_text out 'false error [9.2 sm_90] add.b32'
    expect_text out 'missed [7.0 sm_80] trap;'
}

test_refuses_a_damaged_record() {
    printf '# ptxas 13.2\nok\t9.2\tsm_90\ttrap;\nok\t9.2\n' >record
    differential 2 --replay=record
    expect_text out 'line 3 of record'
}

test_says_so_without_a_ptxas() {
    PTXAS=$PWD/absent differential 2
    expect_text out 'is no ptxas'
}

# The stand-in refuses .u64 with a line, as the front end does, and .s64 late and without one.
test_gives_each_statement_its_own_verdict() {
    cat >ptxas <<'SCRIPT'
#!/bin/bash
file=${*: -1}
[ "$1" != --version ] || exec echo 'release 13.2, V13.2.51'
echo "ptxas $file, line 14; info    : only advice"
grep -n 'rem\.u64' "$file" | sed "s|:.*|; fatal   : stop|; s|^|ptxas $file, line |" | grep -m 1 . && exit 1
[[ $* == *-arch=compute* ]] || ! grep -q 'rem\.s64' "$file"
SCRIPT
    chmod +x ptxas
    PTXAS=$PWD/ptxas differential 1 --seed=1 --count=60 --only='^rem$' --late --record=record
    [ "$(wc -l <record)" -eq 61 ] || fail "not 60 verdicts: $(cat record)"
    grep 'rem\.[us]64' record | cut -f 1 | sort -u | diff - <(echo error)
    grep -v 'rem\.[us]64\|^#' record | cut -f 1 | sort -u | diff - <(echo ok)
}

for record in "$root"/testdata/differential/*.tsv; do
    run_test "${record#"$root"/}" agrees_with "$record"
done
run_test_functions
finish
