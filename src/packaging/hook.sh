#!/usr/bin/env bash
# The pre-commit hook. It runs from pre-commit's clone of this repository.
here=$(dirname "$0")

# In a hook, git's variables lead to the user's repository.
ask_git() {
    # shellcheck disable=SC2046 # a list of names
    (unset $(git rev-parse --local-env-vars) && git -C "$here" "$@")
}

tidy=$("$here/obtain.sh" "$(ask_git config remote.origin.url)" "$(ask_git rev-parse HEAD)") || exit
exec "$tidy" "$@"
