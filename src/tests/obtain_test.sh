#!/bin/bash
# How the pre-commit hook and the action get their program. A folder stands for the web site.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

version=$("$tidy" --version | cut -d' ' -f2)
package=ptx-tidy-$version-linux-$(uname -m)

# Makes site/owner/tool, a repository whose bootstrap only says that it was called.
make_repository() {
    needs git curl
    [ "$(uname -s)" = Linux ] || skip "the release here is named for Linux"
    mkdir -p site/owner/tool/src/packaging
    cp "$root"/{configure.ac,.pre-commit-hooks.yaml} site/owner/tool
    cp "$root"/src/packaging/{action,hook,obtain}.sh site/owner/tool/src/packaging
    printf '#!/bin/sh\necho no compiler\nexit 2\n' >site/owner/tool/bootstrap
    chmod -R u+wx site
    (cd site/owner/tool && commit_all)
    commit=$(git -C site/owner/tool rev-parse HEAD)
    archive=$PWD/site/owner/tool/releases/download/v$version/$package.tar.gz
}

publish() {
    mkdir -p "$package" "$(dirname "$archive")"
    printf '#!/bin/sh\nexec "%s" "$@"\n' "$tidy" >"$package/ptx-tidy"
    chmod +x "$package/ptx-tidy"
    printf '%s\n' "$commit" "v$version" >"$package/REVISION"
    tar -czf "$archive" "$package"
    rm -r "$package"
}

# expect_action STATUS REVISION, in a fresh copy as GitHub makes one.
expect_action() {
    local status=0
    rm -rf action
    git clone -q site/owner/tool action
    rm -rf action/.git
    GITHUB_SERVER_URL=file://$PWD/site REPOSITORY=owner/tool REVISION=$2 ARGS="'$root/examples/distance.ptx'" \
        action/src/packaging/action.sh >out 2>&1 || status=$?
    [ $status -eq "$1" ] || fail "status $status: $(cat out)"
}

test_the_action_downloads_the_release_of_its_tag_or_commit() {
    make_repository
    publish
    for revision in "v$version" "$commit"; do
        expect_action 1 "$revision"
        expect_text out 'line=15,'
        expect_no_text out 'from source'
    done
}

test_any_other_revision_is_built() {
    make_repository
    publish
    expect_action 2 main
    expect_text out "main is not the release v$version"
    expect_text out 'no compiler'
}

test_a_missing_or_cut_archive_is_not_used() {
    make_repository
    expect_action 2 "v$version"
    expect_text out "$package.tar.gz"
    publish
    truncate -s -4 "$archive"
    expect_action 2 "v$version"
    expect_text out 'no compiler'
    [ -z "$(ls action/build)" ]
}

test_an_address_for_git_becomes_one_for_the_web() {
    local address
    make_repository
    mkdir bin
    printf '#!/bin/sh\nexit 22\n' >bin/curl
    chmod +x bin/curl
    for address in git@example.invalid:o/r.git ssh://git@example.invalid:22/o/r https://me:secret@example.invalid/o/r.git/; do
        PATH=$PWD/bin:$PATH site/owner/tool/src/packaging/obtain.sh "$address" main >out 2>&1 || true
        expect_text out "for https://example.invalid/o/r/releases/download/v$version/"
    done
}

test_the_hook_downloads_once() {
    needs pre-commit
    make_repository
    publish
    export PRE_COMMIT_HOME=$PWD/cache
    mkdir user
    printf 'repos: [{repo: "file://%s", rev: %s, hooks: [{id: ptx-tidy}]}]\n' "$PWD/site/owner/tool" "$commit" \
        >user/.pre-commit-config.yaml
    cd user
    commit_all
    pre-commit install
    cp "$root/examples/distance.ptx" a.ptx
    ! commit_all >../out 2>&1 || fail "the commit went through"
    expect_text ../out 'a.ptx:15:13: error'
    rm "$archive"
    cp -f "$root/examples/increment.ptx" a.ptx
    commit_all
}

run_test_functions
finish
