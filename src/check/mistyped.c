// A register that is declared with the wrong type makes most instructions that name it fail. This
// collects such errors, and blames the declaration if one other type would cure them all.
#include "check/mistyped.h"

#include <assert.h>

#include "check/checker.h"
#include "match/miss.h"

// Fewer errors may as well be mistakes in the instructions.
enum { MIN_FAULTS = 6 };

typedef struct {
    uint32_t faults, uses; // both count instructions
    ScalarSet wanted;      // by all of the faults
    bool has_result;       // else the register got its value in the type that it has
    uint32_t last_use, cause;
} Tally;

void mistyped_note(Checker *checker, Diagnostic *mismatch)
{
    if (checker->options->is_template ||
        (mismatch->rule != RULE_OPERAND_TYPE && mismatch->rule != RULE_OPERAND_WIDTH))
        return;
    const Diagnosis *diagnosis = matcher_diagnosis(checker_matcher(checker));
    const Faults *faults = diagnosis->misses.count ? &diagnosis->misses.items[0]->faults : NULL;
    const Fault *fault = faults && faults->count ? faults->items : NULL;
    if (!fault || (fault->kind != FAULT_TYPE && fault->kind != FAULT_WIDTH &&
                   fault->kind != FAULT_ADDRESS_TYPE))
        return;
    const Symbol *symbol = fault->operand->symbol;
    if (!symbol || symbol->kind != SYMBOL_REGISTER || !symbol->variable)
        return;
    bool is_result =
        diagnosis->misses.items[0]->signature->parameters[fault->position].flags & OPERAND_WRITTEN;
    ScalarSet wanted = fault->kind == FAULT_ADDRESS_TYPE ? 1U << SCALAR_B32 | 1U << SCALAR_B64
                                                         : fault->expected->registers;
    VECTOR_PUSH(checker->tree, &checker->type_faults,
                (TypeFault){symbol, wanted, is_result, mismatch});
}

static void count_uses(const Map *tallies, const Operand *operands, uint32_t statement)
{
    LIST_EACH (const Operand, operand, operands) {
        Tally *tally = map_find(tallies, (uintptr_t)operand->symbol);
        if (tally && tally->last_use != statement) {
            tally->last_use = statement;
            tally->uses++;
        }
        count_uses(tallies, operand->items, statement);
    }
}

// It takes the place of the instruction's fixes, and is tried out on the whole function.
static void offer_type(const Checker *checker, Diagnostic *diagnostic, const Symbol *symbol,
                       ScalarSet wanted)
{
    assert(wanted && symbol->variable);
    Scalar untyped = scalar_of(KIND_UNTYPED, scalar_bits(symbol->type));
    const char *type = scalar_name(wanted >> untyped & 1 ? untyped : (Scalar)__builtin_ctz(wanted));
    diagnostic->fixes.count = 0;
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "declare %s as .%s", symbol->name->text, type);
    fix->reach = checker->function->body_span;
    fix_replace(fix, symbol->variable->type_span, string_format(checker->tree, ".%s", type));
}

void mistyped_end_function(Checker *checker)
{
    TypeFaults faults = checker->type_faults;
    checker->type_faults = (TypeFaults){0};
    if (faults.count < MIN_FAULTS)
        return;
    Map tallies = {0};
    VECTOR_EACH (const TypeFault, fault, &faults) {
        Tally *tally = MAP_OBTAIN(checker->tree, &tallies, (uintptr_t)fault->symbol, Tally);
        tally->has_result |= fault->is_result;
        tally->wanted = tally->faults++ ? tally->wanted & fault->wanted : fault->wanted;
    }
    LIST_EACH (const Node, node, checker->function->body)
        if (node->kind == NODE_INSTRUCTION)
            count_uses(&tallies, node->instruction.operands, node->span.start);
    VECTOR_EACH (const TypeFault, fault, &faults) {
        Tally *tally = map_find(&tallies, (uintptr_t)fault->symbol);
        if (tally->faults < MIN_FAULTS || !tally->wanted || !tally->has_result ||
            2 * tally->faults < tally->uses)
            continue;
        if (!tally->cause) {
            tally->cause = fault->diagnostic->location.span.start;
            offer_type(checker, fault->diagnostic, fault->symbol, tally->wanted);
        }
        fault->diagnostic->cause = tally->cause;
    }
}
