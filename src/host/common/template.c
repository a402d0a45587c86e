#include "host/common/template.h"

#include "asm/origin.h"
#include "base/ascii.h"

// No statement has so many. It bounds what is made up for a template with unknown operands.
enum { MOST_OPERANDS = 1024 };

typedef struct {
    const Site *site;
    AsmStatement *out;
    Diagnostics *diagnostics;
    const char *text;
    uint32_t next_implicit; // the operand that Rust's next {} means
} Expander;

#define REPORT(expander, rule, written, ...)                                                       \
    ((expander)->out->has_fault = true,                                                            \
     asm_report((expander)->diagnostics, (expander)->out, rule, written, __VA_ARGS__).diagnostic)

static uint32_t emit_operand(const Expander *expander, unsigned long number, Span written)
{
    AsmStatement *out = expander->out;
    if (expander->site->has_unknown_operands && number >= MOST_OPERANDS) {
        asm_emit_unknown(out, ASM_TEXT, written);
        return written.end;
    }
    while (expander->site->has_unknown_operands && number >= out->operands.count)
        VECTOR_PUSH(out->arena, &out->operands,
                    (AsmOperand){.is_read = true, .is_written = true, .location = out->location});
    asm_emit_operand(out, (uint32_t)MIN(number, INT32_MAX), written);
    return written.end;
}

// `name` is what the operand would be called, which is the reference without any modifier.
static uint32_t emit_named(const Expander *expander, const char *name, Span written)
{
    const Site *site = expander->site;
    for (uint32_t i = 0; i < site->operands.count; i++)
        if (string_equals(site->operands.items[i].name, name))
            return emit_operand(expander, i, written);
    if (site->has_unknown_operands)
        return emit_operand(expander, expander->out->operands.count, written);
    REPORT(expander, RULE_ASM_OPERAND_NUMBER, written, "the statement has no operand %s", name);
    asm_emit(expander->out,
             slice_of(string_format(expander->out->arena, "%%%u", site->operands.count)), written);
    return written.end;
}

// Goes on as if the sign had been written twice.
static uint32_t report_lone_sign(const Expander *expander, uint32_t at)
{
    Span sign = {at, at + 1};
    const char doubled[] = {expander->text[at], expander->text[at], '\0'};
    Diagnostic *diagnostic =
        REPORT(expander, RULE_ASM_PERCENT, sign,
               "this %s names no operand; the sign itself is written %s", doubled + 1, doubled);
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "write %s", doubled);
    fix_keep_if(diagnostic, asm_edit_template(expander->out, fix, sign, slice_of(doubled)));
    asm_copy(expander->out, sign);
    return sign.end;
}

// Each of these takes the offset of a special sign, and returns where the template goes on.
static uint32_t expand_braced_dollar(const Expander *expander, uint32_t at)
{
    const char *inside = expander->text + at + 2;
    Slice rest = {inside, strcspn(inside, "} \t\n;")};
    Span written = {at, at + 3 + (uint32_t)rest.length};
    if (inside[rest.length] != '}')
        return report_lone_sign(expander, at);
    bool has_hole = strcspn(inside, HOLES) < rest.length;
    Slice number = slice_split(&rest, ':');
    if (has_hole) {
        asm_emit_unknown(expander->out, ASM_TEXT, written);
    } else if (!number.length && slice_is(rest, "uid")) {
        asm_emit_unique(expander->out, expander->site->span.start, written);
    } else if (!number.length && words_match("comment private", rest)) {
        asm_emit(expander->out, slice_of(slice_is(rest, "comment") ? "//" : "$L__"), written);
    } else if (!number.length || strspn(inside, "0123456789") != number.length) {
        REPORT(expander, RULE_ASM_PERCENT, written, "LLVM needs the number of an operand after ${");
        asm_emit(
            expander->out,
            slice_of(string_format(expander->out->arena, "%%%u", expander->out->operands.count)),
            written);
    } else {
        unsigned long operand = strtoul(inside, NULL, 10);
        if (rest.length && !words_match("r c n a", rest)) {
            Diagnostic *diagnostic = REPORT(expander, RULE_ASM_PERCENT, written,
                                            "LLVM has no modifier :%.*s for PTX", SLICE_ARGS(rest));
            const char *plain = string_format(expander->out->arena, "$%lu", operand);
            Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "write %s", plain);
            fix_keep_if(diagnostic,
                        asm_edit_template(expander->out, fix, written, slice_of(plain)));
        }
        emit_operand(expander, operand, written);
    }
    return written.end;
}

