// Turns a template into PTX text as the compiler would. A register operand stays %0, which is a
// legal name, and a constant whose value is unknown becomes %#0. After a wrong % sign the text goes
// on as it was meant.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "host/cuda/arithmetic.h"
#include "host/cuda/lex.h"
#include "inline/inspection.h"

typedef struct {
    Inspection *inspection;
    Snippet *snippet;
    const char *text;      // the template
    const char *code;      // the same without its comments
    VECTOR(Span) unknowns; // in the snippet's text: what only the compiler can spell
} Expander;

static void emit(Expander *expander, Slice text, Span written)
{
    Snippet *snippet = expander->snippet;
    text_append(&snippet->text, text);
    for (size_t i = 0; i < text.length; i++)
        VECTOR_PUSH(snippet->text.arena, &snippet->written, written);
}

static void copy(Expander *expander, Span written)
{
    Snippet *snippet = expander->snippet;
    text_append(&snippet->text,
                (Slice){expander->text + written.start, written.end - written.start});
    for (uint32_t at = written.start; at < written.end; at++)
        VECTOR_PUSH(snippet->text.arena, &snippet->written, (Span){at, at + 1});
}

static Diagnostic *report(Expander *expander, RuleId rule, Span written, const char *message)
{
    expander->snippet->has_fault = true;
    Location location = place_in_template(expander->inspection, expander->snippet, written);
    Diagnostic *diagnostic = REPORT_AT(expander->inspection, rule, location, "%s", message);
    note_macro_text(expander->inspection, expander->snippet, diagnostic, written);
    return diagnostic;
}

static void offer(Expander *expander, Diagnostic *diagnostic, FixSafety safety, Span written,
                  const char *text)
{
    Fix *fix = diag_fix(diagnostic, safety, "write %s", text);
    fix_keep_if(diagnostic, edit_template(expander->inspection, expander->snippet, fix, written,
                                          slice_of(text)));
}

static bool has_wide_masks(const Inspection *inspection)
{
    for (uint32_t i = 0; i < inspection->targets.count; i++)
        if (inspection->unit->targets & target_bit(i) &&
            inspection->targets.items[i]->lane_mask_width > NVIDIA_WARP_WIDTH)
            return true;
    return false;
}

// A constant is printed as a signed number of its own width. Where lane masks are wider, though,
// 0xffffffff must not pass for -1.
static int64_t printed_value(const Expander *expander, CValue value)
{
    if (value.type.kind == CTYPE_BOOL)
        return is_clang(expander->inspection) ? -value.value : value.value;
    value.type.is_unsigned &= value.value == UINT32_MAX && has_wide_masks(expander->inspection);
    return cvalue_convert(value, value.type).value;
}

static bool is_glued(const Expander *expander, Span written)
{
    Slice before = text_slice(&expander->snippet->text);
    char last = before.length ? before.bytes[before.length - 1] : ' ';
    char next = expander->text[written.end];
    return lex_is_name_character(last) || last == '.' || last == '%' ||
           slice_ends_with(before, "::") || lex_is_name_character(next) || next == '.' ||
           next == '%';
}

// snprintf() would take a tenth of the time that a file of matrix instructions needs.
static void spell_operand(char *text, uint32_t number, bool is_constant)
{
    *text++ = '%';
    if (is_constant)
        *text++ = '#';
    for (uint32_t rest = number; rest >= 10; rest /= 10)
        text++;
    text[1] = '\0';
    do
        *text-- = (char)('0' + number % 10);
    while (number /= 10);
}

static void emit_operand(Expander *expander, uint32_t number, Span written)
{
    Snippet *snippet = expander->snippet;
    bool exists = number < snippet->statement->operands.count;
    BindingKind kind = exists ? snippet->bindings[number].kind : BINDING_UNKNOWN;
    CValue value = exists ? snippet->statement->operands.items[number].value : (CValue){0};
    bool is_known = kind == BINDING_CONSTANT && value.is_known;
    bool is_hidden = kind == BINDING_TEXT ||
                     (kind != BINDING_REGISTER && !is_known && is_glued(expander, written));
    char text[32];
    if (is_known)
        snprintf(text, sizeof text, "%" PRId64, printed_value(expander, value));
    else
        spell_operand(text, number, kind == BINDING_CONSTANT);
    OperandUse use = {number, written, span_at((uint32_t)snippet->text.length)};
    emit(expander, slice_of(text), written);
    use.span.end = (uint32_t)snippet->text.length;
    VECTOR_PUSH(snippet->text.arena, &snippet->uses, use);
    if (exists)
        snippet->bindings[number].is_used = true;
    if (is_hidden)
        VECTOR_PUSH(snippet->text.arena, &expander->unknowns, use.span);
}

