#!/bin/bash
# Files as people really save them: line ends, encodings, look-alike characters and layout.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

print_valid() {
    printf '\t.reg .b32 %%r;\n\t.pragma "nounroll";\n\tmov.u32 %%r, 1; // one\n' | print_kernel
}

print_faulty() {
    print_valid | sed 's/%r, 1/%q, 1/'
}

findings() {
    "$tidy" --format=short --max-errors=0 "$@" || [ $? -eq 1 ]
}

# Each argument is a sed script that must leave the findings of a file as they are.
expect_no_difference() {
    local script
    print_faulty >a.ptx
    findings a.ptx >expected
    expect_text expected '8:10: error: %q is not declared'
    for script in "$@"; do
        print_faulty | sed -z "$script" >a.ptx
        findings a.ptx | diff expected -
    done
}

test_line_ends_and_comments_make_no_difference() {
    expect_no_difference 's/\n/\r\n/g' 's/\n$//' 's/\t/ /g' 's/one/\xe4\xb8\x80/' 's/one/\xd2\xbb/'
}

test_carets_stand_under_wide_characters() {
    printf '/* \xe4\xb8\xad\xe6\x96\x87 */ bra nowhere;\n' | print_kernel >a.ptx
    expect_status 1 a.ptx
    expect_text out 'a.ptx:6:14: error'
    expect_text out '|                ^^^^^^^'
}

# expect_repair WORDS FILTER...: the filter's damage is named, hides no other fault, and is safely
# undone.
expect_repair() {
    local words=$1
    shift
    print_faulty | "$@" >a.ptx
    expect_status 1 a.ptx
    expect_text out "$words"
    expect_text out '%q is not declared'
    print_valid | "$@" >a.ptx
    expect_status 0 --fix a.ptx
    print_valid | cmp - a.ptx
}

test_what_ptxas_refuses_is_named_and_mended() {
    expect_repair 'byte-order mark' sed '1s/^/\xef\xbb\xbf/'
    expect_repair 'UTF-16' iconv -t UTF-16
    expect_repair 'UTF-32' iconv -t UTF-32
    expect_repair 'no-break space' sed 's/u32 /u32\xc2\xa0/'
    expect_repair 'no-break space' sed 's/version /version\xc2\xa0/'
    expect_repair 'U+201C' sed 's/"nounroll"/\xe2\x80\x9cnounroll\xe2\x80\x9d/'
    expect_repair 'U+FF1B' sed 's/1;/1\xef\xbc\x9b/'
    expect_repair 'U+FF0C' sed 's/, 1/\xa3\xac 1/'
    expect_repair 'colour code' sed 's/mov.u32/\x1b[1;31m\x1b[K&\x1b[m/'
    expect_repair 'U+200B' sed 's/mov/m\xe2\x80\x8bov/'
}

test_a_trailing_nul_is_a_warning() {
    { print_valid && printf '\0'; } >a.ptx
    expect_status 0 a.ptx
    expect_text out '[trailing-nul]'
}

test_an_empty_file_gets_one_message() {
    : >a.ptx
    expect_status 1 --format=short a.ptx
    expect_text out 'there is no PTX here'
    [ "$(wc -l <out)" -eq 1 ]
}

# reformat SEED: replaces comments and blanks with others. A block comment also sends its statement
# through the grammar, so this holds the parser's shortcuts against it.
reformat() {
    awk -v seed="$1" '
        function gap() { return gaps[1 + int(rand() * count)] }
        BEGIN {
            srand(seed)
            count = split(" | | | | |\t|  |\n|\r\n|\f|/**/| /* }; \" */ | // {\n", gaps, "|")
        }
        { sub(/\/\/.*/, "") }
        /\.version|["#]|\/\*|\*\// { print; next }
        {
            gsub(/[][,;{}()]/, " & ")
            for (i = 1; i <= NF; i++)
                printf "%s%s%s", $i, $i == "/" ? " " : "", gap() # or the two make a comment
        }'
}

verdicts() {
    findings "$@" | sed -E 's/^[^ ]* ([a-z]+):.* (\[[a-z0-9-]+\])$/\1 \2/' | sort
}

# Recovery from a syntax error goes by lines, and some comments are meant to be read: files with
# either are left out.
test_layout_never_changes_a_verdict() {
    local file flags seed=0
    while read -r file; do
        read -ra flags < <(sed -n '1s|^.*//! flags:||p' "$file" && echo)
        verdicts "${flags[@]}" "$file" >expected
        reformat $((++seed)) <"$file" >a.ptx
        verdicts "${flags[@]}" a.ptx | diff expected - || fail "$file, seed $seed"
    done < <(grep -rLE --include='*.ptx' 'error (syntax|invalid-name)|ptx-tidy|Generated' \
        "$root/testdata/check" | sort)
    [ "$seed" -gt 10 ]
}

run_test_functions
finish
