// Functions that no kernel of this file reaches.
__device__ unsigned from_includer(unsigned x)
{
    asm volatile("setp.ne.u32 %%odd, %0, 0;" : : "r"(x));
    asm volatile("@%%odd add.u32 %0, %0, 1;" : "+r"(x));
    asm volatile("@%%od add.u32 %0, %0, 1;" : "+r"(x)); //! error undeclared-name
    return x;
}

__device__ unsigned read_input(const unsigned *cell)
{
    unsigned x, y;
    asm("ld.global.cs.u32 %0, [%1];" : "=r"(x) : "l"(cell));
    asm("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(y) : "l"(cell)); //! warning asm-not-volatile
    return x + y;
}

// The toolkit's headers define this constraint, and are not here.
__device__ void release(unsigned *cell)
{
    asm volatile("red.or.b32 [%0], 1;" ::_CG_ASM_PTR_CONSTRAINT(cell) : "memory");
    asm volatile("red.or.f32 [%0], 1.0;" ::_CG_ASM_PTR_CONSTRAINT(cell) : "memory"); //! error modifier-conflict
}

__device__ void wait_for(const unsigned *cell)
{
    unsigned x = 0;
    while (!x)
        asm("ld.global.u32 %0, [%1];" : "=r"(x) : "l"(cell)); //! warning asm-not-volatile
}

__device__ void step(unsigned &x, unsigned stride)
{
    asm("add.u32 %0, %0, "
#ifdef STRIDED
        "%1;"
#else
        "1;"
#endif
        : "+r"(x)
        : "r"(stride));
}

__device__ void copy(unsigned *to, const unsigned *from, int count)
{
    for (int i = 0; i < count; i++) {
        unsigned x;
        asm("ld.global.u32 %0, [%1];" : "=r"(x) : "l"(from + i));
        asm("st.global.u32 [%0], %1;" : : "l"(to + i), "r"(x) : "memory");
    }
}
