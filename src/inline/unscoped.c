// Names that a template declares outside braces, which clash as soon as it is copied.
#include "inline/hazards.h"

// A function that is never inlined copies a statement only by unrolling a loop.
static bool may_be_copied(const CUnit *unit, const Snippet *snippet)
{
    const CFunction *function = snippet->fragment->function;
    if (!function->is_kernel && !function->is_noinline)
        return true;
    for (uint32_t at = function->body.start; at < snippet->statement->keyword; at++) {
        uint8_t word = unit->tokens[at].word;
        if (word == WORD_FOR || word == WORD_WHILE || word == WORD_DO)
            return true;
    }
    return false;
}

static void check_snippet(Inspection *inspection, Snippet *snippet)
{
    if (snippet->is_copied || snippet->has_fault)
        return;
    VECTOR_EACH (const AsmName, name, &snippet->names) {
        if (!name->is_bare)
            continue;
        if (!may_be_copied(inspection->unit, snippet))
            return;
        Location location =
            place_in_template(inspection, snippet, place_written(snippet, name->span));
        Diagnostic *diagnostic =
            REPORT_AT(inspection, RULE_ASM_UNSCOPED_NAME, location,
                      "%s is %s outside braces, and clashes with itself once the statement is "
                      "inlined or unrolled twice",
                      name->name->text, name->is_label ? "defined" : "declared");
        fix_with_braces(inspection, snippet->fragment, snippet, diagnostic);
        return;
    }
}

void unscoped_check(Inspection *inspection)
{
    // A function that opens a block for others may be what keeps the copies apart.
    VECTOR_EACH (Fragment *, fragment, &inspection->fragments)
        if ((*fragment)->opened)
            return;
    VECTOR_EACH (Fragment *, fragment, &inspection->fragments)
        VECTOR_EACH (Snippet, snippet, &(*fragment)->snippets)
            if (!inspection->request->is_pasted)
                check_snippet(inspection, snippet);
}
