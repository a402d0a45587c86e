#!/bin/bash
# Builds the fuzzer in ./fuzz and runs each target in $TARGETS, or all, for ten minutes under the
# address and undefined-behaviour sanitizers. The arguments go to libFuzzer. A finding is left in
# ./fuzz/findings; once it is mended, keep it in testdata/fuzz/TARGET, which `make check` replays.
set -eu -o pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
sanitizers='-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all'
# An empty vector has no items, and this check of clang's objects to NULL + 0.
sanitizers+=' -fno-sanitize=pointer-overflow'

build_fuzzer() {
    [ -f Makefile ] || "$root/configure" -q --disable-shared CC="${CLANG:-clang}" \
        CFLAGS="-O1 -gline-tables-only $sanitizers"
    make -s generated
    make -s src/fuzz/fuzzer
}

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

run_target() {
    local target=$1 corpus=corpus/$1
    shift
    mkdir -p "$corpus" findings
    case $target in
    ptx)
        seed_from_docs ptx "$corpus"
        print_ptx_words >ptx.dict
        set -- -dict=ptx.dict "$@"
        ;;
    esac
    FUZZ_TARGET=$target src/fuzz/fuzzer -max_total_time=600 -max_len=2048 -timeout=60 \
        -print_final_stats=1 -artifact_prefix="findings/$target-" "$@" \
        "$corpus" "$root/testdata/fuzz/$target"
}

mkdir -p fuzz
cd fuzz
build_fuzzer
for target in ${TARGETS:-$(ls "$root/testdata/fuzz")}; do
    run_target "$target" "$@"
done
