// Reads the parts of an asm statement: asm volatile("template" : outputs : inputs : clobbers).
#include "host/cuda/expression.h"
#include "host/cuda/literal.h"
#include "host/cuda/scan.h"

typedef enum { PART_TEMPLATE, PART_OUTPUTS, PART_INPUTS, PART_CLOBBERS, PART_LABELS } Part;

typedef struct {
    CUnit *unit;
    CAsm *statement;
    uint32_t at;
} Reader;

static uint8_t peek(const Reader *reader)
{
    return reader->at < reader->statement->close ? reader->unit->tokens[reader->at].word : WORD_END;
}

static bool stop(const Reader *reader, const char *expected)
{
    reader->statement->expected = expected;
    reader->statement->stopped_at = reader->at;
    return false;
}

static bool read_literals(Reader *reader, const char *what, TokenRange *range, Slice *text)
{
    range->start = reader->at;
    while (peek(reader) == WORD_STRING)
        reader->at++;
    range->end = reader->at;
    *text = literal_text(reader->unit->arena, reader->unit->tokens, *range, NULL);
    return range->start < range->end || stop(reader, what);
}

static bool read_operand(Reader *reader, bool is_output)
{
    CUnit *unit = reader->unit;
    CAsmOperand operand = {.is_output = is_output,
                           .lacks_comma = unit->tokens[reader->at - 1].word == ')'};
    if (peek(reader) == '[') {
        operand.label = unit->tokens[reader->at + 1].name;
        reader->at = skip_token(unit, reader->at);
    }
    if (!read_literals(reader, "a constraint in quotes", &operand.constraint, &operand.letters))
        return false;
    if (peek(reader) != '(')
        return stop(reader, "the operand's expression in parentheses");
    operand.expression = inside(unit, reader->at);
    operand.value = expression_evaluate(unit, reader->statement->scope, operand.expression);
    reader->at = skip_token(unit, reader->at);
    VECTOR_PUSH(unit->arena, &reader->statement->operands, operand);
    return true;
}

static bool read_clobber(Reader *reader)
{
    CAsmClobber clobber;
    if (!read_literals(reader, "a clobber in quotes", &clobber.literals, &clobber.text))
        return false;
    VECTOR_PUSH(reader->unit->arena, &reader->statement->clobbers, clobber);
    return true;
}

static bool ends_part(uint8_t word)
{
    return word == ':' || word == WORD_SCOPE || word == WORD_END;
}

static bool read_list(Reader *reader, Part part)
{
    if (ends_part(peek(reader)))
        return true;
    for (;; reader->at += peek(reader) == ',') {
        if (!(part == PART_CLOBBERS ? read_clobber(reader)
                                    : read_operand(reader, part == PART_OUTPUTS)))
            return false;
        if (peek(reader) != ',' && peek(reader) != WORD_STRING && peek(reader) != '[')
            return ends_part(peek(reader)) || stop(reader, "a comma or a colon");
    }
}

// A matrix instruction has hundreds, so the vector is not left to grow.
static void reserve_operands(CUnit *unit, CAsm *statement)
{
    uint32_t count = 0;
    for (uint32_t at = statement->open + 1; at < statement->close; at = skip_token(unit, at))
        count += unit->tokens[at].word == '(';
    VECTOR_RESERVE(unit->arena, &statement->operands, count);
}

static void read_parts(Reader *reader)
{
    CAsm *statement = reader->statement;
    if (!read_literals(reader, "the template in quotes", &statement->literals, &statement->text))
        return;
    if (!ends_part(peek(reader))) {
        stop(reader, "a colon before the operands");
        return;
    }
    for (unsigned part = PART_TEMPLATE; peek(reader);) {
        statement->has_colon = true;
        part += peek(reader) == ':' ? 1 : 2;
        if (part >= PART_LABELS) {
            if (!statement->is_goto)
                stop(reader, "nothing after the clobbers");
            return;
        }
        reader->at++;
        if (!read_list(reader, (Part)part))
            return;
    }
}

bool asm_read(CUnit *unit, const CScope *scope, uint32_t keyword, CAsm *statement)
{
    uint32_t open = keyword + 1;
    for (; unit->tokens[open].flags & TOKEN_NAME && unit->tokens[open].word != WORD_ASM; open++) {
        statement->is_volatile |= unit->tokens[open].word == WORD_VOLATILE;
        statement->is_goto |= unit->tokens[open].word == WORD_GOTO;
    }
    if (unit->tokens[open].word != '(')
        return false;
    statement->keyword = keyword;
    statement->open = open;
    statement->close = unit_partner(unit, open);
    statement->scope = scope;
    Reader reader = {unit, statement, open + 1};
    if (statement->close > open) {
        reserve_operands(unit, statement);
        read_parts(&reader);
    } else {
        statement->text = slice_of("");
        reader.at = open;
        stop(&reader, "parentheses that match");
    }
    return true;
}
