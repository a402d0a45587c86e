"""The usual kinds of kernel, for the real Triton to compile."""

import triton
import triton.language as tl


@triton.jit
def softmax(x, out, width, BLOCK: tl.constexpr):
    columns = tl.arange(0, BLOCK)
    offsets = tl.program_id(0) * width + columns
    row = tl.load(x + offsets, mask=columns < width, other=-float("inf")).to(tl.float32)
    weights = tl.exp(row - tl.max(row, 0))
    tl.store(out + offsets, weights / tl.sum(weights, 0), mask=columns < width)


@triton.jit
def layer_norm(x, out, width, BLOCK: tl.constexpr):
    first = tl.program_id(0) * width
    total = tl.zeros([BLOCK], tl.float32)
    squares = tl.zeros([BLOCK], tl.float32)
    for start in range(0, width, BLOCK):
        columns = start + tl.arange(0, BLOCK)
        part = tl.load(x + first + columns, mask=columns < width, other=0).to(tl.float32)
        total += part
        squares += part * part
    mean = tl.sum(total, 0) / width
    scale = tl.rsqrt(tl.sum(squares, 0) / width - mean * mean + 1e-5)
    for start in range(0, width, BLOCK):
        columns = start + tl.arange(0, BLOCK)
        part = tl.load(x + first + columns, mask=columns < width).to(tl.float32)
        tl.store(out + first + columns, (part - mean) * scale, mask=columns < width)


@triton.jit
def matmul(x, y, out, width, BLOCK: tl.constexpr):
    rows = (tl.program_id(0) * BLOCK + tl.arange(0, BLOCK))[:, None] * width
    columns = (tl.program_id(1) * BLOCK + tl.arange(0, BLOCK))[None, :]
    total = tl.zeros([BLOCK, BLOCK], tl.float32)
    for start in range(0, width, 32):
        inner = start + tl.arange(0, 32)
        a = tl.load(x + rows + inner[None, :])
        b = tl.load(y + inner[:, None] * width + columns)
        total = tl.dot(a, b, total)
    tl.store(out + rows + columns, total)


@triton.jit
def attention(x, y, z, out, width, BLOCK: tl.constexpr):
    tile = tl.arange(0, BLOCK)[:, None] * 64 + tl.arange(0, 64)[None, :]
    own = tl.program_id(0) * BLOCK * 64 + tile
    queries = tl.load(x + own)
    peak = tl.full([BLOCK], -float("inf"), tl.float32)
    norm = tl.zeros([BLOCK], tl.float32)
    total = tl.zeros([BLOCK, 64], tl.float32)
    for start in range(0, width, BLOCK):
        scores = tl.dot(queries, tl.trans(tl.load(y + start * 64 + tile)))
        new_peak = tl.maximum(peak, tl.max(scores, 1))
        weights = tl.exp(scores - new_peak[:, None])
        decay = tl.exp(peak - new_peak)
        norm = norm * decay + tl.sum(weights, 1)
        values = tl.load(z + start * 64 + tile)
        total = tl.dot(weights.to(tl.float16), values, total * decay[:, None])
        peak = new_peak
    tl.store(out + own, total / norm[:, None])


@triton.jit
def wrong_asm(out, width, BLOCK: tl.constexpr):
    offsets = tl.arange(0, BLOCK)
    count = tl.inline_asm_elementwise("popc.u32 $0, $1;", "=r,r", [offsets], tl.int32, True, 1)
    tl.store(out + offsets, count)


@triton.jit
def lonely_barrier(out, width, BLOCK: tl.constexpr):
    offsets = tl.arange(0, BLOCK)
    asm: tl.constexpr = "{ .reg .pred p; setp.lt.u32 p, $1, 32; @p bar.sync 1, 64; mov.u32 $0, 0; }"
    tl.store(out + offsets, tl.inline_asm_elementwise(asm, "=r,r", [offsets], tl.int32, False, 1))
