#!/usr/bin/env bash
# obtain.sh REPOSITORY REVISION: prints the path of a ptx-tidy of this source tree, which came from
# that address, at that tag or commit. It downloads the revision's release, or else builds.
set -u -o pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
program=ptx-tidy
[[ $OSTYPE != msys* && $OSTYPE != cygwin* ]] || program=ptx-tidy.exe
downloaded=$root/build/downloaded/$program

print_platform() {
    case $(uname -s)-$(uname -m) in
    Linux-x86_64) echo linux-x86_64 ;;
    Linux-aarch64 | Linux-arm64) echo linux-aarch64 ;;
    Darwin-arm64) echo macos-aarch64 ;;
    MINGW* | MSYS* | CYGWIN*) echo windows-x86_64 ;;
    *) return 1 ;;
    esac
}

# The web address of a repository that git may know as git@host:owner/name.git. Any password stays
# out of it, and so out of messages and of the list of processes.
print_address() {
    sed -E 's|^ssh://([^@/]*@)?([^:/]*)(:[0-9]+)?|https://\2|; s|^[^/:]*@([^:/]*):|https://\1/|
        s|://[^/]*@|://|; s|/*$||; s|\.git$||' <<<"$1"
}

# download REPOSITORY REVISION FOLDER. If it fails, it prints why.
download() {
    local address platform version name extension=tar.gz unpack=(tar -xzf)
    address=$(print_address "$1")
    [[ $address == *://* ]] || { echo "this copy came from no web address" && return 1; }
    platform=$(print_platform) || { echo "there is no release for $(uname -sm)" && return 1; }
    [[ $platform != windows-* ]] || extension=zip unpack=(unzip -q)
    version=$(sed -n 's/^AC_INIT(\[ptx-tidy\], \[\(.*\)\]).*/\1/p' "$root/configure.ac")
    name=ptx-tidy-$version-$platform
    address=$address/releases/download/v$version/$name.$extension

    cd "$3" || return
    { curl --fail --silent --show-error --location --proto-redir =https --retry 2 --max-time 300 \
        --output archive "$address" && "${unpack[@]}" archive; } 2>&1 | tr '\n' ' ' ||
        { echo "for $address" && return 1; }
    # Between two releases the version stays the same.
    grep -qxF -e "$2" "$name/REVISION" || { echo "$2 is not the release v$version" && return 1; }
    # In one step, since another run may be doing the same.
    mkdir -p "${downloaded%/*}" && mv -f "$name/$program" "$downloaded"
}

print_downloaded() {
    [ -e "$downloaded" ] && echo "$downloaded"
}

print_downloaded && exit
if [ ! -x "$root/build/ptx-tidy" ]; then
    mkdir -p "$root/build" && scratch=$(mktemp -d "$root/build/download-XXXXXX") || exit 2
    cause=$(download "$1" "$2" "$scratch")
    rm -rf "$scratch"
    print_downloaded && exit
    echo "ptx-tidy is built from source, since none could be downloaded: $cause" >&2
fi
"$root/bootstrap" run --version >&2 || exit 2
echo "$root/build/ptx-tidy"
