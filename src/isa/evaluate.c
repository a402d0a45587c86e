#include "isa/evaluate.h"

#include <inttypes.h>

static int64_t attribute_of(IsaWordId word, IsaText key)
{
    ISA_EACH (IsaAttribute, attribute, attributes, isa_word(word)->attributes)
        if (attribute->key == key)
            return attribute->value;
    return 0;
}

static bool is_among(int64_t word, IsaRange words)
{
    ISA_EACH (IsaWordId, other, word_lists, words)
        if (*other == word)
            return true;
    return false;
}

// An operand's value can be anything, so arithmetic wraps and division never traps.
static int64_t calculate(IsaOperator op, int64_t left, int64_t right)
{
    switch (op) {
    case ISA_IFF:
        return !left == !right;
    case ISA_EQUAL:
        return left == right;
    case ISA_UNEQUAL:
        return left != right;
    case ISA_LESS:
        return left < right;
    case ISA_AT_MOST:
        return left <= right;
    case ISA_GREATER:
        return left > right;
    case ISA_AT_LEAST:
        return left >= right;
    case ISA_ADD:
        return (int64_t)((uint64_t)left + (uint64_t)right);
    case ISA_SUBTRACT:
        return (int64_t)((uint64_t)left - (uint64_t)right);
    case ISA_MULTIPLY:
        return (int64_t)((uint64_t)left * (uint64_t)right);
    case ISA_DIVIDE:
        return right > 0 ? left / right : 0;
    default:
        return right > 0 ? left % right : 0;
    }
}

int64_t isa_evaluate(IsaExprId id, const IsaContext *context)
{
    const IsaExpr *expr = isa_expr(id);
    switch ((IsaOperator)expr->op) {
    case ISA_NUMBER:
        return expr->value;
    case ISA_SLOT:
        return context->binding->words[expr->value];
    case ISA_CONTEXT:
        // No release stands for the newest, so this fact needs no module.
        if (expr->value == ISA_FACT_CUDA && !context->facts[ISA_FACT_CUDA])
            return INT32_MAX;
        return context->facts[expr->value];
    case ISA_OPERAND:
        return context->operand_property(context->operands, (unsigned)expr->value, expr->left);
    default:
        break;
    }
    int64_t left = isa_evaluate(expr->left, context);
    switch ((IsaOperator)expr->op) {
    case ISA_ATTRIBUTE:
        return attribute_of((IsaWordId)left, (IsaText)expr->value);
    case ISA_IN:
        return is_among(left, (IsaRange){expr->right, (uint32_t)expr->value});
    case ISA_NOT:
        return !left;
    case ISA_AND:
        return left && isa_evaluate(expr->right, context);
    case ISA_OR:
        return left || isa_evaluate(expr->right, context);
    case ISA_IMPLIES:
        return !left || isa_evaluate(expr->right, context);
    case ISA_CHOOSE:
        return isa_evaluate(left ? expr->right : (IsaExprId)expr->value, context);
    default:
        return calculate(expr->op, left, isa_evaluate(expr->right, context));
    }
}

static IsaVerdict negate(IsaVerdict verdict)
{
    if (verdict == ISA_UNDECIDED)
        return ISA_UNDECIDED;
    return verdict == ISA_TRUE ? ISA_FALSE : ISA_TRUE;
}

static IsaVerdict either(IsaVerdict a, IsaVerdict b)
{
    if (a == ISA_TRUE || b == ISA_TRUE)
        return ISA_TRUE;
    return a == ISA_FALSE && b == ISA_FALSE ? ISA_FALSE : ISA_UNDECIDED;
}

IsaVerdict isa_decide(IsaExprId id, const IsaContext *context)
{
    const IsaExpr *expr = isa_expr(id);
    if (!expr->is_per_statement)
        return isa_evaluate(id, context) ? ISA_TRUE : ISA_FALSE;
    switch (expr->op) {
    case ISA_OPERAND:
        return context->absent_properties >> expr->left & 1 ? ISA_FALSE : ISA_UNDECIDED;
    case ISA_NOT:
        return negate(isa_decide(expr->left, context));
    case ISA_OR:
        return either(isa_decide(expr->left, context), isa_decide(expr->right, context));
    case ISA_IMPLIES:
        return either(negate(isa_decide(expr->left, context)), isa_decide(expr->right, context));
    case ISA_AND:
        return negate(either(negate(isa_decide(expr->left, context)),
                             negate(isa_decide(expr->right, context))));
    default:
        return ISA_UNDECIDED;
    }
}

static void insert(Text *message, IsaExprId id, const IsaContext *context)
{
    const IsaExpr *expr = isa_expr(id);
    if (expr->op == ISA_OPERAND && expr->left == ISA_IS_PRESENT) {
        text_append_string(message, context->operand_texts[expr->value]);
        return;
    }
    int64_t value = isa_evaluate(id, context);
    if (!expr->is_word) {
        text_format(message, "%" PRId64, value);
        return;
    }
    // A modifier reads the same whether the message has "{type}" or ".{type}".
    if (message->length && message->bytes[message->length - 1] == '.')
        message->length--;
    text_format(message, "%s%s", value ? "." : "", isa_word_name((IsaWordId)value));
}

const char *isa_rule_message(Arena *arena, const IsaRule *rule, const IsaContext *context)
{
    Text message = {.arena = arena};
    Slice rest = slice_of(isa_text(rule->message));
    ISA_EACH (uint32_t, insertion, index_lists, rule->insertions) {
        text_append(&message, slice_split(&rest, '{'));
        slice_split(&rest, '}');
        insert(&message, *insertion, context);
    }
    text_append(&message, rest);
    return text_string(&message);
}
