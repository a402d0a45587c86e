// What the compiler at hand takes, and the other one or another host refuses.
#include "base/ascii.h"
#include "cudalint/rules.h"
#include "host/cuda/inline/edit.h"
#include "host/cuda/inline/letters.h"

static Diagnostic *report_spelling(const CudaStatement *statement, Location location,
                                   const char *what)
{
    return diag_report_at(cuda_findings(statement), RULE_ASM_COMPILER_SPECIFIC, location,
                          "%s takes %s, but %s does not", compiler_name(statement->request), what,
                          is_clang(statement->request) ? "nvcc" : "clang");
}

// The length of what only this compiler takes at a % sign, or 0.
static uint32_t specific_sign_length(const CudaStatement *statement, const char *sign)
{
    const char *end = sign + 1;
    if (is_clang(statement->request) && *end == '[')
        return (uint32_t)strcspn(sign, "]") + (strchr(sign, ']') != NULL);
    while (ascii_is_in_name(*end))
        end++;
    // With colons and no operands, nvcc copies the template and clang expands it.
    bool is_specific =
        is_clang(statement->request)
            ? ascii_is_letter(sign[1]) || (sign[1] == '%' && !statement->syntax->operands.count)
            : ascii_is_letter(sign[1]);
    return is_specific ? MAX((uint32_t)(end - sign), 2) : 0;
}

static void check_signs(CudaStatement *statement)
{
    const CAsm *syntax = statement->syntax;
    const char *text = syntax->text.bytes;
    for (const char *sign = text; syntax->has_colon && (sign = strchr(sign, '%'));
         sign += 1 + (sign[1] == '%')) {
        uint32_t start = (uint32_t)(sign - text);
        Span span = {start, start + specific_sign_length(statement, sign)};
        if (span.end == start)
            continue;
        Diagnostic *diagnostic = report_spelling(
            statement, asm_locate(&statement->base, span),
            string_format(statement->unit->arena, "%.*s here", (int)(span.end - start), sign));
        if (!syntax->operands.count) {
            diag_help(diagnostic,
                      "no spelling suits both in a statement with colons and no operands");
        } else if (!is_clang(statement->request)) {
            Fix *fix = diag_fix(diagnostic, FIX_SAFE, "double the %%");
            fix_keep_if(diagnostic, asm_edit_template(&statement->base, fix,
                                                      (Span){start, start + 1}, slice_of("%%")));
        }
    }
}

static void check_constraint(CudaStatement *statement, uint32_t index)
{
    const CAsmOperand *operand = &statement->syntax->operands.items[index];
    bool is_register = statement->base.operands.items[index].kind == ASM_REGISTER;
    Arena *arena = statement->unit->arena;
    Location location = unit_locate_range(statement->unit, operand->constraint);
    const char *letters = constraint_letters(operand);
    bool is_common = !letters[1] && !ascii_is_digit(*letters) && (is_register || *letters == 'n');
    CType type = operand->value.type;
    if (!is_common) {
        Diagnostic *diagnostic = report_spelling(
            statement, location, string_format(arena, "the constraint \"%s\"", letters));
        if (string_equals(letters, "i"))
            offer_constraint(statement, diagnostic, index, NULL, 'n');
    } else if (is_register && (type.kind || type.indirection) &&
               letter_for_type(type) != *letters) {
        diag_help(
            report_spelling(statement, location,
                            string_format(arena, "\"%c\" for an operand of this type", *letters)),
            "nvcc needs %s", letter_takes(*letters));
    }
}

static bool spells_plain_long(const CUnit *unit, TokenRange range)
{
    unsigned longs = 0;
    for (uint32_t at = range.start; at < range.end; at++) {
        uint8_t word = unit->tokens[at].word;
        if (word == '*' || word == WORD_DOUBLE || word == '<')
            return false;
        longs += word == WORD_LONG;
    }
    return longs == 1;
}

// The tokens that give the operand its type: a cast, or the declaration of a variable.
static TokenRange type_spelling(const CUnit *unit, const CAsm *syntax, TokenRange expression)
{
    uint32_t first = expression.start;
    if (unit->tokens[first].word == '(')
        return (TokenRange){first + 1, unit_partner(unit, first)};
    if (unit->tokens[first].word == WORD_CAST) {
        uint32_t end = first;
        while (end < expression.end && unit->tokens[end].word != '>')
            end++;
        return (TokenRange){first + 2, end};
    }
    const CDeclaration *variable = variable_at(unit, syntax->scope, first);
    return variable ? variable->specifiers : (TokenRange){0};
}

static void check_long(CudaStatement *statement, uint32_t index)
{
    const CUnit *unit = statement->unit;
    const CAsmOperand *operand = &statement->syntax->operands.items[index];
    CType type = operand->value.type;
    TokenRange expression = operand->expression;
    uint32_t name = unit->tokens[expression.start].word == '('
                        ? unit_partner(unit, expression.start) + 1
                        : expression.start;
    // Where long has no known size it has no type either, but a lone name or its cast is plain.
    bool is_integer =
        type.kind == CTYPE_INTEGER || (!unit->long_size && name + 1 == expression.end);
    if (*constraint_letters(operand) != 'l' || !is_integer || type.indirection ||
        !spells_plain_long(unit, type_spelling(unit, statement->syntax, expression)))
        return;
    diag_help(diag_report_at(cuda_findings(statement), RULE_ASM_LONG_OPERAND,
                             unit_locate_range(unit, operand->expression),
                             "\"l\" needs 64 bits, but %s is a long, which has 32 on Windows",
                             unit_spell(unit, unit->arena, operand->expression)),
              "use long long or a type such as uint64_t");
}

static void check_statement(CudaStatement *statement)
{
    check_signs(statement);
    for (uint32_t i = 0; i < statement->syntax->operands.count; i++) {
        check_constraint(statement, i);
        check_long(statement, i);
    }
    VECTOR_EACH (const CAsmClobber, clobber, &statement->syntax->clobbers)
        if (is_clang(statement->request) && slice_is(clobber->text, "cc"))
            report_spelling(statement, unit_locate_range(statement->unit, clobber->literals),
                            "the clobber \"cc\"");
}

void portable_check(const AsmBlock *block)
{
    VECTOR_EACH (AsmStatement *const, statement, &block->statements) {
        const bool *enabled = cuda_statement(*statement)->request->base.rules->enabled;
        if (!(*statement)->has_fault &&
            (enabled[RULE_ASM_COMPILER_SPECIFIC] || enabled[RULE_ASM_LONG_OPERAND]))
            check_statement(cuda_statement(*statement));
    }
}
