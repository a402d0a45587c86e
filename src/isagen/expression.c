// Compiles expressions, by precedence climbing.
#include "isa/form.h"
#include "isagen/isagen.h"

enum { DEEPEST_LET = 16 };

typedef enum {
    LEVEL_IFF,
    LEVEL_IMPLIES,
    LEVEL_CHOOSE,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_COMPARE,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_TERM,
} Level;

static const struct {
    const char *text;
    IsaOperator op;
    Level level;
} BINARY[] = {
    {"<=>", ISA_IFF, LEVEL_IFF},
    {"=>", ISA_IMPLIES, LEVEL_IMPLIES},
    {"|", ISA_OR, LEVEL_OR},
    {"&", ISA_AND, LEVEL_AND},
    {"==", ISA_EQUAL, LEVEL_COMPARE},
    {"!=", ISA_UNEQUAL, LEVEL_COMPARE},
    {"<", ISA_LESS, LEVEL_COMPARE},
    {"<=", ISA_AT_MOST, LEVEL_COMPARE},
    {">", ISA_GREATER, LEVEL_COMPARE},
    {">=", ISA_AT_LEAST, LEVEL_COMPARE},
    {"+", ISA_ADD, LEVEL_SUM},
    {"-", ISA_SUBTRACT, LEVEL_SUM},
    {"*", ISA_MULTIPLY, LEVEL_PRODUCT},
    {"/", ISA_DIVIDE, LEVEL_PRODUCT},
    {"%", ISA_REMAINDER, LEVEL_PRODUCT},
};

static const char *const PROPERTIES[ISA_PROPERTY_COUNT] = {
    [ISA_IS_PRESENT] = "present",
    [ISA_IS_CONSTANT] = "constant",
    [ISA_IS_REGISTER] = "register",
    [ISA_IS_VARIABLE] = "variable",
    [ISA_IS_OPAQUE] = "opaque",
    [ISA_IS_SINK] = "sink",
    [ISA_IS_VECTOR] = "vector",
    [ISA_IS_NEGATED] = "negated",
    [ISA_HAS_SELECTOR] = "selector",
    [ISA_HAS_OFFSET] = "offset",
    [ISA_HAS_PREDICATE] = "predicate",
    [ISA_VALUE] = "value",
    [ISA_PERCENT] = "percent",
    [ISA_BITS] = "bits",
    [ISA_TYPE] = "type",
    [ISA_COUNT] = "count",
    [ISA_SPACE] = "space",
};

static const char *const FACTS[ISA_FACT_COUNT] = {
    [ISA_FACT_PTX] = "ptx",
    [ISA_FACT_SM] = "sm",
    [ISA_FACT_GPU] = "gpu",
    [ISA_FACT_CUDA] = "cuda",
    [ISA_FACT_LANE_MASK_BITS] = "lane_mask_bits",
    [ISA_FACT_ADDRESS_SIZE] = "address_size",
    [ISA_FACT_INDEPENDENT_TEXTURES] = "independent_textures",
    [ISA_FACT_IN_KERNEL] = "in_kernel",
};

static IsaExprId level_read(Cursor *cursor, Scope *scope, Level level);

static int index_of(const char *const names[], size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (string_equals(names[i], name))
            return (int)i;
    return -1;
}

static void inherit(IsaExpr *expr, IsaExprId part)
{
    expr->slots |= isa_expr(part)->slots;
    expr->operands |= isa_expr(part)->operands;
    expr->is_per_statement |= isa_expr(part)->is_per_statement;
    expr->names_facts |= isa_expr(part)->names_facts;
}

// Equal expressions are stored once, which shrinks the table tenfold.
static IsaExprId emit(IsaExpr expr)
{
    for (IsaExprId id = isa.exprs.count - 1; id > 0; id--) {
        const IsaExpr *other = isa_expr(id);
        if (other->left == expr.left && other->right == expr.right && other->op == expr.op &&
            other->value == expr.value && other->is_word == expr.is_word)
            return id;
    }
    EMIT(exprs, expr);
    return isa.exprs.count - 1;
}

