# What the shell tests share. They speak TAP, and run by hand from anywhere as well.
# shellcheck shell=bash
set -u -o pipefail
export LC_ALL=C

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=${BUILD_DIR:-$root/build}
tidy=$build/ptx-tidy
scratch=$(mktemp -d)
trap 'chmod -R u+rwx "$scratch"; rm -rf "$scratch"' EXIT
count=0
failures=0

# run_test NAME COMMAND...: the test passes if the command does. It runs in an empty folder and
# stops at the first failure, and its output is shown only then.
run_test() {
    local name=$1 folder=$scratch/$((++count)) status
    shift
    mkdir "$folder"
    (
        set -e
        cd "$folder"
        "$@"
    ) >"$scratch/log" 2>&1 </dev/null
    status=$?
    case $status in
    0) echo "ok $count - $name" ;;
    77) echo "ok $count - $name # SKIP $(tail -n 1 "$scratch/log")" ;;
    *)
        echo "not ok $count - $name"
        sed 's/^/#   /' "$scratch/log"
        failures=$((failures + 1))
        ;;
    esac
}

# Runs each function whose name starts with test_, or those that match the pattern in ONLY. Those
# that are named in EXCEPT count as skipped.
run_test_functions() {
    local name
    for name in $(compgen -A function test_ | grep -E "${ONLY:-.}"); do
        if [[ " ${EXCEPT:-} " == *" ${name#test_} "* ]]; then
            run_test "${name#test_}" skip "not on this platform"
        else
            run_test "${name#test_}" "$name"
        fi
    done
}

finish() {
    echo "1..$count"
    [ "$failures" -eq 0 ]
}

fail() {
    printf '%s\n' "$*"
    exit 1
}

# Only for a test that makes no sense in this kind of build. For a missing tool, see lacks.
skip() {
    printf '%s\n' "$*"
    exit 77
}

# lacks THING: skips the test, unless REQUIRE_TOOLS is set, as it is in CI.
lacks() {
    [ -z "${REQUIRE_TOOLS:-}" ] || fail "this needs $1"
    skip "this needs $1"
}

# needs PROGRAM...
needs() {
    local program
    for program; do
        command -v "$program" >/dev/null || lacks "$program"
    done
}

# expect_status N ARGUMENT...: runs ptx-tidy, and leaves what it printed in `out` and `err`.
expect_status() {
    local expected=$1 status=0
    shift
    "$tidy" "$@" >out 2>err || status=$?
    [ "$status" -eq "$expected" ] || fail "ptx-tidy $*: status $status, not $expected: $(cat out err)"
}

expect_refusal() {
    local words=$1
    shift
    expect_status 2 "$@"
    expect_text err "$words"
    [ ! -s out ]
}

# expect_text FILE TEXT
expect_text() {
    grep -qaF -e "$2" "$1" || fail "$1 lacks \"$2\": $(cat "$1")"
}

expect_no_text() {
    ! grep -qaF -e "$2" "$1" || fail "$1 has \"$2\": $(cat "$1")"
}

# expect_recorded ACTUAL RECORD. With UPDATE=1 in the environment it rewrites the record instead.
expect_recorded() {
    [ -z "${UPDATE:-}" ] || cp "$1" "$2"
    diff -au "$2" "$1"
}

commit_all() {
    git init -q
    git add -A
    git -c user.name=test -c user.email=test@example.invalid commit -qm test
}

print_header() {
    printf '.version 9.2\n.target sm_90a\n.address_size 64\n'
}

# Wraps the statements on standard input in a module. They start on line 6.
print_kernel() {
    print_header
    printf '.visible .entry example()\n{\n'
    cat
    printf '}\n'
}

# print_message ID METHOD PARAMS, for the language server. An ID of - makes a notification.
print_message() {
    local id="\"id\": $1, " content
    [ "$1" != - ] || id=
    content="{\"jsonrpc\": \"2.0\", $id\"method\": \"$2\", \"params\": $3}"
    printf 'Content-Length: %d\r\n\r\n%s' "${#content}" "$content"
}

# Caps the memory in megabytes. A sanitizer reserves far more than any cap, and runs without.
cap_memory() {
    if (ulimit -v $(($1 * 1024)) && "$tidy" --version) >/dev/null 2>&1; then
        ulimit -v $(($1 * 1024))
    fi
}
