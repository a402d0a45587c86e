// What a form expects of its operands once its modifiers are known.
#ifndef PTXTIDY_MATCH_SIGNATURE_H
#define PTXTIDY_MATCH_SIGNATURE_H

#include "isa/isa.h"
#include "syntax/instruction.h"

// An IsaKind with its expressions evaluated.
typedef struct Expectation {
    const IsaKind *kind;
    IsaShape shape; // the kind's, or ISA_SHAPE_ANYTHING while a modifier that it needs is wrong
    // What it takes as a plain register or constant. A choice has those of all its items.
    ScalarSet registers;
    uint8_t constants;
    IsaWordId word; // the type or the space
    uint32_t count; // a vector's length, or an opaque Scalar
    uint32_t item_count;
    const struct Expectation *items;
    const struct Expectation *quirk; // what ptxas also takes, though no message offers it
} Expectation;

typedef struct {
    Expectation expected;
    const IsaOperand *operand;
    uint8_t flags; // OPERAND_PIPED, OPERAND_READ and OPERAND_WRITTEN
} Parameter;

// One `args` line, with a choice made for each optional operand.
typedef struct Signature {
    uint32_t count;
    const Parameter *parameters;
    bool is_call;
} Signature;

typedef VECTOR(Signature) Signatures;

// `unsettled` has a bit for each slot whose word is wrong or missing.
Signatures signatures_resolve(Arena *arena, const IsaForm *form, const IsaContext *context,
                              uint32_t unsettled);

// The registers that hold a lane mask of `bits` bits, if `type` is lanemask and they are wider than
// the tables' own. Otherwise none.
ScalarSet wide_mask_registers(IsaWordId type, int64_t bits);
// Whether it is a lane mask, or has one among its alternatives.
bool expects_lane_mask(const Expectation *expected);

// `expected` itself or the item of it that has the shape. NULL if there is none.
const Expectation *expectation_find(const Expectation *expected, IsaShape shape);

#endif
