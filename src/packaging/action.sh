#!/bin/bash
# The GitHub action. action.yml passes its inputs in ARGS, WRAP, SARIF_FILE and EXECUTABLE, and
# where it came from in REPOSITORY and REVISION. macOS runs it with bash 3.
set -u -o pipefail

tidy=${EXECUTABLE:-}
if [ -z "$tidy" ]; then
    tidy=$("$(dirname "$0")/obtain.sh" "${REPOSITORY:+$GITHUB_SERVER_URL/$REPOSITORY}" "${REVISION:-}") ||
        exit 2
fi

[ "${WRAP:-}" != true ] || ARGS=${ARGS:---fail}
# xargs understands quotes, and unlike the shell it runs nothing that it finds in them.
words=$(printf '%s\n' "${ARGS:-.}" | xargs printf '%s\n') || exit 2
arguments=()
while IFS= read -r word; do arguments+=("$word"); done <<<"$words"

if [ "${WRAP:-}" = true ]; then
    if [ -n "${SARIF_FILE:-}" ]; then
        echo "::error::sarif-file cannot go with wrap; check the built binaries in a later step"
        exit 2
    fi
    tidy=$(realpath "$(command -v "$tidy")") || exit 2
    ! command -v cygpath >/dev/null || tidy=$(cygpath -m "$tidy") # Git's bash has paths of its own
    launcher=("$tidy" wrap --format=github "${arguments[@]}")
    "${launcher[@]}" true || exit 2 # a wrong option should fail here, and not in the build
    earlier=${CMAKE_CUDA_COMPILER_LAUNCHER:-}
    {
        (IFS=';' && echo "CMAKE_CUDA_COMPILER_LAUNCHER=${launcher[*]}${earlier:+;$earlier}")
        echo "PYTORCH_NVCC=$(printf '%q ' "${launcher[@]}")${PYTORCH_NVCC:-nvcc}"
    } >>"$GITHUB_ENV"
    dirname "$tidy" >>"$GITHUB_PATH"
    exit
fi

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
    "$tidy" --format=sarif ${others[@]+"${others[@]}"} >"$SARIF_FILE" 2>/dev/null
    [ -f "$SARIF_FILE" ] || exit 2
    # To upload what a failed run leaves would close the alerts of the files that it never read.
    grep -q '^ "invocations": .*"executionSuccessful": true' "$SARIF_FILE" || rm "$SARIF_FILE"
fi
exec "$tidy" --format=github "${arguments[@]}"
