// Characters in device code that only look like ASCII, as input methods and web pages leave them.
#include "base/lookalike.h"
#include "cudalint/rules.h"
#include "host/cuda/inline/edit.h"

// A line's look-alikes have one cause.
void punctuation_check(CudaUnit *checked, const CFunction *function)
{
    const CUnit *unit = checked->syntax;
    Diagnostic *diagnostic = NULL;
    for (uint32_t i = function->start; i <= function->body.end; i++) {
        const CToken *token = &unit->tokens[i];
        if (!(token->flags & TOKEN_LOOKALIKE))
            continue;
        Location place = unit_locate(unit, token);
        Lookalike lookalike = lookalike_at(name_slice(token->name));
        const char twin[] = {lookalike.twin, '\0'};
        if (diagnostic && diagnostic->location.source == place.source &&
            source_line(place.source, diagnostic->location.span.start) ==
                source_line(place.source, place.span.start)) {
            diag_mark(diagnostic, place.span);
        } else {
            diagnostic = diag_report_at(&checked->base.found, RULE_INVALID_CHARACTER, place,
                                        "this %s (U+%04X) is not ASCII; C++ needs %s",
                                        lookalike.name, lookalike.code_point,
                                        !*twin         ? "nothing here"
                                        : *twin == ' ' ? "a space"
                                                       : twin);
            diag_fix(diagnostic, FIX_SAFE, "write the line in ASCII");
        }
        if (diagnostic->fixes.count)
            fix_keep_if(diagnostic, edit_tokens(unit, NULL, diagnostic->fixes.items[0],
                                                (TokenRange){i, i + 1}, twin));
    }
}
