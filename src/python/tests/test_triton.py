"""watch_triton(), check_kernel() and the pytest option, with a stand-in for Triton."""

import importlib
import pickle
import shutil
import sys
from pathlib import Path

import pytest

from ptx_tidy import CheckError, KernelError, check_kernel, watch_triton

STAND_IN = Path(__file__).with_name("stand_in")
RACE = "kernels.py:33:4: warning: race on global_smem"


@pytest.fixture
def project(pytester, monkeypatch):
    shutil.copyfile(STAND_IN / "kernels.py", pytester.path / "kernels.py")
    shutil.copyfile(STAND_IN / "triton/__init__.py", pytester.path / "triton.py")
    pytester.syspathinsert()
    monkeypatch.delenv("TRITON_INTERPRET", raising=False)
    return pytester


@pytest.fixture
def kernels(project):
    return importlib.import_module("kernels")


def rules(kernel):
    return [each.rule for each in kernel.report.diagnostics]


def test_a_finding_stands_at_the_python_line_and_is_printed_once(kernels, capsys):
    with watch_triton() as watch:
        kernels.build()
        assert capsys.readouterr().err == ""
        kernels.build("")
        kernels.build("", num_warps=2)
    kernels.build("")
    assert [rules(each) for each in watch.kernels] == [[], ["data-race"], ["data-race"]]
    printed = capsys.readouterr().err
    assert printed.count(RACE) == 1 and '"exchange"' in printed and "/cache/k.ptx:" in printed


def test_with_fail_a_faulty_kernel_is_never_handed_out(kernels):
    with watch_triton(fail=True), pytest.raises(KernelError, match=RACE) as raised:
        kernels.build()
        kernels.build("")
    assert pickle.loads(pickle.dumps(raised.value)).kernel == raised.value.kernel


def test_the_launch_is_that_of_the_kernel(kernels):
    assert rules(check_kernel(kernels.build(num_warps=8, shared=1024))) == []
    assert rules(check_kernel(kernels.build(num_warps=8, shared=512))) == ["out-of-bounds"]
    ranked = "mov.u32 %r4, %cluster_ctarank; mad.lo.u32 %r1, %r4, 64, %r1;"
    assert "2 blocks" in check_kernel(kernels.build(ranked, num_ctas=2)).text
    assert "2x2 blocks" in check_kernel(kernels.build(ranked, cluster_dims=(2, 2, 1))).text
    assert rules(check_kernel(kernels.build(""), disable="data-race")) == []


def test_a_kernel_too_large_for_any_gpu_is_left_for_the_autotuner_to_drop(kernels):
    far = "bar.sync 0; st.shared.b32 [%r3+250000], %r1;"
    with watch_triton(fail=True, enable=["data-race", "out-of-bounds"]) as watch:
        kernels.build(far, shared=1 << 18)
        with pytest.raises(KernelError, match="popc"):
            kernels.build("popc.u32 %r1, %r1;", shared=1 << 18)
    (gap,) = watch.kernels[0].gaps
    assert "no GPU can launch it" in gap and "262144" in gap


def test_the_configuration_chooses_rules_but_not_the_launch(kernels, tmp_path, monkeypatch):
    Path(".ptx-tidy").write_text("target = sm_70\ncuda = 11.0\nshared = 4\nenable = pedantic\n")
    monkeypatch.chdir(tmp_path)
    assert rules(check_kernel(kernels.build("bar.sync 0; .reg .b32 idle;"))) == ["unused-register"]


def test_a_comment_suppresses_a_finding(kernels):
    text = Path("kernels.py").read_text()
    comment = "  # ptx-tidy: disable-line data-race"
    Path("kernels.py").write_text(text.replace('"exchange"', '"exchange"' + comment))
    assert rules(check_kernel(kernels.build(""))) == []


def test_what_is_not_checked_is_told(kernels, capsys):
    with watch_triton():
        kernels.build(kernels.INDIRECT)
        kernels.triton.compile(kernels.source, None)
    first, second = capsys.readouterr().err.splitlines()
    assert "not run" in first and "no PTX of k" in second
    with watch_triton(fail=True), pytest.raises(CheckError, match="no PTX"):
        kernels.triton.compile(kernels.source, None)


