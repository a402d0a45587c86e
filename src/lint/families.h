// The families of rules, a file for each, and what they share.
#ifndef PTXTIDY_LINT_FAMILIES_H
#define PTXTIDY_LINT_FAMILIES_H

#include "check/check.h"
#include "flow/value.h"
#include "match/signature.h"

// The check of one function.
typedef struct {
    const RuleSet *rules;
    const Dialect *dialect;
    Diagnostics *diagnostics;
    Arena *arena; // lasts for the function
    Flow *flow;
    Checker *checker;
    Span repeated; // in asm statements: where a step may run after a later one
} Lint;

static inline bool lint_may_repeat(const Lint *lint, const Step *step)
{
    uint32_t start = step->instruction->span.start;
    return start >= lint->repeated.start && start < lint->repeated.end;
}

static inline bool lint_wants(const Lint *lint, RuleId rule)
{
    return lint->rules->enabled[rule];
}

// The instruction's name, without its modifiers.
static inline const char *step_name(const Step *step)
{
    return isa_text(step->instruction->match->op->name);
}

// lint.c
// Its flow is still to be set.
Lint lint_create(const RuleSet *rules, Checker *checker);
// For a flow that has all that a kernel does. In inline asm, only the C++ shows whether it has.
void lint_whole_kernel(const Lint *lint);

// notes.c
// False for dead code, in which compilers leave all sorts of nonsense.
bool lint_can_run(const Lint *lint, const Step *step);
const char *lint_quote(const Lint *lint, const Operand *operand);
// Adds nothing if the value comes from the step itself.
void lint_note_origin(Diagnostic *diagnostic, const Step *step, const Value *value,
                      const char *message);
void lint_note_path(Diagnostic *diagnostic, const Path *path);
// Offers it only if the step's operands suit it.
void lint_offer_opcode(const Lint *lint, Diagnostic *diagnostic, const Step *step,
                       const char *opcode);
// The first instruction in the tables with those effects: its name, or its shortest spelling.
const char *lint_op_that_does(IsaEffects wanted);
const char *lint_opcode_that_does(Arena *arena, IsaEffects wanted, IsaEffects unwanted);

// addresses.c
// In bytes; 0 if it is not known.
typedef struct {
    uint64_t size, alignment;
} Extent;

// Whether the address, used as one in `wanted`, names another place than it was made for.
bool address_is_in_wrong_space(const Lint *lint, const Step *step, const Value *address,
                               Space wanted);
// "a .shared address"
const char *address_describe(const Lint *lint, Space space);
Extent address_extent(const Lint *lint, const Step *step, const Parameter *parameter);
void addresses_check_operand(const Lint *lint, const Step *step, const Operand *operand,
                             const Parameter *parameter);
void addresses_check_conversion(const Lint *lint, const Step *step);

// idle.c
bool use_is_idle(const Lint *lint, const Use *use);
// The operand from which a funnel shift takes the bits that it shifts in. NULL for other steps.
const Operand *funnel_fill(const Step *step);

// unwritten.c
void unwritten_check(const Lint *lint);
// How the value matters. NULL if it is only passed on, which compilers do with padding.
const char *unwritten_role(const Use *use);
// A read under the guard of the write before it does not count.
bool unwritten_on_some_path(const Lint *lint, const Use *use, Path *path);

// The other families are named after their files.
void carry_check(const Lint *lint);
void constants_check_operand(const Lint *lint, const Step *step, const Operand *operand,
                             const Parameter *parameter);
void constants_check_divisor(const Lint *lint, const Step *step);
void forms_check(const Lint *lint);
void grids_check(const Lint *lint);
void proxy_check(const Lint *lint);
void queues_check(const Lint *lint);
void resources_check_mbarriers(const Lint *lint);
void resources_check_tensor_memory(const Lint *lint);
void unused_check(const Lint *lint);

void warps_check_missing_lanes(const Lint *lint);
void warps_check_mask(const Lint *lint, const Step *step);

// wave/
void lint_wave(const Lint *lint);

#endif
