"""Tells observers of each kernel that Triton compiles. All knowledge of its inner parts is here.

Triton's own listener has room for one function and is missing before 3.4. So this wraps the
constructor of CompiledKernel, through which every kernel passes, from the compiler or the cache.
"""

from __future__ import annotations

import functools
import importlib
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, Protocol

from ._program import CheckError


@dataclass(frozen=True)
class Compiled:
    metadata: Mapping[str, Any]
    ptx: str | None
    path: str | None = None  # of the PTX in the cache
    source: str | None = None  # the Python file


class Observer(Protocol):
    def on_kernel(self, compiled: Compiled) -> None: ...

    def explain(self, refused: Compiled) -> Exception | None:
        """Why ptxas refused the kernel, which becomes the cause of Triton's exception."""


observers: list[Observer] = []


def describe(kernel: Any, files: Mapping[str, str] | None = None) -> Compiled:
    files = files or getattr(kernel, "metadata_group", {})
    path = next((str(path) for name, path in files.items() if name.endswith(".ptx")), None)
    # A kernel that is compiled from a file of IR has no function.
    source = kernel.src.fn.fn.__code__.co_filename if hasattr(kernel.src, "fn") else None
    return Compiled(kernel.metadata._asdict(), kernel.asm.get("ptx"), path, source)


def wrap_kernel(kernel_class: Any) -> None:
    original = kernel_class.__init__

    @functools.wraps(original)
    def construct(self: Any, src: Any, metadata_group: Any, *args: Any, **kwargs: Any) -> None:
        original(self, src, metadata_group, *args, **kwargs)
        for observer in tuple(observers):
            observer.on_kernel(describe(self, metadata_group))

    kernel_class.__init__ = construct


def assemble(original: Any, ptx: str, metadata: Mapping[str, Any]) -> Any:
    try:
        return original(ptx, metadata)
    except Exception as refusal:
        # The exception keeps its type, since the autotuner catches it to try the next config.
        cause = observers[-1].explain(Compiled(metadata, ptx)) if observers else None
        if cause:
            raise refusal from cause
        raise


def wrap_backend(backend_class: Any) -> None:
    original = backend_class.add_stages

    @functools.wraps(original)
    def add_stages(self: Any, stages: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        original(self, stages, *args, **kwargs)
        if "cubin" in stages:
            stages["cubin"] = functools.partial(assemble, stages["cubin"])

    backend_class.add_stages = add_stages


@functools.cache
def wrap_triton(triton: ModuleType) -> None:
    try:
        backends = importlib.import_module("triton.backends").backends
        wrap_kernel(triton.compiler.CompiledKernel)
    except (ImportError, AttributeError) as problem:
        raise CheckError(
            f"ptx-tidy needs Triton 3 or later, and cannot watch {triton}"
        ) from problem
    if "nvidia" in backends:
        wrap_backend(backends["nvidia"].compiler)


class ImportWatcher:
    """Waits for the program's own `import triton`, which reads variables that it may yet set."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "triton":
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec = next(filter(None, (each.find_spec(name, path, target) for each in later)), None)
        if not spec or not spec.loader:
            return spec
        original = spec.loader.exec_module

        def exec_module(module: ModuleType) -> None:
            original(module)
            if module.__name__ == name:
                wrap_triton(module)

        spec.loader.exec_module = exec_module  # type: ignore[method-assign]
        return spec


def add_observer(observer: Observer) -> None:
    if sys.modules.get("triton"):
        wrap_triton(sys.modules["triton"])
    elif not any(isinstance(each, ImportWatcher) for each in sys.meta_path):
        sys.meta_path.insert(0, ImportWatcher())
    observers.append(observer)


def remove_observer(observer: Observer) -> None:
    if observer in observers:
        observers.remove(observer)
