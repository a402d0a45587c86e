// What the compiler at hand takes, and the other one or another host refuses.
#include "host/cuda/lex.h"
#include "inline/hazards.h"

static Diagnostic *report_spelling(Inspection *inspection, Location location, const char *what)
{
    return REPORT_AT(inspection, RULE_ASM_COMPILER_SPECIFIC, location,
                     "%s takes %s, but %s does not", compiler_name(inspection), what,
                     is_clang(inspection) ? "nvcc" : "clang");
}

// The length of what only this compiler takes at a % sign, or 0.
static uint32_t specific_sign_length(const Inspection *inspection, const AsmStatement *statement,
                                     const char *sign)
{
    const char *end = sign + 1;
    if (is_clang(inspection) && *end == '[')
        return (uint32_t)strcspn(sign, "]") + (strchr(sign, ']') != NULL);
    while (lex_is_name_character(*end))
        end++;
    // With colons and no operands, nvcc copies the template and clang expands it.
    bool is_specific = is_clang(inspection) ? lex_is_letter(sign[1]) ||
                                                  (sign[1] == '%' && !statement->operands.count)
                                            : lex_is_letter(sign[1]);
    return is_specific ? MAX((uint32_t)(end - sign), 2) : 0;
}

static void check_signs(Inspection *inspection, Snippet *snippet)
{
    const AsmStatement *statement = snippet->statement;
    const char *text = statement->text.bytes;
    for (const char *sign = text; statement->has_colon && (sign = strchr(sign, '%'));
         sign += 1 + (sign[1] == '%')) {
        uint32_t start = (uint32_t)(sign - text);
        Span span = {start, start + specific_sign_length(inspection, statement, sign)};
        if (span.end == start)
            continue;
        Diagnostic *diagnostic = report_spelling(
            inspection, place_in_template(inspection, snippet, span),
            string_format(inspection->unit->arena, "%.*s here", (int)(span.end - start), sign));
        if (!statement->operands.count) {
            diag_help(diagnostic,
                      "no spelling suits both in a statement with colons and no operands");
        } else if (!is_clang(inspection)) {
            Fix *fix = diag_fix(diagnostic, FIX_SAFE, "double the %%");
            fix_keep_if(diagnostic, edit_template(inspection, snippet, fix,
                                                  (Span){start, start + 1}, slice_of("%%")));
        }
    }
}

static void check_constraint(Inspection *inspection, Snippet *snippet, uint32_t index)
{
    const AsmOperand *operand = &snippet->statement->operands.items[index];
    const AsmBinding *binding = &snippet->bindings[index];
    Arena *arena = inspection->unit->arena;
    Location location = unit_locate_range(inspection->unit, operand->constraint);
    const char *letters = operand->letters.bytes + strspn(operand->letters.bytes, "=+&");
    bool is_common = !letters[1] && !lex_is_digit(*letters) &&
                     (binding->kind == BINDING_REGISTER || *letters == 'n');
    CType type = operand->value.type;
    if (!is_common) {
        Diagnostic *diagnostic = report_spelling(
            inspection, location, string_format(arena, "the constraint \"%s\"", letters));
        if (string_equals(letters, "i"))
            fix_with_letter(inspection, snippet, diagnostic, index, 'n');
    } else if (binding->kind == BINDING_REGISTER && (type.kind || type.indirection) &&
               letter_for_type(type) != *letters) {
        diag_help(
            report_spelling(inspection, location,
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
static TokenRange type_spelling(const CUnit *unit, const AsmStatement *statement,
                                TokenRange expression)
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
    const CDeclaration *variable = variable_at(unit, statement->scope, first);
    return variable ? variable->specifiers : (TokenRange){0};
}

static void check_long(Inspection *inspection, const Snippet *snippet, uint32_t index)
{
    const CUnit *unit = inspection->unit;
    const AsmOperand *operand = &snippet->statement->operands.items[index];
    CType type = operand->value.type;
    if (snippet->bindings[index].letter != 'l' || type.kind != CTYPE_INTEGER || type.indirection ||
        !spells_plain_long(unit, type_spelling(unit, snippet->statement, operand->expression)))
        return;
    diag_help(REPORT_AT(inspection, RULE_ASM_LONG_OPERAND,
                        unit_locate_range(unit, operand->expression),
                        "\"l\" needs 64 bits, but %s is a long, which has 32 on Windows",
                        unit_spell(unit, unit->arena, operand->expression)),
              "use long long or a type such as uint64_t");
}

static void check_snippet(Inspection *inspection, Snippet *snippet)
{
    const AsmStatement *statement = snippet->statement;
    check_signs(inspection, snippet);
    for (uint32_t i = 0; i < statement->operands.count; i++) {
        check_constraint(inspection, snippet, i);
        check_long(inspection, snippet, i);
    }
    VECTOR_EACH (const AsmClobber, clobber, &statement->clobbers)
        if (is_clang(inspection) && slice_is(clobber->text, "cc"))
            report_spelling(inspection, unit_locate_range(inspection->unit, clobber->literals),
                            "the clobber \"cc\"");
}

void portable_check(Inspection *inspection, Fragment *fragment)
{
    const RuleSet *rules = inspection->request->rules;
    if (!rules->enabled[RULE_ASM_COMPILER_SPECIFIC] && !rules->enabled[RULE_ASM_LONG_OPERAND])
        return;
    VECTOR_EACH (Snippet, snippet, &fragment->snippets)
        if (!snippet->has_fault)
            check_snippet(inspection, snippet);
}
