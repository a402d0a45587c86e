"""The wheel's format, and what the build backend does short of a build."""

import base64
import csv
import email
import hashlib
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import ptx_tidy

ROOT = Path(__file__).parents[3]
BACKEND = ROOT / "src/python/backend"


def pack(folder, platform, program="program"):
    (folder / "program").write_bytes(b"\0program")
    (folder / "terms").write_text("the terms")
    command = [sys.executable, BACKEND / "pack_wheel.py", program, platform, "terms", "out"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_wheel_is_whole_and_has_the_version_of_the_program(tmp_path):
    version = subprocess.check_output([ptx_tidy.find_program(), "--version"], text=True).split()[1]
    name = f"ptx_tidy-{version}"
    path = pack(tmp_path, "musllinux_1_1_x86_64.manylinux_2_17_x86_64").stdout.strip()
    assert path == f"out/{name}-py3-none-manylinux_2_17_x86_64.musllinux_1_1_x86_64.whl"
    with zipfile.ZipFile(tmp_path / path) as wheel:
        files = {each: wheel.read(each) for each in wheel.namelist()}
    assert email.message_from_bytes(files[f"{name}.dist-info/WHEEL"]).get_all("Tag") == [
        "py3-none-manylinux_2_17_x86_64",
        "py3-none-musllinux_1_1_x86_64",
    ]
    assert email.message_from_bytes(files[f"{name}.dist-info/METADATA"])["Version"] == version
    assert files[f"{name}.dist-info/LICENSE"] == b"the terms"
    assert "ptx_tidy/py.typed" in files

    *rows, _ = csv.reader(files.pop(f"{name}.dist-info/RECORD").decode().splitlines())
    assert [row[0] for row in rows] == list(files)
    for each, digest, size in rows:
        written = base64.urlsafe_b64decode(digest.removeprefix("sha256=") + "=")
        assert (written, int(size)) == (hashlib.sha256(files[each]).digest(), len(files[each]))


def test_a_wheel_for_windows_has_an_exe_and_no_shell_script(tmp_path):
    with zipfile.ZipFile(tmp_path / pack(tmp_path, "win_amd64").stdout.strip()) as wheel:
        scripts = [Path(each).name for each in wheel.namelist() if "/scripts/" in each]
    assert scripts == ["ptx-tidy.exe"]


@pytest.mark.parametrize(
    ("platform", "program", "cause"),
    [("linux-x86_64", "program", "platform tags"), ("win_amd64", "gone", "No such file")],
)
def test_a_wrong_argument_leaves_no_wheel(platform, program, cause, tmp_path):
    done = pack(tmp_path, platform, program)
    assert done.returncode and cause in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "out").exists()


def test_the_backend_names_what_is_missing_and_installs_nothing(tmp_path):
    for program in ("sh", "dirname", "id"):
        (tmp_path / program).symlink_to(shutil.which(program))
    for program in ("apt-get", "sudo"):
        (tmp_path / program).write_text(f"#!/bin/sh\n: >'{tmp_path}/installed'\n")
        (tmp_path / program).chmod(0o755)
    done = subprocess.run(
        [sys.executable, "-c", "import ptx_tidy_backend as b; b.build_wheel('.')"],
        env={**os.environ, "PATH": str(tmp_path), "PYTHONPATH": str(BACKEND)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode and "libjansson-dev" in done.stdout and "Traceback" not in done.stderr
    assert not (tmp_path / "installed").exists()


def test_every_file_is_distributed():
    listed = (ROOT / "src/python/local.mk").read_text().split()
    paths = [each.relative_to(ROOT).as_posix() for each in (ROOT / "src/python").rglob("*.py")]
    assert [each for each in paths if each not in listed] == []
