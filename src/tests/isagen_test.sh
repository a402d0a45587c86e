#!/bin/bash
# isagen refuses a faulty table, and names the file, the line and the cause.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

# Compiles the arguments, one a line, behind a sound table.
compile() {
    cat >words.isa <<'TABLE'
type u32 bits=32 kind=unsigned registers=(b32 u32) constants=(integer)
set Rounding = rn rz
word v2 half=u32
effect traps "Stops."
TABLE
    printf '%s\n' "$@" >new.isa
    "$build/src/isagen/isagen" tables words.isa new.isa >out 2>err
}

# refuses LINE CAUSE TEXT...
refuses() {
    local line=$1 cause=$2 status=0
    shift 2
    compile "$@" || status=$?
    [ "$status" -eq 1 ] || fail "status $status: $(cat err)"
    expect_text err "new.isa:$line: error: "
    expect_text err "$cause"
    [ ! -s out ] || fail "it wrote tables all the same"
}

declaration() {
    run_test "$2" refuses "$@"
}

# form_line CAUSE TEXT: the text is the one line of a form.
form_line() {
    run_test "$1" refuses 3 "$1" "$op" 'form .rounding(Rounding)? .type(u32)' "  $2" '  args a:type'
}

op='op probe "Tries."'

test_compiles_a_sound_table() {
    compile "$op" 'form .rounding(Rounding)? .type(u32)' '  args out d:type, a:type or imm(0..7)' \
        '  rule rounding => !a.constant else "no {a}"' '  needs ptx7.0 sm_80' '  does traps'
    expect_text out '{ops, 1, 0}'
}

test_names_a_missing_file() {
    ! "$build/src/isagen/isagen" tables absent.isa 2>err || fail "it succeeded"
    expect_text err 'absent.isa:0: error: No such file'
}

run_test_functions

declaration 1 'a string does not end' 'op probe "Tries.'
declaration 1 "'form' belongs to no op" 'form .u32'
declaration 2 'only needs, does and performs lines' 'special %probe u32 "Tries."' '  quirk'
form_line 'texture is no opaque type' 'args a:opaque(texture)'
form_line "unknown word 'synch'" 'successor .synch'
declaration 1 'probe has no form' "$op"
declaration 1 'probe has no summary' 'op probe' 'form'
declaration 3 'probe already has a summary' "$op" 'form' "$op" 'form .u32'
declaration 3 "'needs' starts no declaration" "$op" 'form' 'needs ptx7.0'
declaration 1 'there is another set Rounding at words.isa:2' 'set Rounding = rm'
declaration 1 'this set contains itself' 'set Loop = rn Loop' "$op" 'form .mode(Loop)'
declaration 2 'there is no set Roundings' "$op" 'form .mode(Roundings)'
declaration 2 'the slot mode is empty' "$op" 'form .mode()'
declaration 2 'two slots are named mode' "$op" 'form .mode(rn) .mode(rz)'
declaration 2 'first and second both take rn' "$op" 'form .first(Rounding) .second(rn)'
declaration 2 "no modifiers satisfy this form's rules" "$op" 'form .rn' '  rule !rn else "never"'
declaration 1 'no register has the type u33' 'type odd bits=32 kind=unsigned registers=(u33)'
declaration 1 'v2 already has another half' 'word v2 half=rn'
declaration 2 'rn is already in an order' 'ordered one = rn rz' 'ordered two = rn'
declaration 1 'a special register needs a register type' 'special %odd rn "Odd."'
declaration 3 'there is another block Twice at new.isa:1' 'block Twice' '  quirk' 'block Twice' \
    '  quirk' "$op" 'form' '  use Twice'
declaration 2 'this block uses itself' 'block Loop' '  use Loop' "$op" 'form' '  use Loop'
declaration 2 'there is another kind Twice' 'kind Twice = imm' 'kind Twice = sink'
declaration 1 'this kind is made of itself' 'kind Loop = imm or Loop' "$op" 'form' '  args a:Loop'
declaration 3 'loop is defined by itself' "$op" 'form' '  let loop = loop' '  rule loop else "no"'

form_line 'there is no block Absent' 'use Absent'
form_line "expected a version or a target, found 'hopper'" 'needs hopper'
form_line "unknown name 'roundign'" 'rule roundign else "no"'
form_line "unknown word 'rq'" 'rule rounding in (rq) else "no"'
form_line "expected 'else' at the end of the line" 'rule rounding'
form_line "an operand has no 'colour'" 'rule a.colour else "no"'
form_line "the attribute 'girth' is unknown" 'rule type.girth else "no"'
form_line 'an effect cannot depend on operands' 'does traps if a.constant'
form_line 'an operand cannot depend on other operands' 'args b:type if a.constant'
form_line 'expected a type or a space, found a number' 'args b:reg(32)'
form_line 'a range is empty' 'args b:imm(7..0)'
form_line "expected ')' at the end of the line" 'args b:(imm or sink'
finish
