#include "host/cuda/inline/edit.h"

bool is_built_by_macro(const CUnit *unit, const CAsm *syntax)
{
    return unit->tokens[syntax->open].flags & TOKEN_FROM_MACRO;
}

bool edit_tokens(const CUnit *unit, const CAsm *within, Fix *fix, TokenRange range,
                 const char *text)
{
    if (within && is_built_by_macro(unit, within))
        return false;
    for (const CToken *token = &unit->tokens[range.start]; token < &unit->tokens[range.end];
         token++)
        if (token->flags & TOKEN_FROM_MACRO || unit_source(unit, token) != fix->source)
            return false;
    Span span = unit_locate_range(unit, range).span;
    // A directive between the tokens would be lost.
    if (memchr(fix->source->bytes + span.start, '#', span.end - span.start))
        return false;
    fix_replace(fix, span, text);
    return true;
}

static bool insert_after(const CUnit *unit, const CAsm *syntax, Fix *fix, uint32_t token,
                         const char *text)
{
    if (!edit_tokens(unit, syntax, fix, (TokenRange){token, token + 1}, text))
        return false;
    Span *span = &VECTOR_LAST(&fix->edits)->location.span;
    span->start = span->end;
    return true;
}

bool edit_add_volatile(const CUnit *unit, const CAsm *syntax, Fix *fix)
{
    return is_volatile(syntax) || insert_after(unit, syntax, fix, syntax->keyword, " volatile");
}

bool edit_add_memory_clobber(const CUnit *unit, const CAsm *syntax, Fix *fix)
{
    enum { COLONS_BEFORE_CLOBBERS = 3 };
    int colons = 0;
    for (uint32_t at = syntax->literals.end; at < syntax->close; at = unit_partner(unit, at) + 1)
        colons += unit->tokens[at].word == ':' ? 1 : unit->tokens[at].word == WORD_SCOPE ? 2 : 0;
    // To clang, the first colon gives % a meaning.
    if (!colons && strchr(syntax->text.bytes, '%'))
        return false;
    int missing = MAX(COLONS_BEFORE_CLOBBERS - colons, 0);
    const char *text = syntax->clobbers.count ? ", \"memory\""
                                              : string_format(unit->arena, "%s%.*s \"memory\"",
                                                              missing ? " " : "", missing, ":::");
    return insert_after(unit, syntax, fix, syntax->close - 1, text);
}

// All the template's instructions get the other register, so the fix is tried against them all.
static void rebind(const CudaStatement *statement, Diagnostic *diagnostic, Fix *fix,
                   TokenRange range, const char *text)
{
    const CAsm *syntax = statement->syntax;
    fix->reach =
        unit_locate_range(statement->unit, (TokenRange){syntax->keyword, syntax->close + 1}).span;
    fix_keep_if(diagnostic, edit_tokens(statement->unit, syntax, fix, range, text));
}

void offer_constraint(const CudaStatement *statement, Diagnostic *diagnostic, uint32_t operand,
                      const char *modifiers, char letter)
{
    const CAsmOperand *written = &statement->syntax->operands.items[operand];
    if (!modifiers)
        modifiers = written->letters.bytes;
    const char *text = string_format(statement->base.arena, "\"%.*s%c\"",
                                     (int)strspn(modifiers, "=+&"), modifiers, letter);
    rebind(statement, diagnostic,
           diag_fix(diagnostic, FIX_UNSAFE, "bind %%%u with %s", operand, text),
           written->constraint, text);
}

void offer_conversion(const CudaStatement *statement, Diagnostic *diagnostic, uint32_t operand,
                      char letter, const char *conversion)
{
    const char *text = string_format(statement->base.arena, "\"%c\"(%s(%s))", letter, conversion,
                                     cuda_spell_operand(statement, operand));
    rebind(statement, diagnostic, diag_fix(diagnostic, FIX_UNSAFE, "pass %s", text),
           operand_tokens(&statement->syntax->operands.items[operand]), text);
}
