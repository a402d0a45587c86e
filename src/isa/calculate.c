#include "isa/calculate.h"

static uint64_t high_product(IsaCalculation how, uint64_t a, uint64_t b)
{
    if (how.input_bits < 64)
        return a * b >> how.input_bits;
    uint64_t a_low = (uint32_t)a, b_low = (uint32_t)b;
    uint64_t first = (a >> 32) * b_low + (a_low * b_low >> 32);
    uint64_t second = a_low * (b >> 32) + (uint32_t)first;
    uint64_t high = (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
    if (how.kind == KIND_SIGNED)
        high -= ((int64_t)a < 0 ? b : 0) + ((int64_t)b < 0 ? a : 0);
    return high;
}

static uint64_t quotient(IsaCalculation how, uint64_t a, uint64_t b)
{
    if (how.kind != KIND_SIGNED)
        return a / b;
    return (int64_t)b == -1 ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static unsigned length_of(uint64_t number)
{
    return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

static uint64_t reverse(uint64_t number, unsigned bits)
{
    uint64_t reversed = 0;
    for (unsigned i = 0; i < bits; i++)
        reversed = reversed << 1 | (number >> i & 1);
    return reversed;
}

static uint64_t extract(IsaCalculation how, uint64_t a, uint8_t position, uint8_t length)
{
    bool is_signed = how.kind == KIND_SIGNED;
    uint64_t shifted = bits_shift_right(a, position, is_signed);
    return length ? bits_extend(shifted, MIN(length, 64), is_signed) : 0;
}

static uint64_t insert(uint64_t field, uint64_t base, uint8_t position, uint8_t length)
{
    if (!length || position >= 64)
        return base;
    uint64_t mask = bits_mask(MIN(length, 64)) << position;
    return (base & ~mask) | (field << position & mask);
}

static uint64_t permute(uint64_t bytes, uint64_t selector)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++, selector >>= 4) {
        uint8_t byte = (uint8_t)(bytes >> 8 * (selector & 7));
        result |= (uint64_t)(selector & 8 ? (byte >> 7) * UINT8_MAX : byte) << 8 * i;
    }
    return result;
}

static uint64_t look_up(uint64_t a, uint64_t b, uint64_t c, uint64_t table)
{
    uint64_t result = 0;
    for (unsigned row = 0; row < 8; row++)
        if (table >> row & 1)
            result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

static unsigned funnel_amount(uint64_t amount, bool wraps)
{
    return wraps ? amount & 31 : MIN((uint32_t)amount, 32);
}

// IEEE numbers are ordered like their sign and magnitude.
static unsigned float_order(unsigned bits, uint64_t a, uint64_t b)
{
    uint64_t magnitude = bits_mask(bits - 1);
    uint64_t infinity = magnitude & ~bits_mask(bits == 64 ? 52 : 23);
    if ((a & magnitude) > infinity || (b & magnitude) > infinity)
        return ISA_IF_NAN;
    int64_t x = a > magnitude ? -(int64_t)(a & magnitude) : (int64_t)a;
    int64_t y = b > magnitude ? -(int64_t)(b & magnitude) : (int64_t)b;
    return x < y ? ISA_IF_LESS : x == y ? ISA_IF_EQUAL : ISA_IF_GREATER;
}

uint64_t isa_calculate_rare(IsaCalculation how, uint64_t a, uint64_t b, uint64_t c, uint64_t d)
{
    bool is_negative = how.kind == KIND_SIGNED && (int64_t)a < 0;
    switch (how.operation) {
    case ISA_MULTIPLIES_HIGH:
        return high_product(how, a, b) + c;
    case ISA_DIVIDES:
        return b ? quotient(how, a, b) : 0;
    case ISA_TAKES_REMAINDER:
        return b ? a - quotient(how, a, b) * b : 0;
    case ISA_INVERTS:
        return ~a;
    case ISA_NEGATES:
        return -a;
    case ISA_TAKES_MAGNITUDE:
        return is_negative ? -a : a;
    case ISA_COUNTS_ONES:
        return (uint64_t)__builtin_popcountll(a);
    case ISA_COUNTS_LEADING_ZEROS:
        return how.input_bits - length_of(a);
    case ISA_FINDS_HIGHEST_BIT: {
        unsigned length = length_of(is_negative ? ~a : a);
        return !length ? UINT64_MAX : b ? how.input_bits - length : length - 1;
    }
    case ISA_REVERSES:
        return reverse(a, how.input_bits);
    case ISA_EXTRACTS:
        return extract(how, a, (uint8_t)b, (uint8_t)c);
    case ISA_INSERTS:
        return insert(a, b, (uint8_t)c, (uint8_t)d);
    case ISA_PERMUTES:
        return permute(a | b << 32, c);
    case ISA_LOOKS_UP:
        return look_up(a, b, c, d);
    case ISA_FUNNELS_LEFT:
        return (a | b << 32) << funnel_amount(c, d) >> 32;
    case ISA_FUNNELS_RIGHT:
        return (a | b << 32) >> funnel_amount(c, d);
    case ISA_COMPARES_FLOATS:
        return isa_verdict(float_order(how.input_bits, a, b), c, d);
    case ISA_REPLACES:
        return b;
    case ISA_REPLACES_IF_EQUAL:
        return a == b ? c : a;
    default:
        return a;
    }
}
