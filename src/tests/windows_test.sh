#!/bin/bash
# What is particular to the Windows program. .ci/cross runs this under wine, with zig on PATH.
# shellcheck disable=SC1003 # a backslash may end a path
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

# Wine shows the root as drive Z.
print_native() {
    printf 'Z:%s\n' "${1//\//\\}"
}

print_faulty() {
    print_kernel <<<'.reg .f32 x; div.f32 x, x, x;'
}

# A source that is wrong only if its header is found and WIDE is defined.
make_project() {
    mkdir -p src 'my headers' build .git
    printf '#ifdef WIDE\n#define MOVE "mov.b64"\n#else\n#define MOVE "mov.b32"\n#endif\n' >'my headers/move.h'
    printf '#include <move.h>\n__global__ void k(int *p) { asm(MOVE " %%0, 1;" : "=r"(*p)); }\n' >src/k.cu
}

# write_database COMMAND
write_database() {
    jq -n --arg folder "$(print_native "$PWD/build")" --arg file "$(print_native "$PWD/src/k.cu")" \
        --arg command "$1" '[{directory: $folder, $file, $command}]' >build/compile_commands.json
}

expect_fault_of_project() {
    expect_status 1 "$@"
    expect_text out 'src/k.cu:2:'
    expect_text out '[operand-width]'
    [ ! -s err ]
}

test_a_path_may_have_a_drive_and_backslashes() {
    local path
    mkdir kernels
    print_faulty >kernels/a.ptx
    for path in 'kernels\a.ptx' '.\kernels\' "$(print_native "$PWD/kernels/a.ptx")" "z:$PWD/kernels"; do
        expect_status 1 "$path"
        expect_text out 'kernels/a.ptx:6:'
    done
}

test_a_file_in_two_spellings_is_checked_once() {
    print_faulty >a.ptx
    expect_status 1 --format=json a.ptx A.PTX "$(print_native "$PWD/a.ptx")"
    [ "$(jq '.diagnostics | length' out)" -eq 1 ]
}

# Wine's C runtime expands none, but logs that it was asked to.
test_wildcards_are_left_to_the_c_runtime() {
    WINEDEBUG=-all,+msvcrt expect_status 0 --version
    expect_text err '_configure_narrow_argv (2)'
}

test_a_name_may_be_in_any_script() {
    mkdir 内核
    print_faulty >'内核/größe 🙂.ptx'
    expect_status 1 '内核\größe 🙂.ptx'
    expect_text out '内核/größe 🙂.ptx:6:'
    expect_status 0 --fix --unsafe-fixes 内核
    expect_text '内核/größe 🙂.ptx' div.rn.f32
}

test_the_configuration_is_found_above_a_drive_path() {
    mkdir -p a/b
    printf 'exclude = b/*.ptx\n' >a/.ptx-tidy
    print_faulty >a/b/wrong.ptx
    print_kernel </dev/null >a/right.ptx
    expect_status 0 "$(print_native "$PWD/a")"
}

test_a_command_as_cmake_writes_it() {
    make_project
    write_database "C:\\PROGRA~1\\NVIDIA~1\\CUDA\\v13.0\\bin\\nvcc.exe -forward-unknown-to-host-compiler
        -DWIDE -I\"$(print_native "$PWD/my headers")\" -D_WINDOWS -Xcompiler=\" /GR /EHsc\"
        \"--generate-code=arch=compute_80,code=[compute_80,sm_80]\" -Xcompiler=-MDd -x cu
        -c $(print_native "$PWD/src/k.cu") -o CMakeFiles\\k.dir\\k.cu.obj -Xcompiler=-FdCMakeFiles\\k.dir\\,-FS"
    expect_fault_of_project -p build
    expect_status 1 -p build 'SRC\K.CU'
    expect_text out '[operand-width]'
}

test_a_folder_may_end_in_a_backslash_before_its_quotation_mark() {
    make_project
    write_database '"C:\Program Files\CUDA\bin\nvcc.exe" -I"..\my headers\\" -DWIDE -c ..\src\k.cu'
    expect_fault_of_project -p build
}

test_the_host_compilers_flags_count() {
    make_project
    mv 'my headers' headers
    write_database 'nvcc -Xcompiler "/DWIDE /I..\headers /W4" -c ..\src\k.cu'
    expect_fault_of_project -p build
    write_database 'nvcc -Xcompiler "/DWIDE /UWIDE /I..\headers" -c ..\src\k.cu'
    expect_status 0 -p build
}

