"""check() and check_file(), with the real program behind them."""

import dataclasses
import doctest
import sys
from pathlib import Path

import pytest

import ptx_tidy
from ptx_tidy import CheckError, Place, _program, check, check_file

ROOT = Path(__file__).parents[3]
GOOD, BAD, RACE = (ROOT / f"examples/{name}.ptx" for name in ("increment", "distance", "reverse"))
CUDA = '__global__ void k(int *p) { asm("OPCODE %0, %0;" : "+r"(*p)); }'
TRITON = 'tl.inline_asm_elementwise("OPCODE $0, $1;", "=r,r", [x], tl.int32, True, 1)'


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rules(report):
    return [each.rule for each in report.diagnostics]


def test_the_example_in_the_docstring():
    assert doctest.testmod(ptx_tidy) == (0, 2)


def test_the_example_in_the_manual(capsys):
    section = (ROOT / "docs/python.md").read_text("utf-8").split("## Strings and files")[1]
    exec(section.split("```")[1].removeprefix("python"), {})
    assert capsys.readouterr().out.startswith("1 invalid-modifier popc does not take")
    assert [name for name in ptx_tidy.Options.__annotations__ if f"`{name}`" not in section] == []


def test_a_diagnostic_has_its_place_notes_and_fixes():
    report = check_file(BAD)
    (error,) = report.errors
    assert not report.clean and not report.warnings
    assert (error.rule, error.count, error.factor) == ("operand-width", 1, None)
    assert error.place == Place(BAD.as_posix(), 15, 13, 15, 16)
    assert (error.notes[0].kind, error.notes[0].place.line) == ("note", 9)
    assert (error.notes[-1].kind, error.notes[-1].place) == ("help", None)
    assert str(report).startswith(f"{BAD.as_posix()}:15:13: error: sad.s16 needs")
    assert report == check_file(BAD) and hash(report)
    with pytest.raises(dataclasses.FrozenInstanceError):
        error.rule = ""


def test_the_edits_of_a_fix_mend_the_text():
    text = "/* é */ popc.u32 %r1, %r2;"
    (edit,) = check(text).errors[0].fixes[0].edits
    mended = text[: edit.place.column - 1] + edit.text + text[edit.place.end_column - 1 :]
    assert mended == "/* é */ popc.b32 %r1, %r2;"


@pytest.mark.parametrize(("text", "name"), [(CUDA, None), (CUDA, "k.cu"), (TRITON, Path("k.py"))])
def test_a_text_in_each_language(text, name):
    good = check(text.replace("OPCODE", "popc.b32"), name)
    assert good.clean and good.summary.asm_statements == 1
    assert rules(check(text.replace("OPCODE", "popc.u32"), name)) == ["invalid-modifier"]


def test_bytes_as_programs_hold_them():
    assert check(GOOD.read_bytes() + b"\0").clean
    assert check(GOOD.read_text().replace("\n", "\r\n")).clean
    assert check(b"// \xff\n" + GOOD.read_bytes()).clean
    source = CUDA.replace("OPCODE", "popc.u32").encode("utf-16")
    assert rules(check(source, "k.cu")) == ["invalid-modifier"]


def test_nothing_is_folded_or_left_out():
    assert len(check("popc.u32 %r1, %r2;\n" * 50).errors) == 50


def test_targets_and_toolkits():
    text = "redux.sync.add.s32 %r1, %r2, -1;"
    assert check(text, target="sm_80", cuda=None).clean
    assert check(text, target=["sm_75", "sm_80"]).errors[0].targets == ("sm_75",)
    assert not check("elect.sync _|%p, -1;", target="sm_90", cuda="11.8").clean


