# The sources of the libraries that a self-contained build has inside it. Needs tools.sh.
# shellcheck shell=bash

# fetch_libraries FOLDER [PACKAGE]...: Debian's sources, from the system's own mirror, which apt
# verifies. Its state is kept apart from the system's.
fetch_libraries() (
    [ ! -e "$1/complete" ] || return 0
    install_from_debian dpkg-dev
    rm -rf "$1"
    mkdir -p "$1"/apt/{lists/partial,parts,cache}
    cd "$1" || return
    # shellcheck disable=SC2016 # apt expands these
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
        'Created-By: Packages' | sort -u >apt/sources.list
    local apt=(apt-get -o "Dir::Etc::sourcelist=$PWD/apt/sources.list"
        -o "Dir::Etc::sourceparts=$PWD/apt/parts" -o "Dir::State::lists=$PWD/apt/lists"
        -o "Dir::Cache=$PWD/apt/cache")
    patiently "${apt[@]}" update || return
    local name codename
    codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    for name in jansson utf8proc lz4 libzstd "${@:2}"; do
        "${apt[@]}" source "$name" >/dev/null 2>&1 && continue
        echo "The mirror lacks the latest update of $name, so it is taken as $codename released it."
        patiently "${apt[@]}" source "$name/$codename" || return
    done
    touch complete
)

# print_licences FOLDER [FILE]...: ours, those of the libraries in the folder, and the files.
print_licences() {
    local file
    cat "$(dirname "${BASH_SOURCE[0]}")/../LICENSE"
    for file in "$1"/{jansson-*/LICENSE,utf8proc-*/LICENSE.md,lz4-*/lib/LICENSE,libzstd-*/LICENSE} "${@:2}"; do
        printf '\n\n==== %s\n\n' "$(basename "$(dirname "${file/lib\/LICENSE/LICENSE}")")"
        cat "$file" || return
    done
}
