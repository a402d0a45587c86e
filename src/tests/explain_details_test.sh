#!/bin/bash
# What explain says beyond the forms: modifiers, examples, fragments, constants and directives.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

# print_index instructions|directives
print_index() {
    "$tidy" explain "$1" | awk '/^    [a-z.]/ { print $1 }'
}

# Makes a module of the example on an instruction's page.
print_example() {
    "$tidy" explain "$1" | awk '
        /^Example/ {
            gsub(/[(),]/, "")
            print $2, $3 "\n" $4, $5 "\n.address_size 64\n.entry k() {"
            is_inside = 1
            next
        }
        is_inside && !NF { exit }
        is_inside { print }
        END { if (is_inside) print "ret; }" }'
}

test_a_whole_spelling_has_one_form_and_its_modifiers_meanings() {
    expect_status 0 explain ld.relaxed.gpu.global.v4.f32
    [ "$(grep -c '^ld\.' out)" -eq 1 ]
    expect_text out '{4 x .f32'
    expect_text out 'May add'
    expect_text out 'it orders nothing else'
    expect_text out 'ld.relaxed.gpu.global.v4.f32 {%f0, %f1, %f2, %f3}, [%rd0];'
}

test_a_modifier_means_what_its_instruction_makes_of_it() {
    expect_status 0 explain vote.sync.all.pred
    expect_text out 'true if the predicate holds in all the lanes'
    expect_status 0 explain match.all.sync.b32
    expect_text out 'gives the member mask'
    expect_status 0 explain .all
    expect_text out 'true if the predicate holds in all the lanes'
    expect_text out 'gives the member mask'
}

test_the_example_of_every_instruction_passes() {
    local name without=
    for name in $(print_index instructions); do
        print_example "$name" >"$name.ptx"
        [ -s "$name.ptx" ] || { without+=" $name" && rm "$name.ptx"; }
    done
    [ "$without" = ' brx.idx call' ] || fail "no example for$without"
    expect_status 0 -c ./*.ptx
}

test_the_example_of_every_directive_passes() {
    local name
    for name in $(print_index directives); do
        "$tidy" explain "$name" | sed -n '/^Example/,/^$/s/^    //p' >example
        [ -s example ] || fail "$name has no example"
        {
            grep -q '^\.version' example || printf '.version 9.5\n.target sm_90\n.address_size 64\n'
            cat example
        } >"directive$name.ptx"
    done
    expect_status 0 -c directive.*.ptx
}

test_every_modifier_of_every_instruction_has_a_meaning() {
    local name word
    for name in $(print_index instructions); do
        "$tidy" explain "$name"
    done | awk '
        /^ ? ? ? ?[^ ]/ { is_slot = /^    \.[^ ]+  +\./; $1 = "" }
        is_slot { for (i = 1; i <= NF; i++) if ($i ~ /^\./) print $i }' | sort -u >words
    [ "$(wc -l <words)" -gt 400 ]
    while read -r word; do
        "$tidy" explain "$word" >page || echo "$word" >>unexplained
    done <words
    [ ! -e unexplained ] || fail "no meaning for $(cat unexplained)"
}

test_fragments_are_drawn() {
    local spelling
    for spelling in \
        mma.sync.aligned.m8n8k4.col.row.f32.f16.f16.f32 \
        mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 \
        mma.sp.sync.aligned.m16n8k64.row.col.s32.s8.s8.s32 \
        wgmma.mma_async.sync.aligned.m64n24k16.f32.f16.f16 \
        ldmatrix.sync.aligned.m16n16.x1.trans.b8 \
        stmatrix.sync.aligned.m8n8.x2.b16 \
        movmatrix.sync.aligned.m8n8.trans.b16; do
        echo "$spelling"
        "$tidy" explain "$spelling" | sed -n '/^Fragments (not confirmed on hardware)/,$p' | tail -n +5
    done >pictures
    expect_recorded pictures "$root/testdata/manual/fragments.txt"
    expect_status 0 explain mma.m16n8k16
    expect_no_text out Fragments
}

test_every_truth_table_has_a_formula_that_gives_it_back() {
    # shellcheck disable=SC2034 # The shell reads them as it evaluates a formula.
    local table formula a=0xF0 b=0xCC c=0xAA
    for table in {0..255}; do
        formula=$("$tidy" explain lop3 "$table" | sed -n 's/.*each bit of d *//p')
        [ $(((formula) & 255)) -eq "$table" ] || fail "$table is not $formula"
    done
    expect_status 0 explain lop3 0xCA
    expect_text out '(a & b) | (~a & c)'
}

test_a_formula_gives_its_truth_table() {
    expect_status 0 explain lop3.b32 'a | b ^ c & ~a'
    expect_text out 0xF6
    expect_refusal "a ')' is missing" explain lop3 '(a & b'
    expect_refusal 'it may hold only' explain lop3 'a + d'
    expect_refusal 'more than 1,000 characters' explain lop3 "$(printf '~%.0s' {1..1000})a"
}

test_constants_are_decoded() {
    expect_status 0 explain prmt.b32 0x5410
    expect_text out 'byte 2 of d: byte 0 of b'
    expect_status 0 explain 'shfl.sync.down.b32 d|p, a, 1, 0x181F, -1;'
    expect_text out '8 lanes each'
    expect_status 0 explain wgmma.mma_async 0x4000004000014040
    expect_text out 'swizzle: 128 bytes'
    expect_text out '0x4000, which are in no field'
    expect_refusal 'no constant that add has fields for' explain add 1
}

test_floats_are_decoded_both_ways() {
    expect_status 0 explain 0f3DCCCCCD
    expect_text out ' 0.1'
    expect_status 0 explain 0dFFF0000000000000
    expect_text out ' -inf'
    expect_status 0 explain 1.5
    expect_text out 0f3FC00000
    expect_text out 0d3FF8000000000000
}

test_directives_and_state_spaces() {
    expect_status 0 explain .shared
    expect_text out 'each block has its own copy'
    expect_text out '.shared in an instruction'
    expect_status 0 explain reqnctapercluster
    expect_text out 'Needs .version 7.8 and sm_90 or later'
    expect_refusal 'did you mean .maxntid?' explain .maxntdi
}

run_test_functions
finish
