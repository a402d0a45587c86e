#!/bin/bash
# Runs ./fuzz/fuzzer on each target in $TARGETS, or on all, for ten minutes. The arguments go to
# libFuzzer. A finding is left in ./fuzz/findings; once it is mended, keep it in
# testdata/fuzz/TARGET, which `make check` replays.
set -eu -o pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)

# seed_from_docs LANGUAGE FOLDER: each example in that language becomes a seed.
seed_from_docs() {
    find "$root/docs" -name '*.md' -exec awk -v language="$1" -v folder="$2" '
        /^```/ && file { close(file); file = ""; next }
        $1 == "```" language { file = folder "/example-" ++count; is_first = 1; next }
        file && is_first && language == "ptx" && !/^\.version/ {
            print ".version 9.2\n.target sm_90a\n.address_size 64" >file
            if (!/\.(entry|func|global)/) print ".entry k() {" >file
        }
        file { print >file; is_first = 0 }' {} +
}

# Every word of the grammar and of the instruction tables.
print_ptx_words() {
    cat "$root"/grammar/ptx.l "$root"/grammar/isa/*.isa | grep -v '^ *#' |
        grep -oE '^[a-z][a-z0-9]+|[.%][a-z][a-zA-Z0-9_:]*' | sort -u | sed 's/.*/"&"/'
}

# print_strings PATH...: the one-word strings in those sources, among which are their keywords.
print_strings() {
    (cd "$root/src" && grep -rhoE --include='*.c' '"[-a-zA-Z0-9_/$.:=]{2,40}"' "$@") | sort -u
}

run_target() {
    local target=$1 corpus=corpus/$1
    shift
    mkdir -p "$corpus" findings
    case $target in
    ptx)
        seed_from_docs ptx "$corpus"
        print_ptx_words >ptx.dict
        ;;
    cuda)
        seed_from_docs cuda "$corpus"
        print_strings host/cuda asm cudalint >cuda.dict
        ;;
    python | mojo | rust | llvm | mlir | julia)
        cp "$root"/testdata/check/host/* "$corpus"
        print_strings host/{common,python,rust,llvm,julia} >"$target.dict"
        ;;
    commands) print_strings project/{flags,compile_command,database}.c >commands.dict ;;
    configuration) print_strings project/config.c target >configuration.dict ;;
    binary) print_strings binary >binary.dict ;;
    at-source) print_ptx_words >at-source.dict ;;
    explain) print_ptx_words >explain.dict ;;
    wrap) print_strings project/{flags,invocation}.c >wrap.dict ;;
    lsp) print_strings lsp >lsp.dict ;;
    esac
    FUZZ_TARGET=$target ./fuzzer -dict="$target.dict" -max_total_time=600 -max_len=2048 \
        -timeout=60 -print_final_stats=1 -artifact_prefix="findings/$target-" "$@" \
        "$corpus" "$root/testdata/fuzz/$target"
}

cd fuzz
for target in ${TARGETS:-$(ls "$root/testdata/fuzz")}; do
    run_target "$target" "$@"
done
