// What the compiler may move, merge or drop.
__device__ void memory(unsigned *cell, unsigned &out)
{
    asm("ld.global.nc.u32 %0, [%1];" : "=r"(out) : "l"(cell));
    asm("ld.const.u32 %0, [%1];" : "=r"(out) : "l"(cell));
    asm("st.u32 [%0], 1;" : : "l"(cell));
    asm("ld.u32 %0, [%1];" : "=r"(out) : "l"(cell) : "memory");
    asm volatile("ld.u32 %0, [%1];" : "=r"(out) : "l"(cell));
    asm("ld.u32 %0, [%1];" : "=r"(out) : "l"(cell)); //! warning asm-not-volatile: depends on memory
    asm("atom.inc.u32 %0, [%1], 9;" : "=r"(out) : "l"(cell) :); //! warning asm-not-volatile: writes memory
    asm("mov.u32 %0, %%laneid;" : "=r"(out));
    asm("mov.u32 %0, %%globaltimer_lo;" : "=r"(out)); //! warning asm-not-volatile: new result
}

__device__ void chain(unsigned &low, unsigned &middle, unsigned &high)
{
    asm("add.cc.u32 %0, %0, 1;" : "+r"(low));
    asm volatile("addc.cc.u32 %0, %0, 0;" : "+r"(middle)); //! warning asm-carry-chain
    asm volatile("addc.u32 %0, %0, 0;" : "+r"(high));
    asm("add.cc.u32 %0, %0, 1; addc.u32 %1, %1, 0;" : "+r"(low), "+r"(high));
}

__device__ void fixed_link(unsigned &high)
{
    asm volatile("addc.u32 %0, %0, 0;" : "+r"(high));
}

__device__ void loose_link(unsigned &high)
{
    asm("addc.u32 %0, %0, 0;" : "+r"(high)); //! warning asm-carry-chain
}

__device__ void forgets_cc(unsigned &low, unsigned &high)
{
    asm("add.u32 %0, %0, 1; addc.u32 %1, %1, 0;" : "+r"(low), "+r"(high)); //! warning missing-carry
}
