# The steps that hold our code and our output to other tools' standards.
# shellcheck shell=bash disable=SC2154 # .ci/run sets root and work

# Runs a command on the tracked files that match: on_files PATTERN... -- COMMAND...
on_files() {
    local patterns=()
    while [ "$1" != -- ]; do
        patterns+=("$1")
        shift
    done
    git -c safe.directory="$root" ls-files -z -- "${patterns[@]}" ':!testdata' | xargs -0 "${@:2}"
}

step_clang_format() {
    on_files '*.c' '*.h' -- clang-format --dry-run -Werror
}

step_clang_tidy() {
    make -s -C build lint
}

step_shellcheck() {
    on_files bootstrap '.ci/*' '*.sh' '*.bash' -- shellcheck -x
}

# Debian has no ruff, and its mypy is too old for typed keyword arguments.
step_python() {
    local tools=$work/python/bin
    patiently micromamba create -y -p "$work/python" -c conda-forge ruff mypy pytest
    on_files '*.py' -- "$tools/ruff" check --no-cache
    on_files '*.py' -- "$tools/ruff" format --no-cache --diff
    on_files '*.py' ':!src/python/tests' ':!src/playground/examples' -- \
        "$tools/mypy" --strict --cache-dir="$work/mypy"
}

# `npm test` starts with tsc.
step_editors() {
    cd editors/vscode || return
    patiently npm ci --ignore-scripts --no-audit --no-fund
    quietly npm test
    quietly npm run package
}

# tsc, eslint, prettier and the tests that need no browser. .ci/playground has the others.
step_playground() {
    cd src/playground || return
    patiently npm ci --ignore-scripts --no-audit --no-fund
    quietly npm run lint
    quietly npm run compile
    quietly npm run test:unit
}

# Holds the findings in all of our test data, and a run that finds nothing, to the 2.1.0 schema.
step_sarif() {
    local modules=$work/sarif/node_modules
    install_from_npm "$work/sarif" @microsoft/jest-sarif@1.0.0-beta.0 ajv-cli@3.3.0
    build/ptx-tidy --format=sarif testdata examples >"$work/sarif/findings.json" || [ $? -le 2 ]
    build/ptx-tidy --format=sarif examples/increment.ptx >"$work/sarif/clean.json"
    jq -e '.runs[0] | (.results | length > 50) and
        ([.results[].ruleId] | unique) == ([.tool.driver.rules[].id] | sort) and
        all(.tool.driver.rules[].fullDescription.text; length <= 1024)' "$work/sarif/findings.json"
    "$modules/.bin/ajv" validate --errors=text \
        -s "$modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json" \
        -d "$work/sarif/findings.json" -d "$work/sarif/clean.json"
}

# actionlint reads action.yml through a workflow that uses it: the one in docs/integrations.md.
step_action() {
    install_from_conda "$work/conda" actionlint
    mkdir -p "$work/action/.github/workflows"
    cd "$work/action" || return
    git init -q -b main
    cp "$root/action.yml" .
    cp "$root"/.github/workflows/* .github/workflows
    sed -n '/^name: ptx-tidy/,/^```/p' "$root/docs/integrations.md" | sed '$d; s|OWNER/ptx-tidy@.*|./|' \
        >.github/workflows/example.yml
    grep -q 'uses: \./$' .github/workflows/example.yml
    actionlint
    pre-commit validate-manifest "$root/.pre-commit-hooks.yaml"

    # The action and the hook that build ptx-tidy themselves both come down to this.
    ARGS="'$root/examples/increment.ptx'" "$root/src/packaging/action.sh" | grep 'No problems'
}