static IsaExprId emit_over(IsaExpr expr, IsaExprId left, IsaExprId right)
{
    expr.left = left;
    inherit(&expr, left);
    if (right) {
        expr.right = right;
        inherit(&expr, right);
    }
    return emit(expr);
}

IsaExprId number_emit(int64_t value)
{
    return emit((IsaExpr){.op = ISA_NUMBER, .value = value});
}

IsaExprId conjunction_emit(IsaExprId left, IsaExprId right)
{
    return left && right ? emit_over((IsaExpr){.op = ISA_AND}, left, right) : left + right;
}

static IsaExprId word_emit(IsaWordId word)
{
    return emit((IsaExpr){.op = ISA_NUMBER, .is_word = true, .value = word});
}

// A bare word is no condition: it is the name of a slot that this form lacks.
static IsaExprId as_slot(const Cursor *cursor, IsaExprId id)
{
    const IsaExpr *expr = isa_expr(id);
    if (expr->op != ISA_NUMBER || !expr->is_word || !expr->value)
        return id;
    if (!cursor->line->is_shared)
        fail(cursor->line, "the form has no slot %s", isa_word_name((IsaWordId)expr->value));
    return word_emit(0);
}

static IsaExprId operand_read(Cursor *cursor, int id)
{
    int property = ISA_IS_PRESENT;
    if (cursor_accept(cursor, ".")) {
        const char *name = cursor_take(cursor, TOKEN_WORD);
        property = index_of(PROPERTIES, ISA_PROPERTY_COUNT, name);
        if (property < 0)
            fail(cursor->line, "an operand has no '%s'", name);
    }
    return emit((IsaExpr){.op = ISA_OPERAND,
                          .is_word = property == ISA_TYPE || property == ISA_SPACE,
                          .is_per_statement = true,
                          .operands = 1U << id,
                          .left = (uint32_t)property,
                          .value = id});
}

// A form's own `let` hides a shared one.
static IsaExprId let_read(const char *name, Scope *scope)
{
    for (uint32_t i = scope->lets.count; i-- > 0;) {
        Cursor cursor = cursor_on(&scope->lets.items[i]);
        if (!cursor_accept(&cursor, name))
            continue;
        if (++scope->let_depth > DEEPEST_LET)
            fail(cursor.line, "%s is defined by itself", name);
        cursor_expect(&cursor, "=");
        IsaExprId id = expression_read(&cursor, scope);
        cursor_expect_end(&cursor);
        scope->let_depth--;
        return id;
    }
    return 0;
}

static IsaExprId name_read(Cursor *cursor, Scope *scope)
{
    const char *name = cursor_take(cursor, TOKEN_WORD);
    int slot = isa_find_slot(scope->form, name);
    if (slot >= 0)
        return emit((IsaExpr){.op = ISA_SLOT, .is_word = true, .slots = 1U << slot, .value = slot});
    IsaExprId let = let_read(name, scope);
    if (let)
        return let;
    int operand = index_of(scope->operands.items, scope->operands.count, name);
    if (operand >= 0)
        return operand_read(cursor, operand);
    int fact = index_of(FACTS, ISA_FACT_COUNT, name);
    if (fact >= 0)
        return emit((IsaExpr){.op = ISA_CONTEXT,
                              .is_per_statement = fact == ISA_FACT_IN_KERNEL,
                              .names_facts = fact != ISA_FACT_CUDA,
                              .value = fact});
    bool is_absent = cursor->line->is_shared && is_name_in_some_form(name);
    if (!word_find(name) && !is_absent && !string_equals(name, "none"))
        fail(cursor->line, "unknown name '%s'", name);
    Cursor ahead = *cursor;
    if (is_absent && cursor_accept(&ahead, ".") && !isa_word(word_find(name))->bits &&
        index_of(PROPERTIES, ISA_PROPERTY_COUNT, cursor_take(&ahead, TOKEN_WORD)) >= 0) {
        *cursor = ahead;
        return word_emit(0);
    }
    return word_emit(word_find(name));
}

