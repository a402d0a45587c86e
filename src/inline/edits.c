// Edits a source through its templates and tokens, wherever those are the user's to edit.
#include "host/cuda/lex.h"
#include "inline/inspection.h"

// A macro's argument may be used elsewhere too, so a statement that a macro builds is left alone.
static bool is_editable(const Inspection *inspection, const AsmStatement *statement, const Fix *fix,
                        const CToken *token)
{
    const CUnit *unit = inspection->unit;
    bool is_built = statement && unit->tokens[statement->open].flags & TOKEN_FROM_MACRO;
    return !is_built && !(token->flags & TOKEN_FROM_MACRO) &&
           unit_source(unit, token) == fix->source;
}

static const char *escape(Arena *arena, Slice text, const char *raw_line_end)
{
    Text escaped = {.arena = arena};
    for (const char *at = text.bytes; at < text.bytes + text.length; at++) {
        if (*at == '\n')
            text_append_string(&escaped, raw_line_end ? raw_line_end : "\\n");
        else if (!raw_line_end && strchr("\t\"\\", *at))
            text_format(&escaped, "\\%c", *at == '\t' ? 't' : *at);
        else
            text_append_char(&escaped, *at);
    }
    return text_string(&escaped);
}

static bool edit_literal(Inspection *inspection, const Snippet *snippet, Fix *fix, ByteOrigin place,
                         Slice text)
{
    const CToken *token = &inspection->unit->tokens[place.token];
    if (!is_editable(inspection, snippet->statement, fix, token))
        return false;
    const char *raw_line_end = literal_is_raw(token) ? source_line_end(fix->source) : NULL;
    fix_replace(fix, locate_byte(inspection->unit, place).span,
                escape(inspection->unit->arena, text, raw_line_end));
    return true;
}

// The first of the literals that it touches takes the new text.
bool edit_template(Inspection *inspection, Snippet *snippet, Fix *fix, Span written, Slice text)
{
    const ByteOrigins *origins = snippet_origins(inspection, snippet);
    if (!origins->count || written.end > origins->count)
        return false;
    if (written.start == written.end)
        return edit_literal(inspection, snippet, fix, origin_of_point(origins, written.start),
                            text);
    for (uint32_t at = written.start; at < written.end; text.length = 0) {
        ByteOrigin place = origins->items[at];
        for (; at < written.end && origins->items[at].token == place.token; at++)
            place.span.end = origins->items[at].span.end;
        if (!edit_literal(inspection, snippet, fix, place, text))
            return false;
    }
    return true;
}

// Whether the offset lies inside what one part of the template became, such as %0 or %%.
static bool splits_a_part(const Snippet *snippet, uint32_t offset)
{
    const Span *written = snippet->written.items;
    return offset && offset < snippet->written.count &&
           written[offset - 1].start == written[offset].start;
}

static Slice to_template(const Snippet *snippet, Arena *arena, Slice ptx)
{
    Text text = {.arena = arena};
    for (size_t i = 0; i < ptx.length; i++) {
        char next = i + 1 < ptx.length ? ptx.bytes[i + 1] : '\0';
        text_append_char(&text, ptx.bytes[i]);
        if (ptx.bytes[i] == '%' && next == '#')
            i++;
        else if (ptx.bytes[i] == '%' && snippet->substitutes && !lex_is_digit(next))
            text_append_char(&text, '%');
    }
    return text_slice(&text);
}

// A new value for a constant operand goes into its expression, if that is a plain number.
static bool edit_constant(Inspection *inspection, Snippet *snippet, Fix *fix, uint32_t operand,
                          Slice ptx)
{
    TokenRange expression = snippet->statement->operands.items[operand].expression;
    return expression.end == expression.start + 1 &&
           inspection->unit->tokens[expression.start].word == WORD_NUMBER &&
           edit_tokens(inspection, snippet->statement, fix, expression,
                       slice_copy(inspection->unit->arena, ptx));
}

bool edit_ptx(Inspection *inspection, Snippet *snippet, Fix *fix, Span span, Slice ptx)
{
    Arena *arena = inspection->unit->arena;
    const char *old = snippet->text.bytes;
    if (span.end > snippet->written.count)
        return false;
    // Only what changes is edited, so that the rest keeps its spelling and its literals.
    for (; ptx.length && span.start < span.end && old[span.start] == ptx.bytes[0]; span.start++)
        ptx = slice_after(ptx, 1);
    for (; ptx.length && span.start < span.end && old[span.end - 1] == ptx.bytes[ptx.length - 1];
         span.end--)
        ptx.length--;
    Span whole = span;
    while (splits_a_part(snippet, whole.start))
        whole.start--;
    while (splits_a_part(snippet, whole.end))
        whole.end++;
    ptx = slice_of(string_format(arena, "%.*s%.*s%.*s", (int)(span.start - whole.start),
                                 old + whole.start, SLICE_ARGS(ptx), (int)(whole.end - span.end),
                                 old + span.end));
    VECTOR_EACH (const OperandUse, use, &snippet->uses) {
        bool is_constant = use->operand < snippet->statement->operands.count &&
                           snippet->bindings[use->operand].kind == BINDING_CONSTANT;
        if (is_constant && span_compare(use->span, whole) == 0 && lex_is_digit(ptx.bytes[0]))
            return edit_constant(inspection, snippet, fix, use->operand, ptx);
    }
    return edit_template(inspection, snippet, fix, place_written(snippet, whole),
                         to_template(snippet, arena, ptx));
}

