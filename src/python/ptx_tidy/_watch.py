"""Checks each kernel of a running program as Triton compiles it, and prints what it finds."""

from __future__ import annotations

import importlib.util
import sys
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING

from ._check import Options, check
from ._kernel import Kernel, KernelError, explain_refusal, inspect
from ._program import CheckError
from ._triton_hooks import Compiled, add_observer, remove_observer

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Watch:
    """What watch_triton() gives. As a context manager, it stops at the end of the block."""

    def __init__(self, fail: bool, options: Options) -> None:
        self.kernels: list[Kernel] = []
        self._fail = fail
        self._options = options
        self._told: set[Hashable] = set()

    def stop(self) -> None:
        remove_observer(self)

    def __enter__(self) -> Watch:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def on_kernel(self, compiled: Compiled) -> None:
        try:
            kernel = inspect(compiled, self._options)
        except CheckError as problem:
            if self._fail:
                raise
            self._tell(f"ptx-tidy: a kernel is not checked: {problem}", [str(problem)])
            return
        self.kernels.append(kernel)
        for gap in kernel.gaps:
            self._tell(f"ptx-tidy: {gap}", [gap])
        if self._fail and not kernel.report.clean:
            raise KernelError(kernel)
        findings = kernel.report.errors + kernel.report.warnings
        self._tell(kernel.text, [(each.rule, each.place) for each in findings])

    def explain(self, refused: Compiled) -> Exception | None:
        return explain_refusal(refused, self._options)

    def _tell(self, text: str, subjects: Iterable[Hashable]) -> None:
        """Only what is new, since the autotuner compiles one fault dozens of times."""
        if not self._told.issuperset(subjects):
            self._told.update(subjects)
            print(text, file=sys.stderr)


def watch_triton(*, fail: bool = False, **options: Unpack[Options]) -> Watch:
    """Checks each kernel that Triton compiles or takes from its cache, from now on.

    Findings go to standard error. With `fail`, they raise KernelError before the kernel can run.
    """
    if not importlib.util.find_spec("triton"):
        raise CheckError("Triton is not installed, so there is nothing to watch")
    check("ret;", **options)  # a wrong option should fail here, and not at each kernel
    watch = Watch(fail, options)
    add_observer(watch)
    return watch
