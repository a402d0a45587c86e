//! flags: --target=sm_80
__global__ void signs(unsigned *p)
{
    asm volatile("{ .reg .u32 t; mov.u32 t, %%smid; }" ::: "memory"); //! error asm-percent
    asm("{ .reg .pred %%p1; setp.eq.u32 %%p1, %0, 0; @%p1 mov.u32 %0, 1; }" //! error asm-percent: modifier
        : "+r"(p[0]));
    asm("mov.u32 %[out], 1;" : [out] "=r"(p[0])); //! error asm-percent: only by its number
    asm("xor.b32 %0, %0, %2;" : "+r"(p[0]) : "r"(p[1])); //! error asm-operand-number
    asm("clz.b32 %0, %1; // was %2\n" : "=r"(p[0]) : "r"(p[1])); //! error asm-operand-number
    asm("add.u32 %0, %1, %1;" : "=r"(p[0]) : "r"(p[1]), "r"(p[2])); //! warning asm-unused-operand
}

__global__ void places(unsigned *p, float *f)
{
    asm("\tneg.s32\x20%0,\040%0;\n\tnot.b32 %0, \
%0;\n" /* "decoy;" */ "\tbrev.b332 %0, %0;" : "+r"(p[0])); //! error unknown-modifier
    asm("po" "pc.b3" "22 %0, %0;" : "+r"(p[0])); //! error unknown-modifier
    asm(R"ptx({
        .reg .f32 t;
        ex2.aprox.f32 t, %1; //! error unknown-modifier
        add.f32 %0, t, t;
    })ptx" : "=f"(f[0]) : "f"(f[1]));
    asm volatile("ld.global.L2:256B.u32 %0, [%1];" : "=r"(p[0]) : "l"(p)); //! error syntax: '::'
    asm("brev.b32 %0, %0" : "+r"(p[0])); //! error syntax: missing ';'
}

__global__ void comments(unsigned *p)
{
    asm("shr.u32 %0, %0, 1; // halve" //! warning asm-comment
        "add.u32 %0, %0, 1;" : "+r"(p[0]));
    asm("{ shr.u32 %0, %0, 1; // halve" //! error asm-comment: a brace
        "add.u32 %0, %0, 1; }" : "+r"(p[0]));
}

// A fix would change the macro's other uses too, so there is none.
#define UNARY(op, y, x) asm(#op ".approx.f32 %0, %1;" : "=f"(y) : "f"(x))

__global__ void macros(float *p)
{
    UNARY(sin, p[0], p[2]);
    UNARY(coss, p[1], p[2]); //! error unknown-instruction
}