bool edit_tokens(Inspection *inspection, const AsmStatement *statement, Fix *fix, TokenRange range,
                 const char *text)
{
    const CUnit *unit = inspection->unit;
    for (uint32_t i = range.start; i < range.end; i++)
        if (!is_editable(inspection, statement, fix, &unit->tokens[i]))
            return false;
    Span span = unit_locate_range(unit, range).span;
    // A directive between the tokens would be lost.
    if (memchr(fix->source->bytes + span.start, '#', span.end - span.start))
        return false;
    fix_replace(fix, span, text);
    return true;
}

void fix_keep_if(Diagnostic *diagnostic, bool is_complete)
{
    diagnostic->fixes.count -= !is_complete;
}

void fix_with_constraint(Inspection *inspection, const Snippet *snippet, Diagnostic *diagnostic,
                         uint32_t operand, Slice modifiers, char letter)
{
    const AsmOperand *written = &snippet->statement->operands.items[operand];
    const char *constraint =
        string_format(inspection->unit->arena, "\"%.*s%c\"", SLICE_ARGS(modifiers), letter);
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "bind %%%u with %s", operand, constraint);
    // The template's instructions get another type of register.
    const AsmStatement *statement = snippet->statement;
    fix->reach =
        unit_locate_range(inspection->unit, (TokenRange){statement->keyword, statement->close + 1})
            .span;
    fix_keep_if(diagnostic,
                edit_tokens(inspection, statement, fix, written->constraint, constraint));
}

void fix_with_letter(Inspection *inspection, Snippet *snippet, Diagnostic *diagnostic,
                     uint32_t operand, char letter)
{
    const char *old = snippet->statement->operands.items[operand].letters.bytes;
    fix_with_constraint(inspection, snippet, diagnostic, operand, (Slice){old, strspn(old, "=+&")},
                        letter);
}

void fix_with_conversion(Inspection *inspection, Snippet *snippet, Diagnostic *diagnostic,
                         uint32_t operand, char letter, const char *conversion)
{
    const CUnit *unit = inspection->unit;
    const AsmOperand *written = &snippet->statement->operands.items[operand];
    const char *text = string_format(unit->arena, "\"%c\"(%s(%s))", letter, conversion,
                                     unit_spell(unit, unit->arena, written->expression));

    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "pass %s", text);
    // The template's other instructions get the new register too.
    fix->reach = snippet_locate(inspection, snippet).span;
    fix_keep_if(diagnostic,
                edit_tokens(inspection, snippet->statement, fix, operand_tokens(written), text));
}

static bool declares(const Snippet *snippet, const Name *name)
{
    VECTOR_EACH (const AsmName, declared, &snippet->names)
        if (declared->name == name)
            return true;
    return false;
}

static bool mentions(const Snippet *snippet, const Name *name)
{
    for (const char *at = snippet->code; (at = strstr(at, name->text)); at++)
        if ((at == snippet->code || (!lex_is_name_character(at[-1]) && at[-1] != '.')) &&
            !lex_is_letter(at[name->length]) && at[name->length] != '_')
            return true;
    return false;
}

// Whether a later statement uses a name of this one without declaring its own.
static bool lends_a_name(const Fragment *fragment, const Snippet *snippet)
{
    const Snippet *end = fragment->snippets.items + fragment->snippets.count;
    VECTOR_EACH (const AsmName, declared, &snippet->names)
        for (const Snippet *later = snippet + 1;
             declared->is_bare && later < end && !declares(later, declared->name); later++)
            if (mentions(later, declared->name))
                return true;
    return false;
}

void fix_with_braces(Inspection *inspection, Fragment *fragment, Snippet *snippet,
                     Diagnostic *diagnostic)
{
    if (snippet->opened || snippet->closed || lends_a_name(fragment, snippet)) {
        diag_help(diagnostic,
                  "put the statements that use the name between asm(\"{\") and asm(\"}\")");
        return;
    }
    uint32_t end = snippet_code_end(snippet);
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "put the template in braces");
    fix_keep_if(diagnostic, edit_ptx(inspection, snippet, fix, span_at(0), slice_of("{ ")) &&
                                edit_ptx(inspection, snippet, fix, span_at(end), slice_of(" }")));
}
