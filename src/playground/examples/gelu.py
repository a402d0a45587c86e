# Triton would report this only when the kernel is first launched.
import triton
import triton.language as tl


@triton.jit
def gelu(source: tl.tensor, result: tl.tensor, BLOCK: tl.constexpr) -> None:
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    x = tl.load(source + at)
    inner = 0.7978846 * (x + 0.044715 * x * x * x)
    tanh = tl.inline_asm_elementwise(
        "tanh.f32 $0, $1;",
        "=f,f",
        [inner],
        dtype=tl.float32,
        is_pure=True,
        pack=1,
    )
    tl.store(result + at, 0.5 * x * (1 + tanh))
