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
    # The second run has the same exit status and says the same on standard error.
    "$tidy" --format=sarif "${arguments[@]}" >"$SARIF_FILE" 2>/dev/null
    [ -f "$SARIF_FILE" ] || exit 2
fi
exec "$tidy" --format=github "${arguments[@]}"