def test_a_refusal_by_ptxas_keeps_its_type_and_gains_a_cause(kernels):
    with watch_triton():
        with pytest.raises(kernels.triton.PTXASError) as known:
            kernels.build("popc.u32 %r1, %r1;", is_refused=True)
        with pytest.raises(kernels.triton.PTXASError) as unknown:
            kernels.build(is_refused=True)
    assert "popc does not take type .u32" in str(known.value.__cause__)
    assert unknown.value.__cause__ is None


def test_triton_is_left_for_the_program_to_import(project, monkeypatch):
    with watch_triton() as watch:
        assert "triton" not in sys.modules
        monkeypatch.setenv("TRITON_INTERPRET", "0")
        importlib.import_module("kernels").build()
    assert sys.modules["triton"].IMPORTED_WITH == "0" and len(watch.kernels) == 1


def test_wrong_use_is_named_at_once(kernels, monkeypatch):
    with pytest.raises(CheckError, match="did you mean data-race"):
        watch_triton(disable="data-rac")
    with pytest.raises(TypeError, match="compiled kernel"):
        check_kernel(kernels.source)
    monkeypatch.setitem(sys.modules, "triton", None)
    with pytest.raises(CheckError, match="not installed"):
        watch_triton()


TESTS = """
import unittest, pytest
from kernels import INDIRECT, build, source, triton

@pytest.fixture
def racy(): build("")

def test_racy(): build(); build("")
def test_clean(): build()
def test_fixture(racy): pass
def test_also_wrong(): build(""); assert 1 == 2
def test_skips_after(): build(""); pytest.skip()
def test_other_gpu(): triton.compile(source, None)
def test_in_part(): build(INDIRECT)
@pytest.mark.xfail(strict=True)
def test_known(): build("")
class TestOld(unittest.TestCase):
    def test_method(self): build("")
"""


@pytest.mark.parametrize("workers", [[], ["-n2"]])
def test_a_finding_fails_its_test(project, workers):
    if workers:
        pytest.importorskip("xdist")
    project.makepyfile(test_it=TESTS)
    result = project.runpytest_subprocess("--ptx-tidy", *workers)
    result.assert_outcomes(passed=3, failed=4, errors=1, xfailed=1)
    for line in (f"test_it.py::test_racy: {RACE}*", "*assert 1 == 2", "*- ptx-tidy -*", "*no PTX*"):
        result.stdout.fnmatch_lines([line])
    result.stdout.fnmatch_lines(
        ["Checked 9 kernels, 6 with findings, 1 only in part, 1 more not at all."]
    )


@pytest.mark.parametrize("workers", [[], ["-n2"]])
def test_a_finding_outside_any_test_fails_the_run(project, workers):
    if workers:
        pytest.importorskip("xdist")
    project.makeini("[pytest]\naddopts = --ptx-tidy")
    project.makeconftest("import kernels; kernels.build('')")
    project.makepyfile(test_it="import kernels; kernels.build()\ndef test_it(): pass")
    result = project.runpytest_subprocess(*workers)
    result.assert_outcomes(passed=1)
    result.stdout.fnmatch_lines(["outside any test: *", f"{RACE}*", "Checked 2 kernels, 1 with*"])
    assert result.ret == pytest.ExitCode.TESTS_FAILED


@pytest.mark.parametrize(
    ("selection", "line"),
    [
        ("clean", "Checked 1 kernel: no problems."),
        ("known", "Checked 1 kernel, 1 with findings."),
        ("other_gpu", "No kernel was checked."),
        ("nothing", "No kernel was checked: Triton compiled none*"),
    ],
)
def test_the_closing_line(project, selection, line):
    project.makepyfile(test_it=TESTS + "def test_nothing(): pass")
    result = project.runpytest_subprocess("--ptx-tidy", "-k", selection)
    result.stdout.fnmatch_lines([line])
    assert result.ret == pytest.ExitCode.OK


def test_a_check_that_cannot_be_done_fails_the_test(project):
    project.makepyfile(test_it=TESTS)
    Path(".ptx-tidy").write_text("enabel = performance\n")
    result = project.runpytest_subprocess("--ptx-tidy", "-k", "clean")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*.ptx-tidy:1*enabel*"])


def test_without_the_option_nothing_happens(project):
    project.makepyfile(test_it=TESTS)
    result = project.runpytest_subprocess("-k", "racy")
    result.assert_outcomes(passed=1)
    result.stdout.no_fnmatch_line("*kernel*")
