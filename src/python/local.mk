# The Python package. pip builds and installs it, and make only distributes and tests it.
EXTRA_DIST += \
    pyproject.toml \
    src/python/backend/METADATA.in \
    src/python/backend/pack_wheel.py \
    src/python/backend/ptx_tidy_backend.py \
    src/python/ptx_tidy/__init__.py \
    src/python/ptx_tidy/__main__.py \
    src/python/ptx_tidy/_check.py \
    src/python/ptx_tidy/_program.py \
    src/python/ptx_tidy/_report.py \
    src/python/ptx_tidy/py.typed \
    src/python/tests/test_check.py \
    src/python/tests/test_packing.py

dist_check_SCRIPTS += src/tests/python_test.sh
