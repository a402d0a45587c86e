#!/bin/bash
# The command: its options, inputs, exit statuses and output streams.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

good=$root/examples/increment.ptx
bad=$root/examples/distance.ptx

# A kernel that uses N undeclared registers, one a line.
print_errors() {
    seq "$1" | sed 's/.*/mov.u32 %unknown&_, 0;/' | print_kernel
}

# A module whose only finding is the warning trailing-nul.
print_warning() {
    cat "$good"
    printf '\0'
}

test_exit_status_gives_the_verdict() {
    expect_status 0 "$good"
    expect_text out "No problems in 1 file."
    expect_status 1 "$good" "$bad"
    expect_text out "distance.ptx:15:13: error: "
    expect_text out "1 error in 2 files."
    [ ! -s err ]
}

test_an_unreadable_file_does_not_stop_the_others() {
    expect_status 2 absent.ptx "$bad"
    expect_text err "cannot read absent.ptx: No such file or directory"
    expect_text out "[operand-width]"
}

test_bad_usage_names_its_cause() {
    expect_refusal "name a file"
    expect_refusal "did you mean --target?" --taget=sm_80 "$good"
    expect_refusal 'unknown option "--unsafe"' --unsafe "$good"
    expect_refusal 'unknown option "-x"' -x "$good"
    expect_refusal "--target needs a value" "$good" --target
    expect_refusal "--fix takes no value" --fix=yes "$good"
    expect_refusal "did you mean sm_80?" --target=sm80 "$good"
    expect_refusal 'unknown target ""' --target= "$good"
    expect_refusal 'unknown CUDA release "12"' --cuda=12 "$good"
    expect_refusal "did you mean operand-width?" --disable=operand-with "$good"
    expect_refusal "--format needs text, short" --format=xml "$good"
    expect_refusal "-j needs a number" -j -1 "$good"
    expect_refusal "--max-errors needs a number" --max-errors=99999999999 "$good"
    expect_refusal "--color needs auto" --color=blue "$good"
    expect_refusal "found no .ptx file or source" .
}

test_a_release_refuses_targets_that_it_lacks() {
    expect_refusal "which CUDA 13.0 dropped" --cuda=13.2 --target=sm_70 "$good"
    expect_refusal "which came with CUDA 12.8" --target=sm_120 --cuda=12.4.1 "$good"
}

test_targets_have_the_spellings_of_ptxas() {
    expect_status 1 -arch sm_75 "$good"
    expect_status 1 -arch=compute_75 "$good"
    expect_status 1 --gpu-name SM_75 "$good"
    expect_status 0 -arch sm_90a "$good"
}

test_several_targets_share_one_diagnostic() {
    expect_status 1 --format=json --target=sm_80,sm_86 --target=sm_90,sm_80 "$bad"
    expect_text out '"targets": ["sm_80", "sm_86", "sm_90"]'
    expect_text out '"errors": 1,'
    expect_status 1 --format=short --target=sm_70,sm_75,sm_80 "$good"
    expect_text out "(for sm_70 and sm_75)"
    [ "$(wc -l <out)" -eq 1 ]
}

test_rules_can_be_turned_off_and_on() {
    expect_status 0 --disable=operand-width "$bad"
    expect_status 1 --disable=validity --enable=operand-width "$bad"
}

test_warnings_can_be_hidden_or_fatal() {
    print_warning >a.ptx
    expect_status 0 a.ptx
    expect_text out "1 warning in 1 file."
    expect_status 1 -Werror a.ptx
    expect_status 0 -w -Werror a.ptx
    expect_text out "No problems"
}

test_standard_input() {
    expect_status 1 --format=short - <"$bad"
    expect_text out "<stdin>:15:13:"
    print_errors 5000 | expect_status 1 --stdin-filename=piped.ptx -
    expect_text out "piped.ptx:6:9:"
    expect_text out "5000 errors"
}

test_a_file_may_be_named_like_an_option_or_a_command() {
    cp "$bad" ./-w
    cp "$bad" rules
    expect_status 1 -- -w rules
    expect_text out "2 errors in 2 files."
}

test_folders_are_searched_once_and_in_order() {
    mkdir -p tree/b tree/.hidden
    for name in c.ptx b/inner.PTX a.ptx .hidden/d.ptx notes.txt; do
        cp "$bad" "tree/$name"
    done
    ln -s .. tree/b/loop
    ln -s a.ptx tree/same.ptx
    ln -s nowhere tree/dangling
    mkfifo tree/pipe.ptx
    expect_status 1 --format=short tree/ tree/c.ptx
    [ "$(cut -d: -f1 out | xargs)" = "tree/a.ptx tree/b/inner.PTX tree/c.ptx" ]
}

test_output_does_not_depend_on_the_number_of_jobs() {
    mkdir many
    print_errors 3000 >many/0.ptx
    for number in $(seq 40); do
        print_errors $((number % 3)) >"many/$number.ptx"
    done
    expect_status 1 -j1 --format=json many
    mv out alone
    expect_status 1 -j 7 --format=json many
    cmp alone out
    [ "$(grep -c '"rule"' out)" -eq $(($(grep -c '"rule".*},$' out) + 1)) ]
}

