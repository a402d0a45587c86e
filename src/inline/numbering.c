// Checks that the numbers in a template and the operands of its statement match.
#include "inline/inspection.h"

// Counting a + operand twice leaves one number unused and shifts the later ones up.
static void offer_renumbering(Inspection *inspection, Snippet *snippet, Diagnostic *diagnostic)
{
    uint32_t count = snippet->statement->operands.count;
    uint32_t unused = 0, unused_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!snippet->bindings[i].is_used && !unused_count++)
            unused = i;
    // Two numbers beyond the last would both become the last.
    uint32_t excess = 0;
    VECTOR_EACH (const OperandUse, use, &snippet->uses) {
        if (use->operand < count)
            continue;
        if (excess && use->operand != excess)
            return;
        excess = use->operand;
    }
    if (unused_count != 1)
        return;
    Fix *fix =
        diag_fix(diagnostic, FIX_UNSAFE, "close the gap at %%%u, which is never used", unused);
    bool is_complete = true;
    VECTOR_EACH (const OperandUse, use, &snippet->uses) {
        const char *text = string_format(snippet->text.arena, "%%%u", MIN(use->operand, count) - 1);
        if (use->operand > unused)
            is_complete &= edit_template(inspection, snippet, fix, use->written, slice_of(text));
    }
    fix_keep_if(diagnostic, is_complete);
}

// Returns whether all are in range.
static bool check_numbers(Inspection *inspection, Snippet *snippet, const char *code)
{
    const AsmStatement *statement = snippet->statement;
    uint32_t count = statement->operands.count;
    Arena *arena = inspection->unit->arena;
    VECTOR_EACH (const OperandUse, use, &snippet->uses) {
        if (use->operand < count)
            continue;
        const char *have = !count       ? "no operands"
                           : count == 1 ? "only %0"
                                        : string_format(arena, "only %%0 to %%%u", count - 1);
        snippet->has_fault = true;
        Location location = place_in_template(inspection, snippet, use->written);
        Diagnostic *diagnostic =
            REPORT_AT(inspection, RULE_ASM_OPERAND_NUMBER, location,
                      "there is no operand %%%u: the statement has %s", use->operand, have);
        note_macro_text(inspection, snippet, diagnostic, use->written);
        if (code[use->written.start] != '%')
            diag_note(diagnostic, "operands are substituted in PTX comments too");
        else if (count && statement->operands.items->letters.bytes[0] == '+')
            diag_note(diagnostic, "a + operand has one number, though it is both read and written");
        offer_renumbering(inspection, snippet, diagnostic);
        return false;
    }
    return true;
}

// The branches of an #if inside a template share one list of operands.
static bool has_branches(const CUnit *unit, const AsmStatement *statement)
{
    Location whole =
        unit_locate_range(unit, (TokenRange){statement->open, statement->literals.end + 1});
    const char *text = whole.source->bytes;
    for (uint32_t i = whole.span.start; i < whole.span.end; i++)
        if (text[i] == '\n' && text[i + 1 + strspn(text + i + 1, " \t")] == '#')
            return true;
    return false;
}

// An unused + operand is the usual way to order a variable's uses around an instruction.
static void check_unused(Inspection *inspection, const Snippet *snippet, const char *code)
{
    if (snippet->has_fault || !code[strspn(code, " \t\r\n")])
        return;
    Diagnostic *diagnostic = NULL;
    for (uint32_t i = 0; i < snippet->statement->operands.count; i++) {
        const AsmBinding *binding = &snippet->bindings[i];
        const AsmOperand *operand = &snippet->statement->operands.items[i];
        if (binding->is_used || (binding->is_read && binding->is_written) ||
            (!binding->is_written && has_branches(inspection->unit, snippet->statement)))
            continue;
        Location location = unit_locate_range(inspection->unit, operand_tokens(operand));
        if (!diagnostic)
            diagnostic =
                REPORT_AT(inspection, RULE_ASM_UNUSED_OPERAND, location,
                          "the template never uses %%%u, which is %s", i,
                          unit_spell(inspection->unit, snippet->text.arena, operand->expression));
        else if (location.source == diagnostic->location.source)
            diag_mark(diagnostic, location.span);
    }
}

void numbering_check(Inspection *inspection, Snippet *snippet, const char *code)
{
    if (check_numbers(inspection, snippet, code))
        check_unused(inspection, snippet, code);
}
