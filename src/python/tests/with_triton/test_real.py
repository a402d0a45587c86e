"""The package with the real Triton, which needs no GPU to compile. .ci/packages runs these."""

import inspect
import os
import re
from pathlib import Path

import kernels
import pytest
import triton
from triton.backends.compiler import GPUTarget

from ptx_tidy import KernelError, check_file, check_kernel, watch_triton

IS_OLD = triton.__version__.startswith("3.1.")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def build(function, block, gpu=90, **options):
    """With aligned arguments, as a launch has them, so that loads are pipelined."""
    names = function.arg_names[:-1]
    types = {name: "i32" if name == "width" else "*fp16" for name in names}
    if IS_OLD:
        hints = triton.compiler.AttrsDescriptor(tuple(range(len(names))), ())
    else:
        types["BLOCK"] = "constexpr"
        hints = {(index,): [["tt.divisibility", 16]] for index in range(len(names))}
    source = triton.compiler.ASTSource(function, types, {"BLOCK": block}, hints)
    return triton.compile(source, target=GPUTarget("cuda", gpu, 32), options=options)


def lines_of(function):
    lines, first = inspect.getsourcelines(function.fn)
    return range(first, first + len(lines))


def remove_barriers(cache):
    (path,) = cache.glob("*/*.ptx")
    path.write_text(re.sub(r"bar\.sync\s+0;", "", path.read_text()))


@pytest.mark.parametrize("gpu", [80, 90] if IS_OLD else [80, 90, 100])
@pytest.mark.parametrize(
    ("name", "block", "warps"),
    [("softmax", 2048, 8), ("layer_norm", 1024, 4), ("matmul", 128, 8), ("attention", 64, 4)],
)
def test_a_kernel_is_clean_until_it_loses_its_barriers(name, block, warps, gpu, cache):
    function = getattr(kernels, name)
    with watch_triton(fail=True) as watch:
        compiled = build(function, block, gpu, num_warps=warps)
        summary = watch.kernels[0].report.summary
        assert (summary.kernels, summary.kernels_skipped, watch.kernels[0].gaps) == (1, 0, ())
        assert check_kernel(compiled).report == watch.kernels[0].report

        remove_barriers(cache)
        with pytest.raises(KernelError) as raised:
            build(function, block, gpu, num_warps=warps)
    finding = raised.value.kernel.report.warnings[0]
    assert finding.rule in ("data-race", "uninitialized-read", "missing-mbarrier-init")
    assert f"the launch is {32 * warps} threads" in str(raised.value)
    # That release does not say where tl.sum() and its like were called.
    if not IS_OLD:
        assert Path(finding.place.file).samefile(kernels.__file__)
        assert finding.place.line in lines_of(function)


def test_the_command_reads_the_launch_from_the_cache(cache):
    compiled = build(kernels.matmul, 128, num_warps=8)
    assert check_file(cache).clean
    remove_barriers(cache)
    (path,) = cache.glob("*/matmul.json")
    notes = str(check_file(*cache.glob("*/*.ptx")))
    assert f"256 threads, from {path}; {compiled.metadata.shared} bytes" in notes


def test_a_fault_in_inline_asm_that_assembles():
    (finding,) = check_kernel(build(kernels.lonely_barrier, 128)).report.warnings
    assert (finding.rule, finding.place.line) == ("deadlock", lines_of(kernels.lonely_barrier)[-1])


def test_a_refusal_by_ptxas_is_explained():
    with watch_triton(), pytest.raises(Exception, match="ptxas") as raised:
        build(kernels.wrong_asm, 128)
    (error,) = raised.value.__cause__.kernel.report.errors
    assert (error.rule, error.place.line) == ("invalid-modifier", lines_of(kernels.wrong_asm)[-2])


def test_the_pytest_option_with_workers(pytester, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
    pytester.makepyfile(
        """
        from test_real import build, kernels
        def test_good(): build(kernels.softmax, 1024)
        def test_bad(): build(kernels.lonely_barrier, 128)
        """
    )
    result = pytester.runpytest_subprocess("--ptx-tidy", "-n2")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*test_bad: *kernels.py:*deadlock*", "Checked 2 kernels, 1 with*"])