// clang gives each + operand a second number, after all the others.
static uint32_t resolve_number(const Expander *expander, uint32_t number)
{
    const Snippet *snippet = expander->snippet;
    uint32_t count = snippet->statement->operands.count;
    for (uint32_t i = 0, hidden = count;
         is_clang(expander->inspection) && number >= count && i < count; i++)
        if (snippet->bindings[i].is_written && snippet->bindings[i].is_read && hidden++ == number)
            return i;
    return number;
}

// Each of these takes the offset of the % sign, and returns where the template goes on.
static uint32_t expand_number(Expander *expander, uint32_t at, uint32_t digits)
{
    char *end;
    unsigned long number = strtoul(expander->text + digits, &end, 10);
    Span written = {at, (uint32_t)(end - expander->text)};
    emit_operand(expander, resolve_number(expander, (uint32_t)MIN(number, INT32_MAX)), written);
    return written.end;
}

static uint32_t expand_label(Expander *expander, uint32_t at)
{
    const AsmStatement *statement = expander->snippet->statement;
    Arena *arena = expander->inspection->unit->arena;
    Slice label = {expander->text + at + 2, strcspn(expander->text + at + 2, "]%; \n")};
    Span written = {at, at + 2 + (uint32_t)label.length + (label.bytes[label.length] == ']')};
    uint32_t number = 0;
    for (; number < statement->operands.count; number++) {
        const Name *name = statement->operands.items[number].label;
        if (name && slice_equals(name_slice(name), label))
            break;
    }
    if (number == statement->operands.count) {
        report(expander, RULE_ASM_OPERAND_NUMBER, written,
               string_format(arena, "no operand is named [%.*s]", SLICE_ARGS(label)));
        emit(expander, slice_of(string_format(arena, "%%%u", number)), written);
        return written.end;
    }
    if (!is_clang(expander->inspection))
        offer(expander,
              report(expander, RULE_ASM_PERCENT, written,
                     "nvcc refers to an operand only by its number, not by its name"),
              FIX_SAFE, written, string_format(arena, "%%%u", number));
    emit_operand(expander, number, written);
    return written.end;
}

static uint32_t expand_letter(Expander *expander, uint32_t at)
{
    const char *text = expander->text + at;
    bool is_modifier = lex_is_digit(text[2]);
    bool clang = is_clang(expander->inspection);
    if (clang && is_modifier && strchr("rnc", text[1]) &&
        strtoul(text + 2, NULL, 10) < expander->snippet->statement->operands.count)
        return expand_number(expander, at, at + 2);
    Span name = {at, at + 1};
    while (lex_is_name_character(expander->text[name.end]))
        name.end++;
    if (clang || is_modifier) {
        Arena *arena = expander->inspection->unit->arena;
        const char *spelt = slice_copy(arena, (Slice){text, name.end - at});
        const char *message =
            is_modifier
                ? string_format(arena,
                                "%s reads %s as an operand with a modifier; a PTX name needs %%%s",
                                compiler_name(expander->inspection), spelt, spelt)
                : string_format(arena, "clang needs %%%s for the PTX name %s", spelt, spelt);
        offer(expander, report(expander, RULE_ASM_PERCENT, name, message),
              is_modifier ? FIX_UNSAFE : FIX_SAFE, name, string_format(arena, "%%%s", spelt));
    }
    copy(expander, name);
    return name.end;
}

static uint32_t expand_stray(Expander *expander, uint32_t at)
{
    char next = expander->text[at + 1];
    Span sign = {at, at + 1};
    if (is_clang(expander->inspection) && next && strchr("{|}", next)) {
        emit(expander, (Slice){&next, 1}, (Span){at, at + 2});
        return at + 2;
    }
    bool is_dropped = next && !is_clang(expander->inspection);
    if (!is_dropped || expander->code[at] == '%') {
        Diagnostic *diagnostic =
            report(expander, RULE_ASM_PERCENT, sign,
                   is_dropped ? "nvcc drops this % and the character after it; a % sign needs %%"
                              : "this % names no operand; a % sign needs %%");
        offer(expander, diagnostic, FIX_UNSAFE, sign, "%%");
        // What is left may still assemble, as when both uses of a name lose the same letters.
        if (is_dropped && (next == '_' || next == '$'))
            diagnostic->severity = SEVERITY_WARNING;
    }
    copy(expander, sign);
    return at + 1;
}

