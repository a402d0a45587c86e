// How messages name a statement, and which part of it they mark.
#include "match/reporter.h"

const char *report_subject(const Reporter *reporter)
{
    enum { LONGEST_SUBJECT = 48 };
    const Name *opcode = reporter->instruction->opcode;
    return opcode->length > LONGEST_SUBJECT ? isa_text(reporter->diagnosis->opcode.op->name)
                                            : opcode->text;
}

Span expression_span(const Reporter *reporter, IsaExprId id, Spans *others)
{
    const IsaExpr *expr = isa_expr(id);
    const Signature *signature = reporter->miss->signature;
    const Operand *operand = reporter->instruction->operands;
    for (uint32_t i = 0; i < signature->count && operand; i++, operand = operand->next)
        if (expr->operands >> signature->parameters[i].operand->id & 1)
            VECTOR_PUSH(reporter->arena, others, operand->span);

    const Opcode *opcode = &reporter->diagnosis->opcode;
    bool names_operands = others->count > 0;
    for (unsigned i = 0; i < opcode->count && !names_operands; i++) {
        unsigned slot = reporter->miss->filling.slot_of[i];
        if (slot != NO_SLOT && expr->slots >> slot & 1)
            VECTOR_PUSH(reporter->arena, others,
                        opcode_modifier_span(opcode, i, reporter->instruction,
                                             reporter->diagnostics->source));
    }
    if (!others->count)
        return reporter->instruction->opcode_span;
    others->count--;
    return *others->items++;
}
