#!/bin/bash
# The GitHub action. action.yml passes its inputs in ARGS, SARIF_FILE and EXECUTABLE.
set -u -o pipefail

tidy=${EXECUTABLE:-}
if [ -z "$tidy" ]; then
    root=$(cd "$(dirname "$0")/../.." && pwd)
    "$root/bootstrap" run --version || exit 2
    tidy=$root/build/ptx-tidy
fi

# xargs understands quotes, and unlike the shell it runs nothing that it finds in them.
words=$(printf '%s\n' "${ARGS:-.}" | xargs printf '%s\n') || exit 2
mapfile -t arguments <<<"$words"

if [ -n "${SARIF_FILE:-}" ]; then
    others=()
    for ((i = 0; i < ${#arguments[@]}; i++)); do
        case ${arguments[i]} in
        --format) ((i++)) ;;
        --format=*) ;;
        *) others+=("${arguments[i]}") ;;
        esac
    done
    mkdir -p "$(dirname "$SARIF_FILE")" || exit 2
    # The second run has the same exit status and says the same on standard error.
    "$tidy" --format=sarif "${others[@]}" >"$SARIF_FILE" 2>/dev/null
    [ -f "$SARIF_FILE" ] || exit 2
    # To upload what a failed run leaves would close the alerts of the files that it never read.
    grep -q '^ "invocations": .*"executionSuccessful": true' "$SARIF_FILE" || rm "$SARIF_FILE"
fi
exec "$tidy" --format=github "${arguments[@]}"
