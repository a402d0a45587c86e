#! flags: --target=sm_90
import textwrap
from functools import partial
from typing import Literal

from cutlass._mlir.dialects import llvm
from cutlass.cutlass_dsl import T

SCOPE = "device"
BY_KIND = {"count": "popc.b32 $0, $1;", "reverse": "brev.u32 $0, $1;"}  #! error invalid-modifier
WIDTHS = {"b32": "r", "b64": "l"}


def literals(x):
    llvm.inline_asm(T.i32(), [x], 'not.b32 ' r"$0, $1;" "\n\tpopcc.b32 $0, $0;", "=r,r")  #! error unknown-instruction
    llvm.inline_asm(T.i32(), [x], "not" + ".b32 " + "$0, $1", "=r,r")  #! error syntax: missing ';'
    llvm.inline_asm(T.i32(), [x], textwrap.dedent("""\
        {
            .reg .b32 first;
            not.b32 first, $1;
            mov.b32 $0, frist;  //! error undeclared-name
        }""").strip(), "=r,r")


def constant(pointer):
    llvm.inline_asm(None, [pointer], f"st.release.{SCOPE}.b32 [$0], 1;", "l", has_side_effects=True)  #! error unknown-modifier


def fixes_keep_the_quoting(wide):
    llvm.inline_asm(T.i32(), [wide], f"add.u32 $0, $1, {2 * 8};", "=r,l")  #! error operand-width
    llvm.inline_asm(T.i32(), [wide], "add.u32 $0, $1, {};".format(16), "=r,l")  #! error operand-width
    llvm.inline_asm(T.i32(), [], "mov.u32 $0, %%lane_id; // %d" % 1, "=r")  #! error undeclared-name


def one_of_several(x, kind):
    llvm.inline_asm(T.i32(), [x], BY_KIND[kind], "=r,r")


def branches(x, wide, exact):
    if wide:
        text, constraints = "clz.b64 $0, $1;", "=r,l"
    elif exact:
        text = "clz.b32 $0, $1;"  #! error operand-width
        constraints = "=r,l"
    else:
        raise ValueError(wide)
    llvm.inline_asm(T.i32(), [x], text, constraints)


def holes_on_one_condition(x, bits, kind):
    letter = "l" if bits == 64 else "r"
    llvm.inline_asm(None, [x], f"not.b{64 if bits == 64 else 32} $0, $1;", f"={letter},{letter}")  #! error asm-constraint: returns 0
    assert kind in ("b32", "b64")
    llvm.inline_asm(x.type, [x], f"not.{kind} $0, $1;", f"={WIDTHS[kind]},{WIDTHS[kind]}")


def holes_on_two_conditions(x, is_wide, size):
    kind = "b64" if is_wide else "b32"
    letter = "l" if size == 8 else "r"
    llvm.inline_asm(x.type, [x], f"not.{kind} $0, $1;", f"={letter},{letter}")


def annotated(x, mode: Literal["rn", "up"], shift: int):
    llvm.inline_asm(T.f32(), [x], f"sqrt.{mode}.f32 $0, $1;", "=f,f")  #! error invalid-modifier
    llvm.inline_asm(T.i32(), [x], f"shl.u32 $0, $1, {shift};", "=r,r")  #! error invalid-modifier


def joined(pointer, values):
    registers = ", ".join(f"${i + 1}" for i in range(3))
    llvm.inline_asm(None, [pointer, *values], f"st.v4.b32 [$0], {{{registers}}};", "l" + ",r" * 3, has_side_effects=True)  #! error vector-length
    lines = ["{ .reg .b32 r<2>;"]
    for i in range(3):
        lines.append(f"mov.b32 r{i}, $1;")  #! error undeclared-name: r2
    llvm.inline_asm(T.i32(), [pointer], "\n".join(lines + ["add.u32 $0, r0, r1; }"]), "=r,r")


def _wrapper(text, constraints, arguments):
    return llvm.inline_asm(T.i32(), arguments, text, constraints)


def _kind(op):
    if op.is_float:
        return "f32"
    return "b32"


def through_functions(x, op):
    _wrapper("abs.s32 $0, $1;", "=r,r", [x])
    _wrapper("abs.u32 $0, $1;", "=r,r", [x])  #! error invalid-modifier
    llvm.inline_asm(T.i32(), [x], f"not.{_kind(op)} $0, $1;", "=r,r")


def public(x, text=""):
    return llvm.inline_asm(T.i32(), [x], text, "=r,r")


negate = partial(public, text="neg.u32 $0, $1;")  #! error invalid-modifier


def unknown(x, text, operands):
    llvm.inline_asm(T.i32(), [x], f"{text} $0, $1; not.u32 $0, $0;", "=r,r")  #! error invalid-modifier
    llvm.inline_asm(T.i32(), [x], f"mad.lo.u32 $0, $1, {operands};", "=r,r")
    llvm.inline_asm(None, [], "tcgen05.fence::before_thread_sync;", "", has_side_effects=True)  #! error needs-target


def guarded(arch):
    if arch >= 100:
        llvm.inline_asm(None, [], "tcgen05.fence::before_thread_sync;", "", has_side_effects=True)


def hidden_names(x, scopes, cache):
    each = [llvm.inline_asm(None, [], f"fence.sc.{SCOPE};", "", has_side_effects=True) for SCOPE in scopes]
    later = lambda SCOPE: llvm.inline_asm(None, [], f"fence.sc.{SCOPE};", "", has_side_effects=True)
    cache[SCOPE] = x
    llvm.inline_asm(None, [], f"fence.sc.{SCOPE};", "", has_side_effects=True)  #! error unknown-modifier
