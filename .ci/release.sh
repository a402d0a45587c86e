# The steps that build ptx-tidy again. A build is most of CI's time, so where it can each
# serves two ends: one way of getting the source, and one sanitizer or package.
# shellcheck shell=bash disable=SC2154 # .ci/run sets root, work and jobs

# GCC 12's sanitizers crash at random on kernels that spread addresses widely.
with_fixed_addresses() {
    if setarch -R true 2>/dev/null; then
        setarch -R "$@"
    else
        "$@"
    fi
}

# Prints a PATH on which the maintainers' tools fail, as on a machine that lacks them.
path_without_generators() {
    local program
    mkdir -p "$work/absent"
    for program in flex lex bison yacc libtoolize auto{conf,header,m4te,reconf} \
        {aclocal,automake}{,-1.16,-1.17}; do
        printf '#!/bin/sh\necho "%s: not found" >&2\nexit 127\n' "$program" >"$work/absent/$program"
    done
    chmod +x "$work"/absent/*
    echo "$work/absent:$PATH"
}

# The tarball builds, passes all tests, installs and uninstalls, with no flex, bison or autotools.
step_address_sanitizer() {
    local flags='-O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all'
    quietly with_fixed_addresses env PATH="$(path_without_generators)" \
        make -s -C build -j "$jobs" distcheck DISTCHECK_CONFIGURE_FLAGS="CFLAGS='$flags'"
}

# A clone of the last commit installs, and the installed program checks many files at once.
step_thread_sanitizer() {
    local threads
    quietly git -c safe.directory='*' clone --depth 1 "file://$root" "$work/clone"
    cd "$work/clone" || return
    quietly autoreconf --install
    quietly ./configure --prefix="$work/prefix" --disable-dependency-tracking \
        CFLAGS='-O0 -g1 -fsanitize=thread'
    quietly make -j "$jobs" install
    quietly make -j "$jobs" src/tests/library_test
    quietly with_fixed_addresses src/tests/library_test
    BUILD_DIR=$PWD ONLY=jobs with_fixed_addresses src/tests/command_test.sh | tee "$work/results"
    grep -q '^ok' "$work/results"

    cd "$root" || return
    rm -rf "$work/clone"
    for threads in 1 8; do
        with_fixed_addresses "$work/prefix/bin/ptx-tidy" -j $threads testdata/check examples \
            >"$work/with-$threads" || [ $? -eq 1 ]
    done
    grep -q 'distance.ptx:15:13: error' "$work/with-8"
    cmp "$work/with-1" "$work/with-8"
}

# The tarball makes Debian packages, and what they hold works.
step_debian() {
    mkdir "$work/debian"
    quietly make -C build distdir distdir="$work/debian/source"
    cd "$work/debian/source" || return
    DEB_BUILD_OPTIONS="nocheck noopt nostrip parallel=$jobs" quietly dpkg-buildpackage -b -uc
    cd .. || return
    for package in *.deb; do
        dpkg-deb --extract "$package" installed
    done
    installed/usr/bin/ptx-tidy "$root/examples/increment.ptx"
    LD_LIBRARY_PATH=$(echo "$PWD"/installed/usr/lib/*/) python3 \
        installed/usr/share/doc/ptx-tidy/examples/check.py sm_80 "$root/examples/increment.ptx"
}

# Only the seeds: a finding that comes by chance would fail a change that did not cause it.
step_fuzz() {
    install_from_debian clang libclang-rt-dev
    quietly with_fixed_addresses make -s -C build -j "$jobs" fuzz OPTIMIZE=-O0 ARGS=-runs=0
}
