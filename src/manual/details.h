// The parts of a page that are about one spelling. page.c lays them out.
#ifndef PTXTIDY_MANUAL_DETAILS_H
#define PTXTIDY_MANUAL_DETAILS_H

#include "manual/spelling.h"
#include "target/target.h"

// modifiers.c: what each modifier that was asked about means.
Terms modifiers_explain(const Spelling *spelling);
// The meanings of one modifier, each with the instructions that it holds for.
Terms modifier_meanings(Arena *arena, Slice word);

// example.c
typedef struct {
    PtxVersion version;
    const Target *target;
    // Of a kernel's body. None if the operands need more than declarations of registers.
    Strings lines;
} Example;

// The statement is one that the tables accept.
Example example_create(const Spelling *spelling, const Catalog *catalog);

// constants.c: the fields of a constant as that operand. None if it is just a number there.
Terms constant_fields(const Spelling *spelling, const char *operand, uint64_t value);
// The value and the parts of a 0f or 0d constant, or the bits of a decimal one.
Terms constant_float_fields(Arena *arena, const char *literal);

#endif