test_the_limit_says_what_it_left_out() {
    print_errors 30 >a.ptx
    expect_status 1 a.ptx
    expect_text out "a.ptx: note: 10 more diagnostics left out"
    expect_text out "30 errors in 1 file."
    expect_status 1 --max-errors=0 --format=short a.ptx
    [ "$(wc -l <out)" -eq 30 ]
}

test_repeats_fold_unless_all_is_asked_for() {
    seq 50 | sed 's/.*/ret 1;/' | print_kernel >a.ptx
    expect_status 1 --format=short a.ptx
    expect_text out "(50 times)"
    expect_status 1 --format=short --max-errors=0 a.ptx
    [ "$(wc -l <out)" -eq 50 ]
}

test_an_enormous_name_does_not_flood_the_terminal() {
    printf 'mov.u32 %%r%0100000d_, 0;\n' 0 | print_kernel >a.ptx
    expect_status 1 a.ptx
    [ "$(wc -L <out)" -lt 400 ]
}

on_terminal() {
    script -qec "$*" /dev/null >out || true
}

test_colour_is_for_terminals() {
    expect_status 1 "$bad"
    expect_no_text out $'\e['
    expect_status 1 --color=always "$bad"
    expect_text out $'\e[0;1;31merror'
    script -qec true /dev/null || lacks "a pseudo-terminal"
    on_terminal "TERM=xterm NO_COLOR= '$tidy' '$bad'"
    expect_text out $'\e['
    on_terminal "TERM=xterm NO_COLOR=1 '$tidy' '$bad'"
    expect_no_text out $'\e['
    expect_text out "[operand-width]"
}

test_a_closed_pipe_is_no_failure() {
    print_errors 20000 >a.ptx
    { "$tidy" --max-errors=0 a.ptx 2>err || echo $? >status; } | head -n 1 >out
    [ "$(cat status)" -eq 1 ]
    [ ! -s err ]
}

test_lost_output_is_a_failure() {
    local status=0
    [ -w /dev/full ] || lacks /dev/full
    "$tidy" "$good" >/dev/full 2>err || status=$?
    [ $status -eq 2 ]
    expect_text err "cannot write the output: No space left on device"
}

expect_foreign() {
    printf '%b' "$2" >a.ptx
    expect_status 1 a.ptx
    expect_text out "this is $1, not PTX [not-ptx]"
    expect_text out "1 error in"
}

test_other_kinds_of_file_get_one_message() {
    expect_foreign "a cubin" '\177ELF\2\1\1\63\7\0\0\0\0\0\0\0\2\0\276\0'
    expect_foreign "a program, library or object file" '\177ELF\2\1\1\0\0\0\0\0\0\0\0\0\1\0\76\0'
    expect_foreign "a fatbin" '\x50\xed\x55\xba\1\0\20\0'
    expect_foreign "LLVM bitcode" 'BC\xc0\xde\x35\x14\0\0'
    expect_foreign "LLVM IR" "; ModuleID = 'k.cu'\n"
    expect_foreign "a SASS listing" '\n\tcode for sm_80\n\t\tFunction : k\n'
    printf '\1\2\3\4\0\0\0\0' >a.ptx
    expect_status 1 a.ptx
    expect_text out "this is not PTX: it holds binary data [not-ptx]"
}

test_a_comment_may_quote_another_language() {
    printf '/*\ntarget triple = "nvptx64"\n*/\n' | cat - "$good" >a.ptx
    expect_status 0 a.ptx
}

print_dump_entry() {
    printf '\nFatbin %s code:\n================\narch = sm_80\ncode version = [8,0]\n' "$1"
    printf 'host = linux\ncompile_size = 64bit\n\n'
}

test_a_dump_is_checked_module_by_module() {
    { print_dump_entry elf && print_dump_entry ptx && cat "$good"; } >a.ptx
    { print_dump_entry ptx && cat "$bad"; } >>a.ptx
    expect_status 1 --format=short a.ptx
    [ "$(cut -d: -f2 out)" = "$(grep -n sad.s16 a.ptx | cut -d: -f1)" ]
}

test_reference_commands() {
    expect_status 0 targets
    grep -qE '^sm_70 +Volta +5.1 +9.0 to 12.9 +32' out
    expect_status 0 targets --cuda=13.0
    expect_text out sm_110a
    expect_no_text out sm_70
    expect_status 0 rules --disable=not-ptx
    grep -qE '^  operand-width +error ' out
    grep -qE '^  not-ptx +off ' out
    expect_status 0 explain operand-width
    expect_text out "    sad.s16 %r1"
    expect_refusal "did you mean operand-width?" explain operand-widht
    expect_status 0 --version
    expect_text out "ptx-tidy "
}

test_help_fits_a_screen() {
    expect_status 0 --help
    [ "$(wc -l <out)" -le 24 ]
    [ "$(wc -L <out)" -le 80 ]
}

run_test_functions
finish
