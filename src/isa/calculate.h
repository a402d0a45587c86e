// The arithmetic behind the operations that the tables name. It is inline, so that a caller with
// a fixed operation gets a loop without a switch.
#ifndef PTXTIDY_ISA_CALCULATE_H
#define PTXTIDY_ISA_CALCULATE_H

#include "isa/tables.h"

enum { ISA_MAX_INPUTS = 4 };

// A comparison's third input has a bit for each order that makes it true. Above them stands a truth
// table that combines the outcome with the fourth input, or zero.
enum { ISA_IF_LESS = 1, ISA_IF_EQUAL = 2, ISA_IF_GREATER = 4, ISA_IF_NAN = 8, ISA_ANY_ORDER = 15 };

typedef struct {
    uint8_t operation; // IsaOperation
    uint8_t kind;      // TypeKind of the first input
    uint8_t input_bits, result_bits;
} IsaCalculation;

// `bits` is from 1 to 64.
static inline uint64_t bits_mask(unsigned bits)
{
    return UINT64_MAX >> (64 - bits);
}

static inline uint64_t bits_extend(uint64_t number, unsigned bits, bool is_signed)
{
    uint64_t sign = (uint64_t)is_signed << (bits - 1);
    return ((number & bits_mask(bits)) ^ sign) - sign;
}

static inline uint64_t bits_shift_right(uint64_t number, uint32_t amount, bool is_signed)
{
    uint64_t sign = is_signed && (int64_t)number < 0 ? UINT64_MAX : 0;
    return amount >= 64 ? sign : ((number ^ sign) >> amount) ^ sign;
}

static inline uint64_t isa_verdict(unsigned order, uint64_t true_for, uint64_t other)
{
    unsigned table = (unsigned)true_for >> 4;
    unsigned holds = (true_for & order) != 0;
    return -(uint64_t)(table ? table >> (2 * holds + (other & 1)) & 1 : holds);
}

// The operations that kernels seldom spend time in. `a` and `b` are extended already.
uint64_t isa_calculate_rare(IsaCalculation how, uint64_t a, uint64_t b, uint64_t c, uint64_t d);

static inline uint64_t isa_calculate_wide(IsaCalculation how, uint64_t a, uint64_t raw_b,
                                          uint64_t c, uint64_t d)
{
    bool is_signed = how.kind == KIND_SIGNED;
    uint64_t b = bits_extend(raw_b, how.input_bits, is_signed);
    a = bits_extend(a, how.input_bits, is_signed);
    bool is_less = is_signed ? (int64_t)a < (int64_t)b : a < b;
    switch (how.operation) {
    case ISA_COPIES:
    case ISA_CONVERTS:
        return a;
    case ISA_ADDS:
        return a + b;
    case ISA_SUBTRACTS:
        return a - b;
    case ISA_MULTIPLIES:
        return a * b + c;
    case ISA_SHIFTS_LEFT:
        return (uint32_t)raw_b >= 64 ? 0 : a << (uint32_t)raw_b;
    case ISA_SHIFTS_RIGHT:
        return bits_shift_right(a, (uint32_t)raw_b, is_signed);
    case ISA_ANDS:
        return a & b;
    case ISA_ORS:
        return a | b;
    case ISA_XORS:
        return a ^ b;
    case ISA_COMPARES:
        return isa_verdict(is_less ? ISA_IF_LESS : a == b ? ISA_IF_EQUAL : ISA_IF_GREATER, c, d);
    case ISA_SELECTS:
        return c & 1 ? a : b;
    case ISA_TAKES_MINIMUM:
        return is_less ? a : b;
    case ISA_TAKES_MAXIMUM:
        return is_less ? b : a;
    default:
        return isa_calculate_rare(how, a, b, c, d);
    }
}

// Inputs that the operation lacks are 0. The result has zeros above `result_bits`. A division by
// zero gives 0.
static inline uint64_t isa_calculate(IsaCalculation how, uint64_t a, uint64_t b, uint64_t c,
                                     uint64_t d)
{
    return isa_calculate_wide(how, a, b, c, d) & bits_mask(how.result_bits);
}

#endif