test_a_response_file_may_be_utf16() {
    local flag
    make_project
    printf '\xef\xbb\xbf-I"..\\my headers"\r\n/DWIDE\r\n' | iconv -f UTF-8 -t UTF-16LE >build/flags.rsp
    for flag in '--options-file .\flags.rsp' @flags.rsp; do
        write_database "nvcc.exe $flag -c ..\\src\\k.cu"
        expect_fault_of_project -p build
    done
}

test_output_has_no_added_carriage_returns() {
    print_faulty >a.ptx
    "$tidy" --fix --unsafe-fixes - <a.ptx >fixed
    sed s/div/div.rn/ a.ptx | cmp - fixed
}

test_a_fix_replaces_the_file_in_one_step() {
    print_faulty | sed 's/$/\r/' | tee before >a.ptx
    exec 3<a.ptx
    expect_status 0 --fix --unsafe-fixes a.ptx
    cmp before - <&3
    sed s/div/div.rn/ before | cmp - a.ptx
    [ "$(echo .ptx-tidy*)" = '.ptx-tidy*' ]
}

test_colour_is_for_consoles() {
    print_faulty >a.ptx
    expect_status 1 a.ptx
    expect_no_text out $'\e['
    expect_status 1 --color=always a.ptx
    expect_text out '31merror'
    # A console of Windows has no TERM.
    env -u TERM -u NO_COLOR script -qec "'$tidy' a.ptx" /dev/null >out || [ $? -eq 1 ]
    expect_text out '31merror'
    NO_COLOR=1 script -qec "'$tidy' a.ptx" /dev/null >out || [ $? -eq 1 ]
    expect_text out error
    expect_no_text out '31merror'
}

test_the_server_takes_the_uris_of_vs_code() {
    local uri=file:///z%3A$PWD/%E5%86%85/f.h text='__device__ void f() { asm(\"L:\"); }'
    mkdir 内
    echo "${text//\\/}" >内/f.h
    printf '#include "内\\f.h"\n__global__ void k() { asm("L:"); f(); }\n' >a.cu
    echo '[{"directory": ".", "file": "a.cu", "command": "nvcc -c a.cu"}]' >compile_commands.json
    {
        print_message 1 initialize '{"capabilities": {"textDocument":
            {"publishDiagnostics": {"relatedInformation": true}}}}'
        print_message - textDocument/didOpen \
            '{"textDocument": {"uri": "'"$uri"'", "version": 1, "text": "'"$text"'"}}'
        print_message 2 shutdown null
    } >session
    expect_status 0 lsp <session
    expect_text out "\"uri\":\"$uri\""
    expect_text out "\"uri\":\"file:///Z:$PWD/a.cu\""
}

prepare_wrap() {
    [ -f "$scratch/nvcc.exe" ] ||
        zig cc -target x86_64-windows-gnu -O2 -s -o "$scratch/nvcc.exe" "$root/src/tests/nvcc_stand_in.c"
    cp "$scratch/nvcc.exe" .
    echo '__global__ void k() {}' >k.cu
    print_faulty >made.ptx
}

test_wrap_passes_each_argument_on_as_it_is() {
    local words=(-lineinfo -c k.cu '-DA="a b"' '-Imy headers\' '-DB=\"' '-DC=a*b' '-Xcompiler=/W*')
    prepare_wrap
    expect_status 0 wrap nvcc "${words[@]}"
    printf '%s\n' "${words[@]}" | diff - calls
    expect_text out 'said by nvcc'
    expect_text err 'rounding'
}

test_wrap_compiles_again_without_line_information() {
    prepare_wrap
    expect_status 0 wrap '.\nvcc.exe' -c k.cu -o k.obj
    [ "$(grep -c '^k.cu$' calls)" -eq 2 ]
    [ "$(grep -c 'said by nvcc' out)" -eq 1 ]
    expect_text err 'rounding'
    [ ! -e "$(winepath "$(grep -A 1 -e --keep-dir calls | tail -n 1)")" ]
}

test_wrap_ends_as_the_compiler_does() {
    prepare_wrap
    STATUS=7 expect_status 7 wrap nvcc -lineinfo -c k.cu
    STATUS=3 expect_status 3 wrap nvcc k.obj
    echo object >k.obj
    expect_status 1 wrap --fail nvcc -lineinfo -c k.cu
    [ ! -e k.obj ]
    expect_status 127 wrap absent/nvcc -c k.cu
    expect_text err 'cannot run absent/nvcc'
}

run_test_functions
finish
