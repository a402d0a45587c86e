"""Finds the program that was installed with this package, and runs it."""

from __future__ import annotations

import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path


class CheckError(Exception):
    """A check could not be done. The message has the cause."""


def find_program() -> Path:
    """The ptx-tidy that came with this package. The one on PATH may be another release."""
    name = "ptx-tidy.exe" if sys.platform == "win32" else "ptx-tidy"
    # Scripts lie beside the package after --target, and up to three folders higher otherwise.
    above = list(Path(__file__).absolute().parents)[1:5]
    folders = [each / scripts for each in above for scripts in ("bin", "Scripts")]
    for folder in [*folders, Path(sysconfig.get_path("scripts"))]:
        if (folder / name).is_file():
            return folder / name
    raise CheckError(f"{name} is missing from the package in {above[0]}; install ptx-tidy again")


def run_program(arguments: Sequence[str], text: bytes = b"") -> tuple[str, str]:
    """Gives what it wrote to standard output and to standard error."""
    program = find_program()
    try:
        done = subprocess.run([str(program), *arguments], input=text, capture_output=True)
    except OSError as problem:
        raise CheckError(f"cannot run {program}: {problem.strerror}") from problem
    output, remarks = (each.decode(errors="replace") for each in (done.stdout, done.stderr))
    # 1 stands for findings. A failed assertion or loader may give it too, but then no report.
    if done.returncode == 2 and remarks:
        raise CheckError(remarks.strip())
    if done.returncode not in (0, 1) or (done.returncode and not output):
        raise CheckError(f"{program} ended with status {done.returncode}\n{remarks}".strip())
    return output, remarks
