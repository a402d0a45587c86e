#!/bin/bash
# `ptx-tidy lsp` as a process: through pipes, and with Neovim as its client.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

print_opening() {
    print_message 1 initialize "{${1:-} \"capabilities\": {}}"
    print_message - textDocument/didOpen '{"textDocument": {"uri": "untitled:1", "languageId": "ptx",
        "version": 1, "text": ".version 8.0\n.target sm_90\n.address_size 64\n"}}'
}

test_a_whole_session_can_be_piped_in() {
    {
        print_opening
        printf 'garbage\r\n\r\n'
        print_message 2 shutdown null
        print_message - exit null
    } >session
    expect_status 0 lsp --stdio --target=sm_80 <session
    expect_text out '"code":-32700'
    expect_text out '"severity":1'
    expect_text out '"id":2,"result":null'
    [ ! -s err ]
}

test_ending_without_shutdown_is_status_1() {
    print_opening >session
    expect_status 1 lsp <session
    expect_text out '"diagnostics":[]'
    print_message - exit null >>session
    expect_status 1 lsp <session
}

test_a_note_in_another_file_has_an_absolute_uri() {
    local text='__device__ void f() { asm(\"L:\"); }'
    echo "${text//\\/}" >f.h
    printf '#include "f.h"\n__global__ void k() { asm("L:"); f(); }\n' >a.cu
    echo '[{"directory": ".", "file": "a.cu", "command": "nvcc -c a.cu"}]' >compile_commands.json
    {
        print_message 1 initialize '{"capabilities": {"textDocument":
            {"publishDiagnostics": {"relatedInformation": true}}}}'
        print_message - textDocument/didOpen \
            '{"textDocument": {"uri": "file://'"$PWD"'/f.h", "version": 1, "text": "'"$text"'"}}'
        print_message 2 shutdown null
    } >session
    expect_status 0 lsp <session
    expect_text out "\"uri\":\"file://$(pwd -P)/a.cu\""
}

test_the_extension_may_be_in_capitals() {
    {
        print_message 1 initialize '{"capabilities": {}}'
        print_message - textDocument/didOpen \
            '{"textDocument": {"uri": "file://'"$PWD"'/A.PTX", "version": 1, "text": ".version 8.0\n"}}'
        print_message 2 shutdown null
    } >session
    expect_status 0 lsp <session
    expect_text out '"severity":1'
}

test_an_unsaved_document_belongs_to_the_editors_folder() {
    local where
    mkdir project
    echo 'target = sm_80' >project/.ptx-tidy
    for where in "\"rootUri\": \"file://$PWD/project\"" "\"rootPath\": \"$PWD/project\"" \
        "\"rootUri\": null, \"workspaceFolders\": [{\"uri\": \"file://$PWD/project\"}]"; do
        { print_opening "$where," && print_message 2 shutdown null; } >session
        expect_status 0 lsp <session
        expect_text out sm_80
    done
}

# expect_end_with_editor OPTION PARAMETER, in either of which PID stands for the editor's process.
expect_end_with_editor() {
    rm -f requests answers
    sleep 300 &
    local editor=$! status=0
    mkfifo requests answers
    timeout 120 "$tidy" lsp "${1/PID/$editor}" <requests >answers &
    local server=$!
    exec 3>requests 4<answers
    print_message 1 initialize "{\"processId\": ${2/PID/$editor}, \"capabilities\": {}}" >&3
    read -r _ <&4
    kill "$editor"
    wait "$editor" || true
    wait "$server" || status=$?
    [ "$status" -eq 1 ]
}

test_it_ends_with_the_editors_process() {
    expect_end_with_editor --stdio PID
    expect_end_with_editor --clientProcessId=PID null
}

test_the_benchmark_runs() {
    echo 'mov.u32 %r0, 0;' | sed '1i .reg .b32 %r<1>;' | print_kernel >a.ptx
    "$build/src/tools/bench_lsp" "$tidy" no-such-compiler 80 a.ptx >out
    grep -E '^\| a.ptx \| 8 (\| [0-9.]+ ){6}\| not installed \|$' out
}

# run_neovim SCENARIO FILE, with the set-up lines that the documentation gives.
run_neovim() {
    needs nvim
    awk '/^```/ { inside = $0 == "```lua"; next } inside' "$root/docs/integrations.md" >init.lua
    PATH=$build:$PATH XDG_CACHE_HOME=$PWD XDG_DATA_HOME=$PWD XDG_STATE_HOME=$PWD SCENARIO=$1 \
        timeout 240 nvim --headless -n -i NONE -u init.lua "$2" -S "$root/src/tests/neovim.lua"
}

test_neovim_gets_a_diagnostic_and_applies_the_fix() {
    printf '.reg .f32 x;\n/* 😀 除法 */ div.f32 x, x, x;\n' | print_kernel >'a b+é.ptx'
    sed 's/div.f32/div.rn.f32/' 'a b+é.ptx' >expected
    run_neovim fix 'a b+é.ptx'
    diff expected 'a b+é.ptx'
}

test_neovim_fixes_inline_assembly_and_sees_the_configuration_change() {
    cat >expected <<'SOURCE'
__global__ void sum(int *x)
{
    asm volatile("redux.sync.add.s32 %0, %0, -1;" : "+r"(*x));
}
SOURCE
    for name in a.cu a.h; do
        sed 's/redux/reduxx/' expected >$name
        echo 'target = sm_80' >.ptx-tidy
        run_neovim configure $name
        diff expected $name
    done
}

run_test_functions
finish
