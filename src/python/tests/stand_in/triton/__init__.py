"""Stands in for Triton, with just the parts that ptx_tidy wraps. .ci/packages has the real one."""

import os
import sys
from collections import namedtuple
from types import SimpleNamespace

IMPORTED_WITH = os.environ.get("TRITON_INTERPRET")


class PTXASError(Exception):
    pass


class Backend:
    def add_stages(self, stages, is_refused):
        def assemble(ptx, metadata):
            if is_refused:
                raise PTXASError("ptxas failed")

        stages["cubin"] = assemble


class CompiledKernel:
    def __init__(self, src, metadata_group, hash):
        self.src = src
        self.metadata = namedtuple("Metadata", src.metadata)(**src.metadata)
        self.asm = {"ptx": src.ptx} if src.ptx else {}


def compile(function, ptx, is_refused=False, **metadata):
    defaults = {"name": "k", "num_warps": 4, "num_ctas": 1, "shared": 512, "target": "a GPU"}
    metadata = {**defaults, **metadata}
    stages = {}
    Backend().add_stages(stages, is_refused)
    stages["cubin"](ptx, metadata)
    source = SimpleNamespace(fn=SimpleNamespace(fn=function), ptx=ptx, metadata=metadata)
    return CompiledKernel(source, {"k.json": "/cache/k.json", "k.ptx": "/cache/k.ptx"}, "hash")


compiler = SimpleNamespace(CompiledKernel=CompiledKernel)
sys.modules["triton.backends"] = SimpleNamespace(
    backends={"nvidia": SimpleNamespace(compiler=Backend)}
)
