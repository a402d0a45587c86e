#!/bin/bash
# Builds and installs the conda package. rattler-build runs this in a copy of the sources.
set -e

[ -f configure ] || autoreconf --install
./configure --prefix="$PREFIX" --disable-dependency-tracking
make -j "$CPU_COUNT"
"$PYTHON" -m pip install --no-index \
    "$("$PYTHON" -B src/python/backend/pack_wheel.py ptx-tidy any LICENSE wheel)"
make install
