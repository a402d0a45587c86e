#!/bin/bash
# Objects, archives, libraries, programs and fatbins as inputs. The fatbins under testdata/binary
# are scale.cu through `nvcc -fatbin`; the host's tools wrap them here as nvcc would.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

data=$root/testdata/binary

# make_object NAME FATBIN [SECTION [COMPILER...]]
make_object() {
    local name=$1 fatbin=$2 section=${3:-.nv_fatbin}
    shift $(($# < 3 ? $# : 3))
    needs "${1:-cc}"
    printf '.section %s,"a"\n.balign 8\n.incbin "%s"\n' "$section" "$data/$fatbin.fatbin" |
        "${@:-cc}" -c -x assembler - -o "$name"
}

# expect_modules FILE NAME...: the modules of FILE, each of which has one finding.
expect_modules() {
    expect_status 0 --format=short "$1"
    shift
    diff <(printf '%s\n' "$@") <(sed 's/:[0-9]*:[0-9]*: warning: .*out-of-bounds]$//' out)
}

test_a_fatbin_is_read_however_it_is_compressed() {
    for name in plain lz4 zstd; do
        cp "$data/$name.fatbin" a
        expect_modules a 'a(1.sm_80.ptx)'
    done
}

test_each_target_is_a_module() {
    make_object a.o targets
    expect_modules a.o 'a.o(1.sm_90a.ptx)' 'a.o(2.sm_100f.ptx)'
    expect_status 0 a.o
    expect_text out 'Checked 2 compiled modules.'
    expect_text out '2 warnings in 1 file'
}

test_libraries_and_programs_are_read() {
    make_object a.o zstd
    make_object b.o targets
    cc -shared a.o b.o -o libc.so.1
    expect_modules libc.so.1 'libc.so.1('{1.sm_80,2.sm_90a,3.sm_100f}'.ptx)'
    echo 'int main(void) { return 0; }' | cc -s a.o -x c - -o program
    expect_modules program 'program(1.sm_80.ptx)'
}

test_archives_name_their_members() {
    needs ar
    mkdir objects lib
    make_object objects/a_name_of_more_than_16_bytes.o lz4
    make_object objects/b.o targets
    printf 'odd' >objects/0.txt
    ar rc lib/full.a objects/*
    expect_modules lib/full.a 'lib/full.a(a_name_of_more_than_16_bytes.o:1.sm_80.ptx)' \
        'lib/full.a(b.o:'{2.sm_90a,3.sm_100f}'.ptx)'
    ar rcT lib/thin.a objects/b.o objects/0.txt
    expect_modules lib/thin.a 'lib/thin.a(../objects/b.o:'{1.sm_90a,2.sm_100f}'.ptx)'
    rm objects/0.txt
    expect_status 2 lib/thin.a
    expect_text err 'cannot read lib/thin.a(../objects/0.txt): No such file'
    expect_text out '2 warnings'
}

test_objects_of_other_systems_are_read() {
    make_object a.obj zstd .nv_fatb clang --target=x86_64-windows-msvc
    expect_modules a.obj 'a.obj(1.sm_80.ptx)'
    make_object a.o zstd .nv_fatbin clang --target=i386-linux-gnu
    printf '!<arch>\n%-48s%-10s`\n32-bits.o\0\0\0' '#1/12' $((12 + $(wc -c <a.o))) | cat - a.o >bsd.a
    expect_modules bsd.a 'bsd.a(32-bits.o:1.sm_80.ptx)'
}

test_identical_modules_are_checked_once() {
    expect_status 0 "$data"/{plain,lz4,zstd}.fatbin
    expect_text out 'Checked 1 compiled module.'
    expect_text out '1 warning in 3 files'
    sed 's/+128]/+124]/' "$data/plain.fatbin" >mended
    expect_status 0 --disable=concurrency mended "$data/zstd.fatbin"
    expect_text out 'Checked 2 compiled modules.'
    expect_text out '1 warning in 2 files.'
}

test_relocatable_code_may_use_what_another_module_defines() {
    cp "$data/extern.fatbin" a
    expect_status 0 a
    expect_text out 'No problems'
}

test_configured_targets_do_not_apply() {
    echo 'target = sm_75' >.ptx-tidy
    cp "$data/targets.fatbin" a
    expect_status 0 a
    expect_status 1 --target=sm_75 a
}

test_a_binary_without_ptx_is_skipped_with_advice() {
    make_object a.o machine-code
    expect_status 2 --format=json a.o
    expect_text err 'cannot check a.o: it holds device code but no PTX'
    expect_text err 'code=compute_XX'
    expect_text out '"files_skipped": 1'
    expect_status 2 "$BASH"
    expect_text err 'nor any other CUDA device code'
}

test_a_folder_gives_binaries_only_when_asked() {
    make_object a.o zstd
    make_object b.o machine-code
    echo 'int host;' | cc -c -x c - -o host.o
    echo 'ret;' | print_kernel >c.ptx
    expect_status 0 .
    expect_text out 'No problems in 1 file.'
    expect_status 0 -v --binaries .
    expect_text out '1 warning in 2 files; skipped 1 file'
    expect_text err 'b.o is not checked: it holds device code but no PTX'
}

test_damage_is_named() {
    head -c 300 "$data/zstd.fatbin" >a
    expect_refusal 'cannot read a: a fatbin is cut short' a
    make_object b.o zstd
    head -c 300 b.o >c.o
    expect_refusal 'cannot read c.o: it is an ELF file that is cut short' c.o
    sed 's/\x28\xb5\x2f\xfd/junk/' "$data/zstd.fatbin" >d
    expect_status 2 d
    expect_text err 'cannot read d(1.sm_80.ptx): its compressed data is damaged'
    expect_no_text out 'No problems'
}

test_a_binary_is_never_fixed() {
    cp "$data/plain.fatbin" a
    expect_refusal 'cannot fix a: it is a binary' --fix --unsafe-fixes a
    cmp a "$data/plain.fatbin"
}

run_test_functions
finish
