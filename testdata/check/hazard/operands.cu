// A template must use its operands as their constraints say.
__device__ void reads(unsigned &total, unsigned x, unsigned y)
{
    asm("add.u32 %0, %0, %1;" : "=r"(total) : "r"(x)); //! warning asm-output-read
    asm("add.u32 %0, %0, %1;" : "=&r"(total) : "r"(x)); //! warning asm-output-read
    asm("mov.u32 %0, %1; add.u32 %0, %0, %0;" : "=r"(total) : "r"(x));
    asm("not.b32 %1, %1; mov.u32 %0, %1;" : "=r"(total) : "r"(x)); //! warning asm-input-written

    unsigned packed;
    asm("bfi.b32 %0, %1, %0, 0, 16; bfi.b32 %0, %2, %0, 16, 16;" : "=r"(packed) : "r"(x), "r"(y));
}

__device__ void guarded(unsigned &out, unsigned x)
{
    unsigned fresh, parts[2], later;
    asm("{ .reg .pred p; setp.eq.u32 p, %1, 0; @p mov.u32 %0, 1; }" : "=r"(fresh) : "r"(x));
    asm("{ .reg .pred p; setp.eq.u32 p, %1, 0; @p mov.u32 %0, 1; }" : "=r"(parts[0]) : "r"(x));
    asm("{ .reg .pred p; setp.eq.u32 p, %1, 0; @p mov.u32 %0, 1; }" : "=r"(parts[1]) : "r"(x));
    later = 7;
    asm("{ .reg .pred p; setp.eq.u32 p, %1, 0;"
        "@p mov.u32 %0, 1; }" //! warning asm-output-unwritten: when a guard holds
        : "=r"(later) : "r"(x));
    asm("{ .reg .pred p; setp.eq.u32 p, %1, 0; @p mov.u32 %0, 1; @!p mov.u32 %0, 2; }"
        : "=r"(out) : "r"(x));
    asm("{ .reg .pred p, q; setp.eq.u32 p, %1, 0; setp.ne.u32 q, %1, 0;"
        "@p mov.u32 %0, 1; @q mov.u32 %0, 2; }" : "=r"(out) : "r"(x));
    asm("{ .reg .pred p; setp.eq.u32 p, %1, 0; @p bra done;"
        "mov.u32 %0, 1;" //! warning asm-output-unwritten: on some paths
        "done: }" : "=r"(out) : "r"(x));
}

__device__ void own_registers(unsigned &out, unsigned x)
{
    asm("{ .reg .u32 t; add.u32 %0, t, %1; }" : "=r"(out) : "r"(x)); //! warning unwritten-register
    asm volatile("{ .reg .u32 kept;");
    asm volatile("mov.u32 kept, %0;" : : "r"(x));
    asm volatile("add.u32 %0, kept, 1; }" : "=r"(out));
    asm("div.u32 %0, %1, %2;" : "=r"(out) : "r"(x), "n"(0)); //! warning division-by-zero
}

__device__ void spins(unsigned x)
{
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; again: @p bra again; }" : : "r"(x));
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p trap; } again%=:" : : "r"(x));
    asm volatile("forever: bra forever;"); //! warning asm-unscoped-name: forever is defined
}

__global__ void unrolls(unsigned x)
{
    for (unsigned i = 0; i < x; i++)
        asm volatile(".reg .u32 t; mov.u32 t, %0;" : : "r"(i)); //! warning asm-unscoped-name
}
