import cupy
import cutlass.cute as cute
import triton.language as tl
from jax.experimental.pallas import triton as plgpu
from llvmlite import ir


def triton(a, b):
    """A docstring is no program: __device__ void f() { asm("nonsense.b32 %0;"); }"""
    tl.inline_asm_elementwise("add.f16x2 $0, $1, $2;", "=r,r,r", [a, b], tl.float16, True, 2)
    tl.inline_asm_elementwise("add.f16 $0, $2, $2;", "=h,=h,h,h", [a], tl.float16, True, 2)  #! error asm-constraint: returns 1
    tl.inline_asm_elementwise("neg.f32 $0, $1;", "=f,f", [a, b], tl.float32, True, 1)  #! error asm-constraint: is given 2
    tl.inline_asm_elementwise("mov.u32 $0, %smid;", "=r,r", [a], tl.int32, False, 1)
    tl.inline_asm_elementwise("mov.u32 $0, %%smid;", "=r", [], tl.int32, False, 1)  #! error asm-percent
    tl.inline_asm_elementwise("neg.f32 %0, $1;", "=f,f", [a], tl.float32, True, 1)  #! error asm-percent
    tl.inline_asm_elementwise("atom.add.u32 $0, [$1], 1;", "=r,l", [a], dtype=tl.int32, is_pure=True, pack=1)  #! warning asm-not-volatile
    tl.inline_asm_elementwise("v_rcp_f32 $0, $1", "=v,v", [a], tl.float32, True, 1)
    plgpu.elementwise_inline_asm("tanh.f32 $0, $1;", args=[a], constraints="=f,f", pack=1, result_shape_dtypes=[a])  #! error missing-modifier


def cute_dsl(a, b):
    cute.arch.inline_ptx("mov.b64 {$w0}, {{$r0}, {$r1}};", write_only_types=[Int64], read_only_args=[a, b])
    cute.arch.inline_ptx("add.s32 {$w0}, {$rw0}, 1;", write_only_types=[Int64], read_write_args=[a])  #! error operand-width: {$w0}
    cute.arch.inline_ptx("add.s32 {$w0}, {$r0}, {$r1};", write_only_types=[Int32], read_only_args=[a])  #! error asm-operand-number


def numba(word):
    ir.InlineAsm(ir.FunctionType(word, []), "activemask.b32 $0;", "=r", side_effect=True)
    ir.InlineAsm(ir.FunctionType(word, []), "brev.b32 $0, $1;", "=r,r")  #! error asm-constraint
    ir.InlineAsm(ir.FunctionType(word, []), "call ($0), _optix_get_payload_0, ();", "=r", True)
    ir.InlineAsm(ir.FunctionType(word, [word]), "add $1, $0", "=r,0")


KERNEL = cupy.RawKernel(r"""
extern "C" __global__ void lane(unsigned *out) {
    asm("mov.u32 %0, %%lane_id;" : "=r"(out[0]));  //! error undeclared-name
}""", "lane")

TEMPLATE = """
__global__ void count({type} *out) {{
    asm("popc.{suffix} %0, %0;" : "+r"(out[0]));
    asm("{{ popc.u32 %0, %0; }}" : "+r"(out[1]));  //! error invalid-modifier
}}"""

MODULE = """
.version 8.0
.target sm_80
.address_size 64
.visible .entry empty() { rett; }  //! error unknown-instruction
"""


def instantiate(name):
    return TEMPLATE.format(type="unsigned", suffix=name)
