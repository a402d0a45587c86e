// The search for fixes. The faults of the nearest forms propose other spellings of the opcode, at
// most two steps away; each spelling may then get new operands or a new module header.
#ifndef PTXTIDY_FIX_SEARCH_H
#define PTXTIDY_FIX_SEARCH_H

#include "check/check.h"
#include "match/miss.h"

// How far an edit takes a statement from what was written. The cheapest fix comes first.
enum {
    COST_ALIAS = 1,
    COST_REORDER = 1,
    COST_VERSION = 1,
    COST_SPELLING = 2,
    COST_PUNCTUATION = 3,
    COST_TARGET = 6,
    COST_REPLACE = 10,
    COST_ADD = 10,
    COST_REMOVE = 11,
    COST_SECOND_STEP = 4,
    COST_CONVERSION = 14,
    COST_SLACK = 6, // a type that leaves a part of its register unused
    COST_LOSS = 8,  // of a value's upper bits
};

// A spelling of the opcode.
typedef struct {
    const char *text;
    unsigned cost;
    bool keeps_meaning;
    bool is_retyping; // only types differ from what was written
    bool has_decided; // a decisive word has come or gone
} Variant;

typedef VECTOR(Variant) Variants;

typedef struct {
    Span span;
    const char *text;
} Change;

// A candidate fix.
typedef struct {
    Variant opcode;
    unsigned cost; // with the opcode's
    // What it does beside changing the opcode, for the title; NULL if nothing.
    const char *action;
    VECTOR(Change) changes;              // to the operands, in order
    Strings declarations, before, after; // statements to put round it
    PtxVersion version;                  // 0 to keep it
    const Target *target;                // NULL to keep it
} Repair;

typedef struct {
    Arena *arena;
    Checker *checker;
    const Dialect *dialect;
    const Source *source;
    const Instruction *instruction;
    bool in_kernel;
    // If the opcode as written is valid, how many operands are wrong for it; else 0.
    unsigned wrong_operands;
    Names tried; // the spellings so far
    VECTOR(Repair) repairs;
} Search;

// respell.c

// The spellings one step from the diagnosed one, each costing that step.
Variants respell(const Diagnosis *diagnosis);

// meaning.c

// Whether some opcode starts with the word, or else has it after a dot.
bool word_is_known(Slice word, bool is_first);
// Whether the statement can do without the modifier, and still do what its author asked for.
bool may_remove(const Opcode *opcode, const Modifier *old);
// Whether `new` can be what the author meant by `old`.
bool may_replace(const Diagnosis *diagnosis, const Modifier *old, IsaWordId new);
// Whether the instruction still does its job in another type, with its operands converted.
bool may_convert(const Instruction *instruction, const IsaWord *from, const IsaWord *to);

// respell_op.c

// Those of them that have another op.
void respell_op(const Diagnosis *diagnosis, Variants *variants);

// These add the repairs that complete a spelling, whose faults `diagnosis` has.

void repair_header(Search *search, Variant opcode, const Diagnosis *diagnosis);
void repair_operands(Search *search, Variant opcode, const Diagnosis *diagnosis);
void repair_by_conversion(Search *search, Variant opcode, const Diagnosis *diagnosis);
// For a guard that is no predicate.
void repair_guard(Search *search, Variant opcode);

// operands.c

// How many digits an integer has if it is one hexadecimal literal, and else 0. Where a float is
// needed, such an integer more likely spells its bits than its value.
size_t hexadecimal_digits(const Search *search, const Operand *constant);
// A constant's value as a floating-point literal. NULL if only a compiler knows it.
const char *float_literal(const Search *search, const Operand *constant);

// candidate.c

void repair_change(Search *search, Repair *repair, Span span, const char *text);
// Whether a constant stands where ptxas merely lets it pass. Some of those crash it later.
bool has_stray_constant(const Search *search, const Instruction *instruction,
                        const Signature *signature);
// Keeps the repair if the statements that it gives are valid.
void repair_propose(Search *search, const Repair *repair);
void repair_offer(const Search *search, const Repair *repair, Diagnostic *diagnostic);
const char *operand_text(const Search *search, const Operand *operand);

#endif
