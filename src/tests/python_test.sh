#!/bin/bash
# The Python package, packed around the program that was built and installed in each way that pip
# has. The files in src/python/tests then run against it. None of this needs Triton.
# shellcheck source=src/tests/tap.sh
. "$(dirname "$0")/tap.sh"

export PYTHONDONTWRITEBYTECODE=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_BREAK_SYSTEM_PACKAGES=1
unset PYTHONPATH
bad=$root/examples/distance.ptx

needs_python() {
    python3 -c 'import sys, pip, venv; sys.exit(sys.version_info < (3, 9))' ||
        lacks "Python 3.9 with pip"
}

# pack PLATFORM: prints the wheel's path.
pack() {
    python3 "$root/src/python/backend/pack_wheel.py" "$tidy" "$1" "$root/LICENSE" "$scratch/wheels/$1"
}

# install_with PYTHON PIP_OPTION...
install_with() {
    [ -d "$scratch/wheels/any" ] || pack any
    "$1" -m pip install -q --no-index --no-compile -I "${@:2}" "$scratch"/wheels/any/*.whl
}

# expect_installed PYTHON PROGRAM: the package takes that one, and not another that is on PATH.
expect_installed() {
    cmp "$tidy" "$2"
    "$2" --version
    mkdir other
    ln -s "$(type -P false)" other/ptx-tidy
    PATH=$PWD/other:$PATH
    [ "$("$1" -c 'import ptx_tidy; print(ptx_tidy.find_program())')" -ef "$2" ]
    tidy=$1 expect_status 1 -m ptx_tidy "$bad"
    expect_text out '[operand-width]'
    rm "$2"
    tidy=$1 expect_status 2 -m ptx_tidy "$bad"
    expect_text err 'install ptx-tidy again'
}

test_it_finds_its_program_in_a_virtual_environment() {
    needs_python
    python3 -m venv --without-pip --system-site-packages 'my env'
    install_with 'my env/bin/python'
    [ -x 'my env/bin/ptx-tidy-wrap' ]
    expect_installed 'my env/bin/python' 'my env/bin/ptx-tidy'
}

test_it_finds_its_program_in_the_home_folder() {
    needs_python
    python3 -c 'import site, sys; sys.exit(not site.ENABLE_USER_SITE)' || skip "this Python has no --user"
    export PYTHONUSERBASE=$PWD/home
    install_with python3 --user
    expect_installed python3 home/bin/ptx-tidy
}

test_it_finds_its_program_in_a_target_folder() {
    needs_python
    install_with python3 --target libraries
    export PYTHONPATH=libraries
    expect_installed python3 libraries/bin/ptx-tidy
}

# run_pytest FILE
run_pytest() {
    needs_python
    needs pytest
    [ -d "$scratch/site" ] || install_with python3 --target "$scratch/site"
    PYTHONPATH=$scratch/site pytest -q -p no:cacheprovider -p pytester --basetemp="$PWD/tmp" "$1"
}

for file in "$root"/src/python/tests/test_*.py; do
    [[ ! ${file##*/} =~ ${ONLY:-.} ]] || run_test "${file##*/}" run_pytest "$file"
done
run_test_functions
finish
