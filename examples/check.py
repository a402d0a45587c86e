#!/usr/bin/env python3
"""Checks PTX with libptxtidy through ctypes: check.py TARGET FILE.

The package ptx_tidy does more, by running the command. Where the check must stay in one process,
copy this into your program, and call check() before loading a module.
"""

from __future__ import annotations

import ctypes
import itertools
import sys
from contextlib import ExitStack
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint, c_void_p
from pathlib import Path
from typing import Any, NamedTuple

OK, NO_MEMORY, BAD_OPTION, TOO_LARGE = range(4)
SEVERITIES = ("note", "warning", "error")


class Place(ctypes.Structure):
    _fields_ = [
        ("file", c_char_p),
        ("start", c_size_t),
        ("end", c_size_t),
        ("line", c_uint),
        ("column", c_uint),
        ("end_line", c_uint),
        ("end_column", c_uint),
    ]


class Diagnostic(NamedTuple):
    severity: str
    rule: str
    line: int
    column: int
    message: str


class Verdict(NamedTuple):
    errors: int
    text: str  # as the command prints it
    diagnostics: list[Diagnostic]


# Each function's result, then its parameters.
SIGNATURES: dict[str, list[Any]] = {
    "create": [c_void_p],
    "destroy": [None, c_void_p],
    "set": [c_int, c_void_p, c_char_p, c_char_p],
    "problem": [c_char_p, c_void_p],
    "check": [c_int, c_void_p, c_char_p, c_char_p, c_size_t, POINTER(c_void_p)],
    "result_destroy": [None, c_void_p],
    "result_errors": [c_size_t, c_void_p],
    "result_text": [c_char_p, c_void_p],
    "result_diagnostic": [c_void_p, c_void_p, c_size_t],
    "diagnostic_severity": [c_int, c_void_p],
    "diagnostic_rule": [c_char_p, c_void_p],
    "diagnostic_message": [c_char_p, c_void_p],
    "diagnostic_place": [POINTER(Place), c_void_p],
}

lib = ctypes.CDLL("libptxtidy.so.0")
for suffix, (result_type, *parameter_types) in SIGNATURES.items():
    function = getattr(lib, f"ptxtidy_{suffix}")
    function.restype, function.argtypes = result_type, parameter_types


def raise_for(status: int, tidy: int) -> None:
    if status == BAD_OPTION:
        raise ValueError(lib.ptxtidy_problem(tidy).decode())
    if status != OK:
        raise MemoryError("the text is too large" if status == TOO_LARGE else "out of memory")


def read_diagnostic(diagnostic: int) -> Diagnostic:
    place = lib.ptxtidy_diagnostic_place(diagnostic).contents
    return Diagnostic(
        SEVERITIES[lib.ptxtidy_diagnostic_severity(diagnostic)],
        lib.ptxtidy_diagnostic_rule(diagnostic).decode(),
        place.line,
        place.column,
        lib.ptxtidy_diagnostic_message(diagnostic).decode(errors="replace"),
    )


def check(ptx: bytes, name: str = "kernel.ptx", **options: str) -> Verdict:
    """The options are those of ptxtidy_set(), as in check(ptx, target="sm_90a")."""
    with ExitStack() as cleanup:
        tidy = lib.ptxtidy_create()
        if not tidy:
            raise MemoryError
        cleanup.callback(lib.ptxtidy_destroy, tidy)
        for option, value in options.items():
            raise_for(
                lib.ptxtidy_set(tidy, option.replace("_", "-").encode(), value.encode()), tidy
            )

        result = c_void_p()
        raise_for(lib.ptxtidy_check(tidy, name.encode(), ptx, len(ptx), ctypes.byref(result)), tidy)
        cleanup.callback(lib.ptxtidy_result_destroy, result)
        found = (lib.ptxtidy_result_diagnostic(result, index) for index in itertools.count())
        verdict = Verdict(
            lib.ptxtidy_result_errors(result),
            lib.ptxtidy_result_text(result).decode(),
            [read_diagnostic(each) for each in itertools.takewhile(bool, found)],
        )
    return verdict


def main(arguments: list[str]) -> int:
    try:
        target, path = arguments
        verdict = check(Path(path).read_bytes(), path, target=target)
    except (OSError, ValueError) as problem:
        print(f"{problem}\nusage: check.py TARGET FILE", file=sys.stderr)
        return 2
    print(verdict.text, end="")
    for diagnostic in verdict.diagnostics:
        print(f"line {diagnostic.line}: {diagnostic.severity} {diagnostic.rule}")
    return 1 if verdict.errors else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
