"""Checks one kernel that Triton has compiled, with the launch that Triton will give it."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from ._check import Options, list_arguments, list_items, run_check
from ._program import CheckError, run_program
from ._report import Report
from ._triton_hooks import Compiled, describe

if TYPE_CHECKING:
    from typing_extensions import Unpack

WARP_WIDTH = 32


@dataclass(frozen=True)
class Kernel:
    name: str
    report: Report
    text: str  # its errors and warnings as the command shows them

    @property
    def gaps(self) -> tuple[str, ...]:
        """Why a part of it was not checked."""
        notes = [each for each in self.report.diagnostics if each.severity == "note"]
        reasons = [*(each.message for each in notes), *self.report.remarks]
        return tuple(f"{self.name}: {each.removeprefix('ptx-tidy: ')}" for each in reasons)


class KernelError(Exception):
    """A kernel has errors or warnings."""

    def __init__(self, kernel: Kernel) -> None:
        super().__init__(kernel)
        self.kernel = kernel

    def __str__(self) -> str:
        return f"ptx-tidy finds faults in {self.kernel.name}\n{self.kernel.text}"


def find_configuration(source: str | None) -> Path | str:
    """The program would look above the PTX, which lies in the cache and not in the project."""
    folder = Path(source).absolute().parent if source else Path.cwd()
    paths = (each / ".ptx-tidy" for each in (folder, *folder.parents))
    return next(filter(Path.is_file, paths), "")


def with_present_source(ptx: str, source: str | None) -> bytes:
    """The cache goes by a kernel's text, so the PTX may name a file that has since moved."""
    text = ptx.encode()
    if not source or not Path(source).is_file():
        return text
    quoted = b"".join(b"\\%03o" % byte for byte in os.fsencode(source))
    return re.sub(rb'(\.file\s+1\s+")[^\n]*\.py(?=")', lambda old: old[1] + quoted, text, count=1)


def check_ptx(compiled: Compiled, ptx: str, options: Options) -> Kernel:
    name = compiled.metadata["name"]
    arguments = [
        *list_arguments(options),
        f"--stdin-filename={compiled.path or name + '.ptx'}",
        "-",
    ]
    text = with_present_source(ptx, compiled.source)
    report = run_check(["--verbose", *arguments], text)
    return Kernel(name, report, "" if report.clean else run_program(arguments, text)[0].strip())


def can_launch(launch: Options) -> bool:
    """The program knows the limits."""
    try:
        run_check([*list_arguments({**launch, "config": ""}), "-"], b"ret;")
    except CheckError:
        return False
    return True


def inspect(compiled: Compiled, options: Options) -> Kernel:
    """What is known of the kernel overrides the configuration, which may be meant for nvcc's."""
    metadata, ptx = compiled.metadata, compiled.ptx
    if ptx is None:
        raise CheckError(f"Triton kept no PTX of {metadata['name']}, for {metadata['target']}")
    target = re.search(r"^\.target\s+(\w+)", ptx, re.MULTILINE)
    known: Options = {
        "config": find_configuration(compiled.source),
        "target": target[1] if target else None,
        "cuda": "any",
        "at_source": True,
    }
    launch: Options = {
        "block": metadata["num_warps"] * WARP_WIDTH,
        "cluster": metadata.get("cluster_dims") or metadata["num_ctas"],
        "shared": metadata["shared"],
    }
    given = cast(Options, {key: value for key, value in options.items() if value is not None})
    try:
        return check_ptx(compiled, ptx, {**known, **launch, **given})
    except CheckError:
        if can_launch(launch):
            raise
    # The autotuner also compiles kernels that no GPU can launch, and drops them later.
    disabled = [*list_items(given.pop("disable", None)), "concurrency", "performance"]
    kernel = check_ptx(compiled, ptx, {**known, **given, "disable": disabled})
    gap = f"this kernel was not run: no GPU can launch it ({' '.join(list_arguments(launch))})"
    return replace(kernel, report=replace(kernel.report, remarks=(*kernel.report.remarks, gap)))


def explain_refusal(refused: Compiled, options: Options) -> Exception | None:
    try:
        kernel = inspect(refused, options)
    except CheckError as problem:
        return problem
    return KernelError(kernel) if kernel.report.errors else None


def check_kernel(kernel: Any, **options: Unpack[Options]) -> Kernel:
    """Checks what triton.compile() or a launch returns. Raises CheckError if it cannot."""
    if not hasattr(kernel, "asm"):
        raise TypeError(f"check_kernel() takes a compiled kernel, not a {type(kernel).__name__}")
    return inspect(describe(kernel), options)
