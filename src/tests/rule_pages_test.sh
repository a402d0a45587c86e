#!/bin/bash
# Runs the examples of the pages under docs/rules, or of the pages given as arguments. One under
# "## Wrong" must give the page's rule, and one under "## Right" no finding.
#
#   ```ptx OPTIONS   a module; a header is added if it has none, and a kernel around bare statements
#   ```text          a .ptx file exactly as it stands
#   ```sh            commands that write example.ptx, for what a page cannot show
#   ```cuda          a .cu file
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

# Writes each example to wrong.N or right.N, with the rest of its fence as the first line.
extract_examples() {
    awk '!file && /^## / { section = tolower($2) }
        /^```/ && file { close(file); file = ""; next }
        /^```/ && section ~ /^(wrong|right)$/ { file = section "." ++count; sub(/^```/, "") }
        file { print >file }' "$1"
}

print_module() {
    if grep -q '\.version' "$1"; then
        cat "$1"
    elif grep -qE '\.(entry|func)' "$1"; then
        print_header && cat "$1"
    else
        print_kernel <"$1"
    fi
}

check_example() {
    local rule=$1 example=$2 file=example.ptx language options flags
    read -r language options <"$example"
    read -ra flags <<<"$options"
    tail -n +2 "$example" >code
    case $language in
    ptx) print_module code >"$file" ;;
    sh) bash code ;;
    text) cp code "$file" ;;
    cuda) file=example.cu && cp code "$file" ;;
    *) fail "unknown language \"$language\"" ;;
    esac
    "$tidy" --format=short --enable="$rule" "${flags[@]}" "$file" >out || [ $? -eq 1 ]
    case $example in
    wrong.*) expect_text out "[$rule]" ;;
    *) [ ! -s out ] || fail "a right example has findings: $(cat out)" ;;
    esac
}

check_page() {
    local rule example
    rule=$(basename "$1" .md)
    extract_examples "$1"
    for example in wrong.* right.*; do
        [ -e "$example" ] || fail "the page has no ${example%.*} example"
        check_example "$rule" "$example"
    done
}

[ $# -gt 0 ] || set -- "$root"/docs/rules/*.md
for page; do
    [[ $page == /* ]] || page=$PWD/$page
    run_test "${page#"$root"/}" check_page "$page"
done
finish