def test_the_launch_and_the_choice_of_rules():
    report = check_file(RACE)
    assert rules(report) == ["data-race"] and not report.errors and not report.clean
    assert (report.summary.kernels, report.summary.kernels_skipped) == (1, 0)
    assert check_file(RACE, disable=["data-race", "deadlock"]).clean
    assert check_file(RACE, no_warnings=True).clean
    free = RACE.read_text().replace(".reqntid", ".maxntid")
    assert "from --block" in str(check(free, block=(128, 1), cluster=1, shared=0, param={0: 64}))
    assert "nonesuch" in str(check(free, param={"nonesuch": 1}))


def test_headers_and_macros():
    Path("a, b").mkdir()
    Path("a, b/k.cuh").write_text(f"#if WIDE == 2\n{CUDA.replace('OPCODE', 'popc.u32')}\n#endif\n")
    Path("k.cu").write_text('#include "k.cuh"\n')
    assert check_file("k.cu", target="sm_80").summary.missing_includes == 1
    assert check_file("k.cu", target="sm_80", include=Path("a, b"), define="WIDE=1").clean
    assert not check_file("k.cu", target="sm_80", include=["a, b"], define={"WIDE": 2}).clean


def test_the_configuration_holds_unless_it_is_turned_off():
    Path(".ptx-tidy").write_text("disable = operand-width\nexclude = old.ptx\n")
    assert check(BAD.read_text()).clean
    assert not check(BAD.read_text(), config="").clean
    Path("old.ptx").write_text("junk")
    report = check_file("old.ptx")
    assert report.summary.files == 0 and "excludes it" in report.remarks[0]


def test_paths_that_look_like_something_else():
    names = ["-", "--fix", "rules", "é 1.ptx"]
    for name in names:
        Path(name).write_bytes(BAD.read_bytes())
    assert len(check_file(*names).errors) == len(names)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: check_file(GOOD, "gone.ptx"), "cannot read gone.ptx: No such file"),
        (lambda: check("ret;", target="sm80"), "did you mean sm_80"),
        (lambda: check("ret;", block=4096), "1 to 1024 threads"),
        (lambda: check("package main", "a.go"), "it is Go"),
    ],
)
def test_a_check_that_cannot_be_done_raises(call, cause):
    with pytest.raises(CheckError, match=cause):
        call()


def test_wrong_arguments_are_named():
    with pytest.raises(TypeError, match="unknown option 'fix'"):
        check_file(BAD, fix=True)
    with pytest.raises(TypeError, match="check_file"):
        check(BAD)


@pytest.mark.skipif(sys.platform == "win32", reason="the broken programs are shell scripts")
@pytest.mark.parametrize(
    ("script", "cause"),
    [("#!/bin/sh\nkill -9 $$", "status -9"), ("#!/bin/sh\nexit 1", "status 1"), ("", "cannot run")],
)
def test_a_program_that_fails_is_no_clean_check(script, cause, tmp_path, monkeypatch):
    (tmp_path / "broken").write_text(script)
    (tmp_path / "broken").chmod(0o755)
    monkeypatch.setattr(_program, "find_program", lambda: tmp_path / "broken")
    with pytest.raises(CheckError, match=cause):
        check("ret;")


@pytest.mark.parametrize(
    ("platform", "site", "program"),
    [
        ("win32", "env/Lib/site-packages", "env/Scripts/ptx-tidy.exe"),
        ("win32", "Python/Python39/site-packages", "Python/Python39/Scripts/ptx-tidy.exe"),
        ("win32", "target", "target/bin/ptx-tidy.exe"),
        ("darwin", "3.9/lib/python/site-packages", "3.9/bin/ptx-tidy"),
    ],
)
def test_the_layouts_of_other_systems(platform, site, program, tmp_path, monkeypatch):
    (tmp_path / program).parent.mkdir(parents=True)
    (tmp_path / program).touch()
    monkeypatch.setattr(_program, "__file__", str(tmp_path / site / "ptx_tidy/_program.py"))
    monkeypatch.setattr(sys, "platform", platform)
    assert ptx_tidy.find_program() == tmp_path / program
