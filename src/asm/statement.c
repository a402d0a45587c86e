#include "asm/statement.h"

#include <assert.h>
#include <inttypes.h>

#include "asm/code.h"

void asm_copy(AsmStatement *statement, Span written)
{
    assert(written.end <= statement->template.length);
    AsmPtx *ptx = &statement->ptx;
    VECTOR_RESERVE(statement->arena, &ptx->written, statement->template.length);
    text_append(&ptx->text,
                (Slice){statement->template.bytes + written.start, written.end - written.start});
    for (uint32_t at = written.start; at < written.end; at++)
        VECTOR_PUSH(statement->arena, &ptx->written, (Span){at, at + 1});
}

static Span emit(AsmStatement *statement, Slice text, Span written)
{
    AsmPtx *ptx = &statement->ptx;
    text_append(&ptx->text, text);
    for (size_t i = 0; i < text.length; i++)
        VECTOR_PUSH(statement->arena, &ptx->written, written);
    return (Span){ptx->written.count - (uint32_t)text.length, ptx->written.count};
}

void asm_emit(AsmStatement *statement, Slice text, Span written)
{
    emit(statement, text, written);
}

// snprintf() would take a tenth of the time that a file of matrix instructions needs.
static Slice spell_placeholder(char *end, uint32_t number, bool is_constant)
{
    char *start = end;
    do
        *--start = (char)('0' + number % 10);
    while (number /= 10);
    if (is_constant)
        *--start = '#';
    *--start = '%';
    return (Slice){start, (size_t)(end - start)};
}

void asm_emit_operand(AsmStatement *statement, uint32_t number, Span written)
{
    AsmOperand *operand =
        number < statement->operands.count ? &statement->operands.items[number] : NULL;
    bool is_constant = operand && operand->kind == ASM_CONSTANT;
    char room[sizeof "%#4294967295"];
    Slice text = is_constant && operand->is_known
                     ? slice_of(string_format(statement->arena, "%" PRId64, operand->value))
                     : spell_placeholder(room + sizeof room, number, is_constant);
    OperandUse use = {number, written, emit(statement, text, written)};
    VECTOR_PUSH(statement->arena, &statement->ptx.uses, use);
    if (operand)
        operand->is_used = true;
}

void asm_emit_unique(AsmStatement *statement, uint32_t number, Span written)
{
    Span span = emit(statement, slice_of(string_format(statement->arena, "%u", number)), written);
    VECTOR_PUSH(statement->arena, &statement->ptx.unique_numbers, span);
}

void asm_emit_unknown(AsmStatement *statement, AsmOperandKind kind, Span written)
{
    char room[sizeof "%#4294967295"];
    Span span =
        emit(statement, spell_placeholder(room + sizeof room, ASM_UNKNOWN, kind == ASM_CONSTANT),
             written);
    VECTOR_PUSH(statement->arena, &statement->ptx.unknowns, (UnknownPart){kind, span});
}

// Whether that span of the PTX is part of a longer word.
static bool is_glued(const AsmStatement *statement, Span span)
{
    Slice before = {statement->ptx.text.bytes, span.start};
    char last = before.length ? before.bytes[before.length - 1] : ' ';
    char next = statement->ptx.text.bytes[span.end];
    return ascii_is_in_name(last) || last == '.' || last == '%' || slice_ends_with(before, "::") ||
           ascii_is_in_name(next) || next == '.' || next == '%';
}

// Blanks the instruction around a placeholder of that kind, if it cannot be read with it. Returns
// whether it did.
static bool hide_if_unreadable(AsmStatement *statement, char *code, Span span, AsmOperandKind kind)
{
    bool is_unreadable = kind == ASM_TEXT || is_glued(statement, span);
    if (code[span.start] == ' ' || (!is_unreadable && kind != ASM_CONSTANT))
        return false;
    Span hidden = code_instruction_at(code, span.start);
    if (!is_unreadable && code[hidden.start] != '.')
        return false;
    size_t length = hidden.end - hidden.start;
    statement->scoping.hides_names |= code[hidden.start] == '.' || hidden.start == span.start ||
                                      memchr(code + hidden.start, ':', length);
    memset(code + hidden.start, ' ', length);
    memset(statement->ptx.text.bytes + hidden.start, ' ', length);
    return true;
}

void asm_end_ptx(AsmStatement *statement)
{
    AsmPtx *ptx = &statement->ptx;
    assert(ptx->written.count == ptx->text.length);
    char *code = code_without_comments(statement->arena, text_slice(&ptx->text));
    ptx->code = code;
    VECTOR_EACH (const OperandUse, use, &ptx->uses) {
        const AsmOperand *operand = use->operand < statement->operands.count
                                        ? &statement->operands.items[use->operand]
                                        : NULL;
        AsmOperandKind kind = operand ? operand->kind : ASM_ANYTHING;
        if (kind != ASM_REGISTER && !(kind == ASM_CONSTANT && operand->is_known) &&
            hide_if_unreadable(statement, code, use->span, kind))
            statement->skipped =
                "an operand of unknown value is part of an opcode, name or directive";
    }
    VECTOR_EACH (const UnknownPart, unknown, &ptx->unknowns) {
        if (!hide_if_unreadable(statement, code, unknown->span, unknown->kind))
            continue;
        statement->skipped = "a part of its text is known only when the program runs";
        statement->scoping.hides_names = true;
    }
}

void asm_give_up(AsmStatement *statement, const char *reason)
{
    statement->ptx = (AsmPtx){.text = {.arena = statement->arena}, .code = ""};
    statement->has_fault = statement->scoping.hides_names = true;
    if (reason)
        statement->skipped = reason;
}

const char *asm_operand_name(const AsmStatement *statement, uint32_t number)
{
    Slice placeholder = slice_of(string_format(statement->arena, "%%%u", number));
    return slice_copy(statement->arena, statement->host->spell(statement, placeholder));
}

int asm_operand_of(const AsmStatement *statement, const Symbol *symbol)
{
    const Name *name = symbol ? symbol->name : NULL;
    bool is_bound = name && name->stem && name->number < statement->operands.count &&
                    symbol == &statement->operands.items[name->number].symbol;
    return is_bound ? (int)name->number : -1;
}

int asm_operand_at(const AsmStatement *statement, Span span)
{
    VECTOR_EACH (const OperandUse, use, &statement->ptx.uses)
        if (span_compare(use->span, span) == 0 && use->operand < statement->operands.count)
            return (int)use->operand;
    return -1;
}

bool asm_is_numbered(const AsmStatement *statement, Span span)
{
    VECTOR_EACH (const Span, number, &statement->ptx.unique_numbers)
        if (number->start < span.end && span.start < number->end)
            return true;
    return false;
}
