// Evaluates the expressions of the tables.
#ifndef PTXTIDY_ISA_EVALUATE_H
#define PTXTIDY_ISA_EVALUATE_H

#include "isa/tables.h"

// The word in each of a form's slots.
typedef struct {
    IsaWordId words[ISA_MAX_SLOTS];
} IsaBinding;

typedef struct {
    const IsaBinding *binding;
    int64_t facts[ISA_FACT_COUNT];
    // Needed only for expressions that name operands.
    int64_t (*operand_property)(const void *operands, unsigned id, IsaProperty property);
    const void *operands;
    // A bit for each IsaProperty that isa_decide() may take every operand to lack.
    uint32_t absent_properties;
    // Needed only for messages that name operands: the text of each, by its id.
    const char *const *operand_texts;
} IsaContext;

int64_t isa_evaluate(IsaExprId id, const IsaContext *context);

typedef enum { ISA_FALSE, ISA_TRUE, ISA_UNDECIDED } IsaVerdict;

// What the modifiers and the module alone say of a condition.
IsaVerdict isa_decide(IsaExprId id, const IsaContext *context);

// The rule's message with its insertions filled in.
const char *isa_rule_message(Arena *arena, const IsaRule *rule, const IsaContext *context);

#endif
