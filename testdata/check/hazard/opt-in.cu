//! flags: --enable=pedantic,portability
__device__ void clobbers(unsigned &out, unsigned x, unsigned y, float f)
{
    asm("not.b32 %0, %1; add.u32 %0, %0, %2;" : "=r"(out) : "r"(x), "r"(y)); //! warning asm-early-clobber
    asm("not.b32 %0, %0; add.u32 %0, %0, %1;" : "+r"(out) : "r"(y)); //! warning asm-early-clobber
    asm("not.b32 %0, %1; add.u32 %0, %0, %2;" : "=r"(out) : "r"(x), "r"(4));
    asm("not.b32 %0, %1; xor.b32 %0, %0, %2;" : "=r"(out) : "r"(x), "f"(f));
    asm volatile("bar.sync 0;"); //! warning asm-memory-clobber
    asm volatile("bar.sync %0;" : : "r"(x)); //! warning asm-memory-clobber
    asm("{ .reg .u32 t; mov.u32 %0, 1; }" : "=r"(out)); //! warning unused-register
}

__device__ void spellings(unsigned &out, long distance, long long far, long *cell)
{
    asm("mov.u32 %0, %laneid;" : "=r"(out)); //! warning asm-compiler-specific: %laneid
    asm("cvt.u32.u64 %0, %1;" : "=r"(out) : "l"(distance)); //! warning asm-long-operand
    asm("cvt.u32.u64 %0, %1;" : "=r"(out) : "l"((unsigned long)cell)); //! warning asm-long-operand
    asm("cvt.u32.u64 %0, %1;" : "=r"(out) : "l"(far));
    asm("cvt.u32.u64 %0, %1;" : "=r"(out) : "l"(cell));
}
