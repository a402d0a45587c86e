// What the machine knows of a number: it is a known part plus a term.
//
// A term is an expression over the kernel's inputs, such as its parameters, or else it stands for
// data, of which nothing is known but a fingerprint: equal computations give equal fingerprints.
// Each input has an assumed value, so that every expression can be evaluated. A run decides all its
// branches by these values, and so can never give two threads answers that contradict each other.
#ifndef PTXTIDY_MACHINE_TERM_H
#define PTXTIDY_MACHINE_TERM_H

#include "base/map.h"
#include "base/source.h"
#include "isa/calculate.h"

// 0 for a known number, an expression's index, or TERM_DATA with a fingerprint.
typedef uint32_t TermId;

// Alone, it is data without a fingerprint, which equals nothing.
#define TERM_DATA 0x80000000U
// Data that came through a shuffle, so that lanes may well agree though their fingerprints differ.
#define TERM_EXCHANGED 0x40000000U
// Data that was never defined. In place of a fingerprint it has the finding that its use confirms.
#define TERM_UNDEFINED 0x20000000U
#define TERM_FINGERPRINT 0x1FFFFFFFU

typedef struct {
    uint64_t number;
    TermId term;
} Sum;

static inline bool term_is_data(TermId term)
{
    return term & TERM_DATA;
}

static inline bool term_is_expression(TermId term)
{
    return term && !term_is_data(term);
}

static inline bool term_is_undefined(TermId term)
{
    return term_is_data(term) && term & TERM_UNDEFINED;
}

static inline TermId term_of_fingerprint(uint64_t hash)
{
    return TERM_DATA | ((uint32_t)(hash >> 20) & TERM_FINGERPRINT) | 1;
}

static inline bool sums_are_equal(Sum a, Sum b)
{
    return !((a.term ^ b.term) & ~TERM_EXCHANGED) && a.number == b.number && a.term != TERM_DATA;
}

typedef enum {
    INPUT_PARAMETER = 1,
    INPUT_GRID = 2,   // the block's position, or the grid's size
    INPUT_MEMORY = 4, // a value that all threads load alike
} InputKind;

typedef struct {
    InputKind kind;
    uint8_t bits;
    const char *name;           // NULL for a kernel's parameter, and for one from memory
    uint32_t parameter, offset; // its number, and the offset into it
    Span span;                  // where it is first read
    uint64_t value;
    bool is_decisive; // some branch or address has depended on it
    bool is_frozen;   // its value may not change any more
} Input;

typedef struct {
    IsaCalculation how; // ISA_NO_OPERATION for an input
    uint8_t input_kinds, depth;
    bool is_pinned;      // its inputs are frozen, and it counts as known, for addresses too
    bool is_constrained; // a run has gone by this condition
    uint32_t input;
    Sum operands[ISA_MAX_INPUTS];
    uint64_t support;   // a bit for each of its inputs, modulo 64
    uint64_t signature; // its value at a random point, alike for all spellings of one function
    uint64_t value;
    uint32_t epoch, visit; // in which `value` was worked out; of the last walk that came here
} Term;

// Memory counts as work, so that one budget bounds both.
enum { BYTES_OF_WORK = 32 };

typedef struct {
    Arena *arena;
    VECTOR(Term) terms;
    VECTOR(Input) inputs;
    Map by_key;
    uint32_t epoch, visit;
    uint64_t work;
} Terms;

void terms_start(Terms *terms, Arena *arena);
// The input with that key, which is `input` if it is new.
TermId terms_input(Terms *terms, uint64_t key, Input input);

// Whether the result's known part follows from the known parts alone, and its term from the terms.
bool terms_are_linear(IsaCalculation how, const Sum inputs[ISA_MAX_INPUTS]);
// What to do to the known parts of such an operation.
IsaCalculation terms_linear_part(IsaCalculation how, const Sum inputs[ISA_MAX_INPUTS]);
Sum terms_calculate(Terms *terms, IsaCalculation how, const Sum inputs[ISA_MAX_INPUTS]);
// Folds one more input into the result of an instruction that the machine cannot compute.
TermId term_mix(TermId mixed, Sum input);

// By the assumed values. `sum` must not be data.
uint64_t terms_evaluate(Terms *terms, Sum sum);
void terms_assume(Terms *terms, Input *input, uint64_t value);
// Tells two places in memory apart.
uint64_t terms_signature(const Terms *terms, Sum sum);

#endif
