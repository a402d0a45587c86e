#include "host/cuda/inline/template.h"

#include "asm/code.h"
#include "asm/origin.h"
#include "base/ascii.h"
#include "host/cuda/inline/edit.h"
#include "host/cuda/literal.h"

enum { QUOTING_ESCAPED = 1, QUOTING_RAW };

typedef struct {
    CudaStatement *statement;
    AsmStatement *out;
    const char *text; // the template
    bool is_clang;
} Expander;

#define REPORT(expander, rule, written, ...)                                                       \
    ((expander)->out->has_fault = true,                                                            \
     asm_report(cuda_findings((expander)->statement), (expander)->out, rule, written, __VA_ARGS__) \
         .diagnostic)

static void offer(const Expander *expander, Diagnostic *diagnostic, FixSafety safety, Span written,
                  const char *text)
{
    Fix *fix = diag_fix(diagnostic, safety, "write %s", text);
    fix_keep_if(diagnostic, asm_edit_template(expander->out, fix, written, slice_of(text)));
}

// clang gives each + operand a second number, after all the others.
static uint32_t resolve_number(const Expander *expander, uint32_t number)
{
    const AsmOperand *operands = expander->out->operands.items;
    uint32_t count = expander->out->operands.count;
    for (uint32_t i = 0, hidden = count; expander->is_clang && number >= count && i < count; i++)
        if (operands[i].is_written && operands[i].is_read && hidden++ == number)
            return i;
    return number;
}

// Each of these takes the offset of the % sign, and returns where the template goes on.
static uint32_t expand_number(const Expander *expander, uint32_t at, uint32_t digits)
{
    char *end;
    unsigned long number = strtoul(expander->text + digits, &end, 10);
    Span written = {at, (uint32_t)(end - expander->text)};
    uint32_t index = resolve_number(expander, (uint32_t)MIN(number, INT32_MAX));
    const CAsm *syntax = cuda_statement(expander->out)->syntax;
    if (index < syntax->operands.count && syntax->operands.items[index].text.bytes) {
        asm_emit(expander->out, syntax->operands.items[index].text, written);
        expander->out->operands.items[index].is_used = true;
    } else {
        asm_emit_operand(expander->out, index, written);
    }
    return written.end;
}

static uint32_t expand_label(const Expander *expander, uint32_t at)
{
    const CAsm *syntax = expander->statement->syntax;
    Slice label = {expander->text + at + 2, strcspn(expander->text + at + 2, "]%; \n")};
    Span written = {at, at + 2 + (uint32_t)label.length + (label.bytes[label.length] == ']')};
    uint32_t number = 0;
    for (; number < syntax->operands.count; number++) {
        const Name *name = syntax->operands.items[number].label;
        if (name && slice_equals(name_slice(name), label))
            break;
    }
    const char *numbered = string_format(expander->out->arena, "%%%u", number);
    if (number == syntax->operands.count) {
        REPORT(expander, RULE_ASM_OPERAND_NUMBER, written, "no operand is named [%.*s]",
               SLICE_ARGS(label));
        asm_emit(expander->out, slice_of(numbered), written);
        return written.end;
    }
    if (!expander->is_clang)
        offer(expander,
              REPORT(expander, RULE_ASM_PERCENT, written,
                     "nvcc refers to an operand only by its number, not by its name"),
              FIX_SAFE, written, numbered);
    asm_emit_operand(expander->out, number, written);
    return written.end;
}

static uint32_t expand_letter(const Expander *expander, uint32_t at)
{
    const char *text = expander->text + at;
    bool is_modifier = ascii_is_digit(text[2]);
    if (expander->is_clang && is_modifier && strchr("rnc", text[1]) &&
        strtoul(text + 2, NULL, 10) < expander->out->operands.count)
        return expand_number(expander, at, at + 2);
    Span name = {at, (uint32_t)(code_skip_name(text) - expander->text)};
    asm_copy(expander->out, name);
    if (!expander->is_clang && !is_modifier)
        return name.end;
    const char *doubled = string_format(expander->out->arena, "%%%.*s", (int)(name.end - at), text);
    Diagnostic *diagnostic =
        is_modifier ? REPORT(expander, RULE_ASM_PERCENT, name,
                             "%s reads %s as an operand with a modifier; a PTX name needs %s",
                             compiler_name(expander->statement->request), doubled + 1, doubled)
                    : REPORT(expander, RULE_ASM_PERCENT, name, "clang needs %s for the PTX name %s",
                             doubled, doubled + 1);
    offer(expander, diagnostic, is_modifier ? FIX_UNSAFE : FIX_SAFE, name, doubled);
    return name.end;
}

static uint32_t expand_stray(const Expander *expander, uint32_t at, bool is_in_comment)
{
    char next = expander->text[at + 1];
    Span sign = {at, at + 1};
    if (expander->is_clang && next && strchr("{|}", next)) {
        asm_emit(expander->out, (Slice){&next, 1}, (Span){at, at + 2});
        return at + 2;
    }
    bool is_dropped = next && !expander->is_clang;
    if (!is_dropped || !is_in_comment) {
        Diagnostic *diagnostic =
            REPORT(expander, RULE_ASM_PERCENT, sign, "%s; a %% sign needs %%%%",
                   is_dropped ? "nvcc drops this % and the character after it"
                              : "this % names no operand");
        offer(expander, diagnostic, FIX_UNSAFE, sign, "%%");
        // What is left may still assemble, as when both uses of a name lose the same letters.
        if (is_dropped && (next == '_' || next == '$'))
            diagnostic->severity = SEVERITY_WARNING;
    }
    asm_copy(expander->out, sign);
    return at + 1;
}