IsaExprId term_read(Cursor *cursor, Scope *scope)
{
    int64_t number = 0;
    if (cursor_accept_number(cursor, &number))
        return number_emit(number);
    IsaExprId id = 0;
    if (cursor_accept(cursor, "(")) {
        id = expression_read(cursor, scope);
        cursor_expect(cursor, ")");
    } else {
        id = name_read(cursor, scope);
    }
    while (cursor_accept(cursor, ".")) {
        const char *key = cursor_take(cursor, TOKEN_WORD);
        if (!isa_expr(id)->is_word)
            fail(cursor->line, "a number has no '%s'", key);
        IsaExpr attribute = {
            .op = ISA_ATTRIBUTE, .is_word = attribute_is_word(cursor, key), .value = text_add(key)};
        id = emit_over(attribute, id, 0);
    }
    return id;
}

static IsaExprId membership_read(Cursor *cursor, IsaExprId subject)
{
    cursor_expect(cursor, "(");
    IsaRange words = words_emit(words_read(cursor, false));
    cursor_expect(cursor, ")");
    if (!isa_expr(subject)->is_word)
        fail(cursor->line, "'in' needs a word on its left");
    return emit_over((IsaExpr){.op = ISA_IN, .right = words.first, .value = words.count}, subject,
                     0);
}

static IsaExprId choice_read(Cursor *cursor, Scope *scope, IsaExprId condition)
{
    IsaExprId if_true = level_read(cursor, scope, LEVEL_CHOOSE);
    cursor_expect(cursor, ":");
    IsaExprId if_false = level_read(cursor, scope, LEVEL_CHOOSE);
    IsaExpr choice = {.op = ISA_CHOOSE, .is_word = isa_expr(if_true)->is_word, .value = if_false};
    inherit(&choice, if_false);
    return emit_over(choice, as_slot(cursor, condition), if_true);
}

static int binary_accept(Cursor *cursor, Level level)
{
    for (size_t i = 0; i < COUNT_OF(BINARY); i++)
        if (BINARY[i].level == level && cursor_accept(cursor, BINARY[i].text))
            return (int)BINARY[i].op;
    return -1;
}

static IsaExprId level_read(Cursor *cursor, Scope *scope, Level level)
{
    if (level == LEVEL_TERM)
        return term_read(cursor, scope);
    if (level == LEVEL_NOT && cursor_accept(cursor, "!"))
        return emit_over((IsaExpr){.op = ISA_NOT},
                         as_slot(cursor, level_read(cursor, scope, LEVEL_NOT)), 0);
    IsaExprId left = level_read(cursor, scope, level + 1);
    if (level == LEVEL_CHOOSE && cursor_accept(cursor, "?"))
        return choice_read(cursor, scope, left);
    if (level == LEVEL_COMPARE && cursor_accept(cursor, "in"))
        return membership_read(cursor, left);
    for (int op; (op = binary_accept(cursor, level)) >= 0;) {
        IsaExprId right = level_read(cursor, scope, op == ISA_IMPLIES ? level : level + 1);
        if (level < LEVEL_NOT) {
            left = as_slot(cursor, left);
            right = as_slot(cursor, right);
        }
        left = emit_over((IsaExpr){.op = (uint8_t)op}, left, right);
    }
    return left;
}

IsaExprId expression_read(Cursor *cursor, Scope *scope)
{
    return level_read(cursor, scope, LEVEL_IFF);
}

IsaExprId condition_read(Cursor *cursor, Scope *scope)
{
    return as_slot(cursor, expression_read(cursor, scope));
}

IsaExprId optional_condition_read(Cursor *cursor, Scope *scope)
{
    return cursor_accept(cursor, "if") ? condition_read(cursor, scope) : 0;
}