static uint32_t expand_number(const Expander *expander, uint32_t at)
{
    char *end;
    unsigned long number = strtoul(expander->text + at + 1, &end, 10);
    Span written = {at, (uint32_t)(end - expander->text)};
    if (*end != HOLE_INTEGER && *end != HOLE_TEXT)
        return emit_operand(expander, number, written);
    asm_emit_unknown(expander->out, ASM_TEXT, written);
    return written.end;
}

static uint32_t expand_dollar(const Expander *expander, uint32_t at)
{
    char next = expander->text[at + 1];
    if (ascii_is_digit(next))
        return expand_number(expander, at);
    if (next == '{')
        return expand_braced_dollar(expander, at);
    if (next == '$')
        asm_emit(expander->out, slice_of("$"), (Span){at, at + 2});
    else if (next == HOLE_INTEGER || next == HOLE_TEXT || (next && strchr("(|)", next)))
        asm_emit_unknown(expander->out, ASM_TEXT, (Span){at, at + 2});
    else
        return report_lone_sign(expander, at);
    return at + 2;
}

// To LLVM a % is plain text, so what nvcc would need is a fault here.
static uint32_t expand_percent(const Expander *expander, uint32_t at)
{
    const char *text = expander->text + at;
    AsmStatement *out = expander->out;
    bool is_number = ascii_is_digit(text[1]) && !strstr(expander->text, ".reg");
    if (ascii_is_digit(text[1]) && expander->site->syntax == SYNTAX_NVVM)
        return expand_number(expander, at);
    bool is_in_comment = false;
    for (const char *before = text;
         before > expander->text && *before != '\n' && text - before < 200; before--)
        is_in_comment |= before[0] == '/' && before[-1] == '/';
    if (is_in_comment || (!is_number && !(text[1] == '%' && ascii_is_letter(text[2])))) {
        asm_copy(out, (Span){at, at + 1});
        return at + 1;
    }
    Span written = {at, is_number ? at + 1 + (uint32_t)strspn(text + 1, "0123456789") : at + 2};
    Slice meant = is_number
                      ? site_spell(expander->site, out->arena, (Slice){text, written.end - at})
                      : slice_of("%");
    Diagnostic *diagnostic = REPORT(expander, RULE_ASM_PERCENT, written,
                                    "%.*s reaches the assembler as it is; here it is written %.*s",
                                    (int)(written.end - at), text, SLICE_ARGS(meant));
    Fix *fix =
        diag_fix(diagnostic, is_number ? FIX_UNSAFE : FIX_SAFE, "write %.*s", SLICE_ARGS(meant));
    fix_keep_if(diagnostic, asm_edit_template(out, fix, written, meant));
    if (is_number)
        return expand_number(expander, at);
    asm_emit(out, meant, written);
    return written.end;
}

static uint32_t expand_nvvm_brace(const Expander *expander, uint32_t at)
{
    const char *text = expander->text + at;
    size_t letters = text[1] == '$' ? strspn(text + 2, "rw") : 0;
    size_t length =
        2 + letters + (letters ? strspn(text + 2 + letters, "0123456789" HOLES) : 0) + 1;
    Span written = {at, at + (uint32_t)length};
    if (!letters || text[length - 1] != '}') {
        asm_copy(expander->out, (Span){at, at + 1});
        return at + 1;
    }
    if (strcspn(text, HOLES) >= length)
        return emit_named(expander, slice_copy(expander->out->arena, (Slice){text, length}),
                          written);
    asm_emit_unknown(expander->out, ASM_TEXT, written);
    return written.end;
}

