"""Kernels for the stand-in. Each thread writes a word, and reads that of another warp."""

import triton

PTX = """
.version 8.7
.target sm_90a
.address_size 64

.extern .shared .align 16 .b8 global_smem[];
.visible .entry k(.param .u64 out)
{
    .reg .b32 %r<5>;
    .reg .b64 %out;
    .loc 1 33 4
    mov.u32 %r1, %tid.x;
    mov.u32 %r2, global_smem;
    mad.lo.u32 %r3, %r1, 4, %r2;
    st.shared.b32 [%r3], %r1;
    BETWEEN
    xor.b32 %r1, %r1, 32;
    mad.lo.u32 %r3, %r1, 4, %r2;
    ld.shared.b32 %r4, [%r3];
    ld.param.u64 %out, [out];
    st.global.b32 [%out], %r4;
}
.file 1 "/where/it/was/first/compiled.py"
"""


def source():
    """The .loc leads to the next line."""
    return "exchange"


def build(between="bar.sync 0;", **metadata):
    return triton.compile(source, PTX.replace("BETWEEN", between), **metadata)


# The machine cannot follow a call through a pointer.
INDIRECT = "bar.sync 0; ld.param.u64 %out, [out]; any: .callprototype _ (); call %out, any;"