static uint32_t expand_sign(Expander *expander, uint32_t at)
{
    char next = expander->text[at + 1];
    if (lex_is_digit(next))
        return expand_number(expander, at, at + 1);
    if (lex_is_letter(next))
        return expand_letter(expander, at);
    if (next == '[')
        return expand_label(expander, at);
    if (next != '%' && next != '=')
        return expand_stray(expander, at);
    char unique[16];
    snprintf(unique, sizeof unique, "%u", expander->snippet->statement->keyword);
    emit(expander, slice_of(next == '%' ? "%" : unique), (Span){at, at + 2});
    return at + 2;
}

static uint32_t copy_sign(Expander *expander, uint32_t at)
{
    const char *code = expander->code;
    Span pair = {at, at + 2};
    const char *reason = is_clang(expander->inspection) ? "colons" : "operands";
    Arena *arena = expander->inspection->unit->arena;
    if (code[at] == '%' && (code[at + 1] == '%' || code[at + 1] == '=')) {
        bool is_doubled = code[at + 1] == '%';
        Diagnostic *diagnostic = report(
            expander, RULE_ASM_PERCENT, pair,
            string_format(
                arena,
                "%s reaches the assembler as it is, since a template without %s is only copied",
                is_doubled ? "%%" : "%=", reason));
        if (is_doubled)
            offer(expander, diagnostic, FIX_SAFE, pair, "%");
        else
            diag_help(diagnostic, "a label inside { } needs no unique number");
        emit(expander, slice_of(is_doubled ? "%" : "0"), pair);
        return pair.end;
    }
    // %0 is also a legal name for a register that the template declares.
    if (code[at] == '%' && lex_is_digit(code[at + 1]) && !strstr(code, ".reg"))
        return expand_number(expander, at, at + 1);
    copy(expander, (Span){at, at + 1});
    return at + 1;
}

// Where the instruction or directive around that offset starts, past braces and labels.
static uint32_t find_instruction_start(const char *code, uint32_t offset)
{
    uint32_t start = offset;
    while (start && code[start - 1] != ';')
        start--;
    for (;;) {
        start += (uint32_t)strspn(code + start, " \t\r\n{}");
        uint32_t end = start;
        while (lex_is_name_character(code[end]))
            end++;
        if (end >= offset || code[end] != ':' || code[end + 1] == ':')
            return MIN(start, offset);
        start = end + 1;
    }
}

// Blanks the instructions that cannot be checked, since part of their text is not known.
static void hide_unknowns(Expander *expander, char *code)
{
    Snippet *snippet = expander->snippet;
    VECTOR_EACH (const OperandUse, use, &snippet->uses)
        if (code[use->span.start] == '%' && code[use->span.start + 1] == '#' &&
            code[find_instruction_start(code, use->span.start)] == '.')
            VECTOR_PUSH(snippet->text.arena, &expander->unknowns, use->span);
    VECTOR_EACH (const Span, unknown, &expander->unknowns) {
        if (code[unknown->start] == ' ')
            continue;
        uint32_t start = find_instruction_start(code, unknown->start);
        size_t length = strcspn(code + start, ";");
        length += code[start + length] == ';';
        snippet->hides_names |=
            code[start] == '.' || start == unknown->start || memchr(code + start, ':', length);
        snippet->skipped = "an operand of unknown value is part of an opcode, name or directive";
        memset(code + start, ' ', length);
        memset(snippet->text.bytes + start, ' ', length);
    }
}

void template_expand(Inspection *inspection, Snippet *snippet)
{
    const AsmStatement *statement = snippet->statement;
    Arena *arena = snippet->fragment->arena;
    Slice text = slice_of(statement->text.bytes); // a NUL ends it for the compiler too
    Expander expander = {inspection, snippet, text.bytes, ptx_without_comments(arena, text), {0}};
    snippet->substitutes = is_clang(inspection) ? statement->has_colon : statement->operands.count;
    snippet->text = (Text){.arena = arena};
    VECTOR_RESERVE(arena, &snippet->written, text.length + statement->operands.count);
    VECTOR_RESERVE(arena, &snippet->uses, statement->operands.count);
    for (uint32_t at = 0; at < text.length;) {
        Span plain = {at, at + (uint32_t)strcspn(text.bytes + at, "%")};
        copy(&expander, plain);
        at = plain.end;
        if (at < text.length)
            at = snippet->substitutes ? expand_sign(&expander, at) : copy_sign(&expander, at);
    }
    numbering_check(inspection, snippet, expander.code);
    char *code = ptx_without_comments(arena, text_slice(&snippet->text));
    hide_unknowns(&expander, code);
    snippet->code = code;
}
