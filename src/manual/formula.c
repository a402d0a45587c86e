// Evaluates formulas by precedence climbing, and searches for the formula of a truth table.
#include "manual/formula.h"

#include <stdlib.h>

#include "base/ascii.h"

typedef struct {
    const char *at;
    const FormulaVariable *variables;
    const char *problem;
} Evaluator;

static uint64_t read_operation(Evaluator *evaluator, size_t level);

static char peek(Evaluator *evaluator)
{
    evaluator->at += strspn(evaluator->at, " \t");
    return evaluator->problem ? '\0' : *evaluator->at;
}

static uint64_t fail(Evaluator *evaluator, const char *problem)
{
    if (!evaluator->problem)
        evaluator->problem = problem;
    return 0;
}

static uint64_t read_word(Evaluator *evaluator)
{
    Slice word = {evaluator->at, (size_t)(ascii_skip_name(evaluator->at) - evaluator->at)};
    evaluator->at += word.length;
    if (word.length && strspn(word.bytes, "0123456789") == word.length)
        return strtoull(word.bytes, NULL, 10);
    for (const FormulaVariable *variable = evaluator->variables; variable->name; variable++)
        if (slice_is(word, variable->name))
            return variable->value;
    return fail(evaluator, word.length ? "it has an unknown name" : "an operand is missing");
}

static uint64_t read_operand(Evaluator *evaluator)
{
    char first = peek(evaluator);
    if (first != '~' && first != '(')
        return read_word(evaluator);
    evaluator->at++;
    if (first == '~')
        return ~read_operand(evaluator);
    uint64_t value = read_operation(evaluator, 0);
    if (peek(evaluator) != ')')
        return fail(evaluator, "a ')' is missing");
    evaluator->at++;
    return value;
}

static uint64_t apply(char sign, uint64_t left, uint64_t right)
{
    switch (sign) {
    case '|':
        return left | right;
    case '^':
        return left ^ right;
    case '&':
        return left & right;
    case '+':
        return left + right;
    case '*':
        return left * right;
    default:
        return !right ? 0 : sign == '/' ? left / right : left % right;
    }
}

static uint64_t read_operation(Evaluator *evaluator, size_t level)
{
    static const char SIGNS[][4] = {"|", "^", "&", "+", "*/%"}; // loosest first
    if (level == COUNT_OF(SIGNS))
        return read_operand(evaluator);
    uint64_t value = read_operation(evaluator, level + 1);
    for (char sign; (sign = peek(evaluator)) && strchr(SIGNS[level], sign);) {
        evaluator->at++;
        value = apply(sign, value, read_operation(evaluator, level + 1));
    }
    return value;
}

const char *formula_evaluate(const char *formula, const FormulaVariable *variables, uint64_t *value)
{
    // This bounds the recursion too.
    if (strlen(formula) > LONGEST_FORMULA)
        return "it has more than 1,000 characters";
    Evaluator evaluator = {formula, variables};
    *value = read_operation(&evaluator, 0);
    if (peek(&evaluator))
        fail(&evaluator, *evaluator.at == ')' ? "a '(' is missing" : "an operator is missing");
    return evaluator.problem;
}

// Truth tables

// Each input's own table. A formula applied to these gives the formula's.
static const FormulaVariable INPUTS[] = {{"a", 0xF0}, {"b", 0xCC}, {"c", 0xAA}, {0}};

const char *formula_to_truth_table(const char *formula, uint8_t *table)
{
    if (formula[strspn(formula, "abc0~&|^() \t")])
        return "it may hold only a, b, c, 0, ~, &, |, ^ and parentheses";
    uint64_t value = 0;
    const char *problem = formula_evaluate(formula, INPUTS, &value);
    *table = (uint8_t)value;
    return problem;
}

enum { TABLE_COUNT = 256 };
// Few inputs count most. Among equals, a sum of products reads best.
enum { COST_OF_INPUT = 12, COST_OF_NOT = 8, COST_OF_XOR = 5, COST_OF_OR = 1 };

// The cheapest way that is known to a table. A cost of 0 means that there is none yet.
typedef struct {
    unsigned cost;
    char sign; // an operator, or the name of an input
    uint8_t left, right;
} Derivation;

static bool improve(Derivation *known, Derivation other)
{
    bool is_better = !known->cost || other.cost < known->cost;
    if (is_better)
        *known = other;
    return is_better;
}

static bool combine_all(Derivation *best)
{
    bool has_changed = false;
    for (int x = TABLE_COUNT - 1; x >= 0; x--) {
        if (!best[x].cost)
            continue;
        has_changed |=
            improve(&best[(uint8_t)~x], (Derivation){best[x].cost + COST_OF_NOT, '~', (uint8_t)x});
        for (int y = x - 1; y >= 0; y--) {
            for (const char *sign = "|&^"; *sign && best[y].cost; sign++) {
                unsigned cost = best[x].cost + best[y].cost + (*sign == '^' ? COST_OF_XOR : 0) +
                                (*sign == '|' ? COST_OF_OR : 0);
                has_changed |= improve(&best[apply(*sign, (uint64_t)x, (uint64_t)y)],
                                       (Derivation){cost, *sign, (uint8_t)x, (uint8_t)y});
            }
        }
    }
    return has_changed;
}

static const char *spell(Arena *arena, const Derivation *best, uint8_t table, bool is_operand);

// The operands of a chain such as a ^ b ^ c.
static void add_operands(Arena *arena, Strings *operands, const Derivation *best, uint8_t table,
                         char sign)
{
    if (best[table].sign == sign) {
        add_operands(arena, operands, best, best[table].left, sign);
        add_operands(arena, operands, best, best[table].right, sign);
    } else {
        VECTOR_PUSH(arena, operands, spell(arena, best, table, true));
    }
}

static int compare_operands(const void *a, const void *b)
{
    const char *left = *(const char *const *)a, *right = *(const char *const *)b;
    return strcmp(left + strspn(left, "~("), right + strspn(right, "~("));
}

static const char *spell(Arena *arena, const Derivation *best, uint8_t table, bool is_operand)
{
    Derivation step = best[table];
    if (ascii_is_letter(step.sign))
        return string_format(arena, "%c", step.sign);
    if (step.sign == '~')
        return string_format(arena, "~%s", spell(arena, best, step.left, true));
    Strings operands = {0};
    add_operands(arena, &operands, best, table, step.sign);
    VECTOR_SORT(&operands, compare_operands);
    const char *chain = operands.items[0];
    for (uint32_t i = 1; i < operands.count; i++)
        chain = string_format(arena, "%s %c %s", chain, step.sign, operands.items[i]);
    return is_operand ? string_format(arena, "(%s)", chain) : chain;
}

const char *formula_of_truth_table(Arena *arena, uint8_t table)
{
    if (table == 0 || table == UINT8_MAX)
        return table ? "~0" : "0";
    Derivation best[TABLE_COUNT] = {0};
    for (const FormulaVariable *input = INPUTS; input->name; input++)
        best[input->value] = (Derivation){COST_OF_INPUT, *input->name};
    while (combine_all(best))
        continue;
    return spell(arena, best, table, false);
}
