# Installs what CI needs beyond what ./bootstrap installs for the build and its tests.
# shellcheck shell=bash

# Each program, and the Debian package that has it.
declare -A PACKAGES=(
    [clang-format]=clang-format [clang-tidy]=clang-tidy [cmake]=cmake [dh]=debhelper [git]=git
    [groff]=groff-base [npm]=npm [nvim]=neovim [pre-commit]=pre-commit
    [shellcheck]=shellcheck [strace]=strace [zsh]=zsh [clang]=clang [ccache]=ccache [setfattr]=attr [setfacl]=acl
    [curl]=curl
)

# Shows the end of a command's output, and only if it fails.
quietly() {
    local log
    log=$(mktemp)
    "$@" >"$log" 2>&1 || {
        grep -av '^PASS: \|^  [A-Z]* \|^checking ' "$log" | tail -n 200
        rm "$log"
        return 1
    }
    rm "$log"
}

# For commands that need the network.
patiently() {
    quietly "$@" || { sleep 5 && quietly "$@"; }
}

# install_from_debian PACKAGE...
install_from_debian() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=120)
    ! dpkg -s "$@" >/dev/null 2>&1 || return 0
    [ "$(id -u)" -eq 0 ] || apt=(sudo "${apt[@]}")
    patiently "${apt[@]}" update
    patiently "${apt[@]}" install -y --no-install-recommends "$@"
}

step_packages() {
    local program wanted=(build-essential) # dpkg-buildpackage insists on it
    for program in "${!PACKAGES[@]}"; do
        command -v "$program" >/dev/null || wanted+=("${PACKAGES[$program]}")
    done
    install_from_debian "${wanted[@]}" python3-pip python3-pytest-xdist python3-venv
}

# install_from_npm FOLDER PACKAGE...
install_from_npm() {
    patiently npm install --prefix "$1" --ignore-scripts --no-audit --no-fund "${@:2}"
}

# install_from_conda FOLDER PROGRAM: for what Debian does not have.
install_from_conda() {
    command -v "$2" >/dev/null || patiently micromamba create -y -p "$1" -c conda-forge "$2"
    PATH=$PATH:$1/bin
}
