// Names that a template declares outside braces, which clash as soon as it is copied.
#include "inline/hazards.h"

static void check_snippet(Inspection *inspection, Snippet *snippet)
{
    if (snippet->is_copied || snippet->has_fault)
        return;
    VECTOR_EACH (const AsmName, name, &snippet->names) {
        if (!name->is_bare)
            continue;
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
            check_snippet(inspection, snippet);
}
