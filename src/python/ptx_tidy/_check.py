"""Checks a text or files, by turning keyword arguments into the command's options.

The program judges each value, so that a wrong one gets the same message as on the command line.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, TypedDict, Union

from ._program import run_program
from ._report import Report, read_report

if TYPE_CHECKING:
    from typing_extensions import Unpack

StrPath = Union[str, "os.PathLike[str]"]


class Options(TypedDict, total=False):
    """The command's options of the same names. None is the same as leaving one out."""

    target: str | Sequence[str] | None
    cuda: str | None
    relocatable: bool
    link: bool
    block: int | Sequence[int] | None
    cluster: int | Sequence[int] | None
    shared: int | None
    param: Mapping[int, int] | Mapping[str, int] | Mapping[int | str, int] | None
    enable: str | Sequence[str] | None
    disable: str | Sequence[str] | None
    no_warnings: bool
    include: StrPath | Sequence[StrPath] | None
    define: str | Sequence[str] | Mapping[str, str | int] | None
    undefine: str | Sequence[str] | None
    compile_commands: StrPath | None
    config: StrPath | None
    baseline: StrPath | None
    binaries: bool
    at_source: bool | None
    verbose: bool


SWITCHES = {"relocatable", "link", "no_warnings", "binaries", "verbose"}
LETTERS = {"include": "-I", "define": "-D", "undefine": "-U", "compile_commands": "-p"}


def list_items(value: object) -> list[str]:
    if isinstance(value, (str, bytes, os.PathLike)):
        return [os.fsdecode(value)]
    if isinstance(value, Mapping):
        return [f"{key}={item}" for key, item in value.items()]
    if isinstance(value, Iterable):
        return [item for each in value for item in list_items(each)]
    return [] if value is None else [str(value)]


def list_arguments(options: Mapping[str, object]) -> list[str]:
    arguments = []
    for name, value in options.items():
        option, items = "--" + name.replace("_", "-"), list_items(value)
        if name not in Options.__annotations__:
            raise TypeError(
                f"unknown option {name!r}; there are {', '.join(Options.__annotations__)}"
            )
        if name in SWITCHES:
            arguments += [option] if value else []
        elif name in LETTERS:
            arguments += [word for item in items for word in (LETTERS[name], item)]
        elif name == "at_source" and items:
            arguments.append(option if value else "--no-at-source")
        elif items:
            arguments.append(f"{option}={','.join(items)}")
    return arguments


def run_check(arguments: Sequence[str], text: bytes = b"") -> Report:
    return read_report(*run_program(["--format=json", "--max-errors=0", *arguments], text))


def check(text: str | bytes, name: StrPath | None = None, **options: Unpack[Options]) -> Report:
    """Checks a PTX module, bare instructions, or a source with inline PTX.

    The text is treated as the file `name`, which gives it its language and configuration and need
    not exist. PTX and CUDA C++ are recognised without one. Raises CheckError if it cannot check.
    """
    if not isinstance(text, (str, bytes, bytearray, memoryview)):
        raise TypeError(f"check() takes a text, not a {type(text).__name__}; see check_file()")
    content = text.encode(errors="surrogateescape") if isinstance(text, str) else bytes(text)
    # NVRTC counts a final NUL in the size of its PTX. In UTF-16 it is half of a character.
    if content.count(0) == 1:
        content = content.removesuffix(b"\0")
    naming = [] if name is None else [f"--stdin-filename={os.fsdecode(name)}"]
    return run_check([*list_arguments(options), *naming, "-"], content)


def check_file(path: StrPath, *more: StrPath, **options: Unpack[Options]) -> Report:
    """Checks files, folders and binaries. Raises CheckError if one of them cannot be checked."""
    paths = ["./-" if each == "-" else each for each in list_items([path, *more])]
    return run_check([*list_arguments(options), "--", *paths])
