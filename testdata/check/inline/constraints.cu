//! flags: --target=sm_80
typedef unsigned long long u64;
struct Pair { int first; float second; };

__global__ void letters(unsigned *p, bool keep)
{
    asm("mov.u32 %0, 1;" : "r"(p[0])); //! error asm-constraint: must start with = or +
    asm("mov.u32 %0, %1;" : "=r"(p[0]) : "+r"(p[1])); //! error asm-constraint: among the inputs
    asm("neg.s32 %0, %1;" : "=r"(p[0]) : "0"(p[1])); //! error asm-constraint: matching
    asm("mov.u32 %0, %1;" : "=r"(p[0]) : "rn"(p[1])); //! error asm-constraint: exactly one letter
    asm("mov.u32 %0, %1;" : "=r"(p[0]) : "i"(4)); //! error asm-constraint: no constraint "i"
    asm("selp.u32 %0, 1, 0, %1;" : "=r"(p[0]) : "b"(keep)); //! error asm-constraint
    asm("mov.u32 %0, 1;" : "=r"(p[0]) : : "cc"); //! error asm-clobber
    asm("mov.u32 %0, 1;" : "=r"(p[0]) : : "memroy"); //! error asm-clobber
    asm("mov.u32 %0, %1;" : "=r"(p[0]) : "r"(p[1]),); //! error asm-syntax: expected a constraint
}

__global__ void types(unsigned *p, float x, Pair pair, float2 both, int shift)
{
    u64 wide = 0;
    auto sum = x + 1;
    asm("neg.f32 %0, %1;" : "=f"(x) : "r"(sum)); //! error asm-operand-type: sum is a float
    asm("mov.b32 %0, %1;" : "=r"(p[0]) : "r"(pair.second)); //! error asm-operand-type
    asm("mov.b64 %0, %1;" : "=l"(wide) : "l"(both)); //! error asm-operand-type: float2
    asm("add.u64 %0, %0, %1;" : "+l"(wide) : "l"(1)); //! error asm-operand-type: 32-bit integer
    asm("ld.global.u32 %0, [%1];" : "=r"(p[0]) : "r"(p + 1)); //! error asm-operand-type: a pointer
    asm("mov.u32 %0, %1;" : "=r"(p[0]) : "r"(shift > 0)); //! error asm-operand-type: a bool
    asm("shl.b32 %0, %0, %1;" : "+r"(p[0]) : "n"(shift)); //! error asm-operand-type: run time
    // Another letter would suit the variable, but not the instruction.
    asm volatile("cp.async.wait_group %0;" : : "n"(shift)); //! error asm-operand-type: run time
    asm("popc.b32 %0, %1;" : "=r"(x) : "r"(p[0])); //! error asm-operand-type: x is a float
    asm("mov.u32 %0, 1;" : "=r"(shift + 1)); //! error asm-operand-type: to assign to
}

__global__ void instructions(unsigned *p, unsigned long long *q, unsigned slot)
{
    constexpr int BYTES = 2 * sizeof(int);
    asm volatile("cp.async.wait_group %0;" : : "r"(2)); //! error operand-kind
    asm("add.f16x2 %0, %0, %1;" : "+r"(p[0]) : "n"(0x3c003c00)); //! error operand-kind
    asm("add.s32 %0, %0, %1;" : "+r"(p[0]) : "f"(1.0f)); //! error operand-type
    asm volatile("cp.async.cg.shared.global [%0], [%1], %2;" //! error operand-value
                 : : "r"(slot), "l"(q), "n"(BYTES) : "memory");
}