// `code` is the template without its comments.
static uint32_t expand_sign(const Expander *expander, const char *code, uint32_t at)
{
    char next = expander->text[at + 1];
    if (ascii_is_digit(next))
        return expand_number(expander, at, at + 1);
    if (ascii_is_letter(next))
        return expand_letter(expander, at);
    if (next == '[')
        return expand_label(expander, at);
    if (next == '%')
        asm_emit(expander->out, slice_of("%"), (Span){at, at + 2});
    else if (next == '=')
        asm_emit_unique(expander->out, expander->statement->syntax->keyword, (Span){at, at + 2});
    else
        return expand_stray(expander, at, code[at] != '%');
    return at + 2;
}

static uint32_t copy_sign(const Expander *expander, const char *code, uint32_t at)
{
    Span pair = {at, at + 2};
    if (code[at] == '%' && (code[at + 1] == '%' || code[at + 1] == '=')) {
        Diagnostic *diagnostic = REPORT(
            expander, RULE_ASM_PERCENT, pair,
            "%.2s reaches the assembler as it is, since a template without %s is only copied",
            code + at, expander->is_clang ? "colons" : "operands");
        if (code[at + 1] == '%') {
            offer(expander, diagnostic, FIX_SAFE, pair, "%");
            asm_emit(expander->out, slice_of("%"), pair);
        } else {
            diag_help(diagnostic, "a label inside { } needs no unique number");
            asm_emit_unique(expander->out, 0, pair);
        }
        return pair.end;
    }
    // %0 is also a legal name for a register that the template declares.
    if (code[at] == '%' && ascii_is_digit(code[at + 1]) && !strstr(code, ".reg"))
        return expand_number(expander, at, at + 1);
    asm_copy(expander->out, (Span){at, at + 1});
    return at + 1;
}

void template_expand(CudaStatement *statement)
{
    AsmStatement *out = &statement->base;
    Expander expander = {statement, out, out->template.bytes, is_clang(statement->request)};
    const char *code = code_without_comments(out->arena, out->template);
    statement->substitutes = expander.is_clang ? statement->syntax->has_colon : out->operands.count;
    for (uint32_t at = 0; at < out->template.length;) {
        Span plain = {at, at + (uint32_t)strcspn(expander.text + at, "%")};
        asm_copy(out, plain);
        at = plain.end;
        if (at < out->template.length)
            at = (statement->substitutes ? expand_sign : copy_sign)(&expander, code, at);
    }
    asm_end_ptx(out);
}

const Origin *template_trace(AsmStatement *statement)
{
    const CUnit *unit = cuda_statement(statement)->unit;
    const CAsm *syntax = cuda_statement(statement)->syntax;
    ByteOrigins bytes = {0};
    literal_text(statement->arena, unit->tokens, syntax->literals, &bytes);
    Origin *origins = ARENA_NEW_ARRAY(statement->arena, Origin, bytes.count);
    for (uint32_t i = 0; i < bytes.count; i++) {
        ByteOrigin byte = bytes.items[i];
        const CToken *token = &unit->tokens[byte.token];
        origins[i] = (Origin){unit_locate(unit, token), byte.token,
                              .is_indirect = token->flags & TOKEN_FROM_MACRO};
        if (origins[i].is_indirect)
            continue;
        origins[i].location.span =
            (Span){token->offset + byte.span.start, token->offset + byte.span.end};
        if (!is_built_by_macro(unit, syntax))
            origins[i].quoting = literal_is_raw(token) ? QUOTING_RAW : QUOTING_ESCAPED;
    }
    return origins;
}

Slice template_spell(const AsmStatement *statement, Slice ptx)
{
    Text text = {.arena = statement->arena};
    for (size_t i = 0; i < ptx.length; i++) {
        char next = i + 1 < ptx.length ? ptx.bytes[i + 1] : '\0';
        text_append_char(&text, ptx.bytes[i]);
        if (ptx.bytes[i] == '%' && next == '#')
            i++;
        else if (ptx.bytes[i] == '%' && cuda_statement(statement)->substitutes &&
                 !ascii_is_digit(next))
            text_append_char(&text, '%');
    }
    return text_slice(&text);
}

const char *template_quote(Arena *arena, const Origin *origin, Slice text)
{
    bool is_raw = origin->quoting == QUOTING_RAW;
    Text quoted = {.arena = arena};
    for (const char *at = text.bytes; at < text.bytes + text.length; at++) {
        if (*at == '\n')
            text_append_string(&quoted, is_raw ? source_line_end(origin->location.source) : "\\n");
        else if (!is_raw && strchr("\t\"\\", *at))
            text_format(&quoted, "\\%c", *at == '\t' ? 't' : *at);
        else
            text_append_char(&quoted, *at);
    }
    return text_string(&quoted);
}
