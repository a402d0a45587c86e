#!/bin/bash
# Measures ptx-tidy beside nvcc on a CUDA source and on a library's headers. Prints a Markdown table.
#
#   bench-sources.sh PTX-TIDY NVCC TARGET HEADERS SOURCE [-I...] [-D...]
set -eu -o pipefail
export LC_ALL=C

if [ $# -lt 5 ]; then
    echo "usage: $0 PTX-TIDY NVCC TARGET HEADERS SOURCE [-I...] [-D...]" >&2
    exit 2
fi
tidy=$1 nvcc=$2 target=$3 headers=$4
shift 4
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# run_once NAME HIGHEST-STATUS COMMAND...: adds its CPU seconds and peak megabytes to the file NAME.
run_once() {
    local name=$1 highest=$2 status=0
    shift 2
    command time -q -f '%U %S %M' -o "$scratch/time" "$@" >"$scratch/log" 2>&1 || status=$?
    if [ "$status" -gt "$highest" ]; then
        echo "$* failed: $(tail -n 5 "$scratch/log")" >&2
        exit 1
    fi
    awk '{ print $1 + $2, $3 * 1024 / 1e6 }' "$scratch/time" >>"$scratch/$name"
}

# Prints the median time and the largest memory.
summarise() {
    sort -n "$scratch/$1" |
        awk '{ time[NR] = $1; if ($2 > peak) peak = $2 } END { print time[int((NR + 1) / 2)], peak }'
}

# print_row TITLE OURS TITLE THEIRS
print_row() {
    echo "$(summarise "$2") $(summarise "$4")" | awk -v ours="$1" -v theirs="$3" '{
        printf "| %s | %.2f | %.0f | %s | %.2f | %.0f | %.1f |\n", ours, $1, $2, theirs, $3, $4, $3 / ($1 ? $1 : 0.01)
    }'
}

for _ in 1 2 3 4 5; do
    run_once source 1 "$tidy" -j1 --target="$target" "$@"
    run_once any 1 "$tidy" -j1 "$@"
    run_once preprocess 0 "$nvcc" -E -arch="$target" "$@" -o "$scratch/output"
done
run_once headers 1 "$tidy" -j1 "$headers"
run_once compile 0 "$nvcc" -c -arch="$target" --expt-relaxed-constexpr "$@" -o "$scratch/output"

echo '| ptx-tidy on | CPU, s | Memory, MB | Beside | CPU, s | Memory, MB | Ratio |'
echo '|---|--:|--:|---|--:|--:|--:|'
print_row "The source, for $target" source 'nvcc -E' preprocess
print_row 'The source, for any target' any 'nvcc -E' preprocess
print_row 'All the headers' headers 'nvcc -c' compile
