# The Python package. pip builds and installs it, and make only distributes and tests it.
EXTRA_DIST += \
    pyproject.toml \
    src/packaging/conda \
    src/python/backend/METADATA.in \
    src/python/backend/pack_wheel.py \
    src/python/backend/ptx_tidy_backend.py \
    src/python/ptx_tidy/__init__.py \
    src/python/ptx_tidy/__main__.py \
    src/python/ptx_tidy/_check.py \
    src/python/ptx_tidy/_kernel.py \
    src/python/ptx_tidy/_program.py \
    src/python/ptx_tidy/_report.py \
    src/python/ptx_tidy/_triton_hooks.py \
    src/python/ptx_tidy/_watch.py \
    src/python/ptx_tidy/py.typed \
    src/python/ptx_tidy/pytest_plugin.py \
    src/python/tests/stand_in/kernels.py \
    src/python/tests/stand_in/triton/__init__.py \
    src/python/tests/test_check.py \
    src/python/tests/test_packing.py \
    src/python/tests/test_triton.py \
    src/python/tests/with_triton/kernels.py \
    src/python/tests/with_triton/test_real.py

dist_check_SCRIPTS += src/tests/python_test.sh