static uint32_t expand_rust_brace(Expander *expander, uint32_t at)
{
    const char *text = expander->text + at;
    if (text[1] == text[0]) {
        asm_emit(expander->out, (Slice){text, 1}, (Span){at, at + 2});
        return at + 2;
    }
    const char *start = text + 1 + strspn(text + 1, " "), *end = ascii_skip_name(start);
    const char *close = *end == ':' ? ascii_skip_name(end + 1) : end;
    close += strspn(close, " ");
    if (*text == '{' && (*close == HOLE_TEXT || *close == HOLE_INTEGER)) {
        asm_give_up(expander->out, "a reference to an operand is known only to the compiler");
        return (uint32_t)expander->out->template.length;
    }
    if (*text == '}' || *close != '}')
        return report_lone_sign(expander, at);
    Span written = {at, (uint32_t)(close + 1 - expander->text)};
    if (end > start && !ascii_is_digit(*start))
        return emit_named(expander,
                          string_format(expander->out->arena, "{%.*s}", (int)(end - start), start),
                          written);
    if (end > start)
        return emit_operand(expander, strtoul(start, NULL, 10), written);
    // Rewriting a {} would change what all the later ones mean.
    expander->site->template.origins.items[at].quoting = 0;
    return emit_operand(expander, expander->next_implicit++, written);
}

// Whether the hole follows a comma, and the next comma or the end of the instruction follows it.
static bool is_whole_operand(const Expander *expander, uint32_t at)
{
    const char *before = expander->text + at, *after = before + 1 + strspn(before + 1, " ");
    while (before > expander->text && before[-1] == ' ')
        before--;
    return expander->site->takes_holes_as_operands && before > expander->text &&
           before[-1] == ',' && (*after == ',' || *after == ';');
}

static uint32_t expand_sign(Expander *expander, uint32_t at)
{
    char sign = expander->text[at];
    if (sign == HOLE_INTEGER || sign == HOLE_TEXT) {
        asm_emit_unknown(expander->out,
                         sign == HOLE_INTEGER             ? ASM_CONSTANT
                         : is_whole_operand(expander, at) ? ASM_ANYTHING
                                                          : ASM_TEXT,
                         (Span){at, at + 1});
        return at + 1;
    }
    return sign == '%'                             ? expand_percent(expander, at)
           : sign == '$'                           ? expand_dollar(expander, at)
           : expander->site->syntax == SYNTAX_NVVM ? expand_nvvm_brace(expander, at)
                                                   : expand_rust_brace(expander, at);
}

void site_expand(const Site *site, AsmStatement *statement, Diagnostics *diagnostics)
{
    static const char *const SIGNS[] = {[SYNTAX_LLVM] = HOLES "%$",
                                        [SYNTAX_NVVM] = HOLES "%${",
                                        [SYNTAX_RUST] = HOLES "%{}",
                                        [SYNTAX_PLAIN] = HOLES};
    Expander expander = {site, statement, diagnostics, statement->template.bytes};
    for (uint32_t at = 0; at < statement->template.length;) {
        Span plain = {at, at + (uint32_t)strcspn(expander.text + at, SIGNS[site->syntax])};
        asm_copy(statement, plain);
        at = plain.end < statement->template.length ? expand_sign(&expander, plain.end) : plain.end;
    }
    asm_end_ptx(statement);
}

Slice site_spell(const Site *site, Arena *arena, Slice ptx)
{
    const char *doubled = site->syntax == SYNTAX_RUST    ? "{}"
                          : site->syntax == SYNTAX_PLAIN ? ""
                                                         : "$";
    Text text = {.arena = arena};
    for (char *at = slice_copy(arena, ptx); *at;) {
        const char *digits = at + 1 + (at[1] == '#');
        if (*at != '%' || !ascii_is_digit(*digits)) {
            text_format(&text, "%.*s", strchr(doubled, *at) ? 2 : 1, (char[]){*at, *at});
            at++;
            continue;
        }
        unsigned long number = strtoul(digits, &at, 10);
        if (number == ASM_UNKNOWN)
            text_append_char(&text, HOLE_INTEGER); // which no literal can write
        else if (number < site->operands.count)
            text_append_string(&text, site->operands.items[number].name);
        else
            text_format(&text, site->syntax == SYNTAX_RUST ? "{%lu}" : "$%lu", number);
    }
    return text_slice(&text);
}
