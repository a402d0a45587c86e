"""Checks NVIDIA PTX, inline asm and Triton's kernels, with no CUDA toolkit and no GPU.

>>> import ptx_tidy
>>> [each.rule for each in ptx_tidy.check("popc.u32 %r1, %r2;").errors]
['invalid-modifier']
"""

from ._check import Options, check, check_file
from ._kernel import Kernel, KernelError, check_kernel
from ._program import CheckError, find_program
from ._report import Diagnostic, Edit, Fix, Frame, Note, Place, Report, Summary
from ._watch import Watch, watch_triton

__all__ = [
    "CheckError",
    "Diagnostic",
    "Edit",
    "Fix",
    "Frame",
    "Kernel",
    "KernelError",
    "Note",
    "Options",
    "Place",
    "Report",
    "Summary",
    "Watch",
    "check",
    "check_file",
    "check_kernel",
    "find_program",
    "watch_triton",
]
