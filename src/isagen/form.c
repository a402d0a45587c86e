// The second pass: ops with their forms, and the special registers.
#include <stdlib.h>

#include "isagen/isagen.h"

typedef struct {
    const char *name, *summary;
    const Line *line;
    VECTOR(uint32_t) forms;
} Op;

static VECTOR(Op *) ops;

static void slots_read(Cursor *cursor, Scope *scope)
{
    (void)scope;
    while (cursor_accept(cursor, ".")) {
        const char *name = cursor_take(cursor, TOKEN_WORD);
        IsaSlot slot = {.name = text_add(name), .is_literal = !cursor_accept(cursor, "(")};
        WordIds words = {0};
        if (slot.is_literal) {
            VECTOR_PUSH(isagen_arena, &words, word_find(name));
        } else {
            words = words_read(cursor, false);
            cursor_expect(cursor, ")");
        }
        if (!words.count)
            fail(cursor->line, "the slot %s is empty", name);
        slot.order = isa_word(words.items[0])->order;
        VECTOR_EACH (IsaWordId, word, &words) {
            isa.words.items[*word].is_modifier = true;
            if (isa_word(*word)->order != slot.order)
                slot.order = 0;
        }
        slot.words = words_emit(words);
        slot.is_tolerated = line_is(cursor->line, "tolerate");
        slot.is_optional = cursor_accept(cursor, "?") || slot.is_tolerated;
        EMIT(slots, slot);
    }
}

static void signature_read(Cursor *cursor, Scope *scope)
{
    IsaRange operands = operands_read(cursor, scope);
    EMIT(signatures, operands);
}

// Compiles each {expression} of a message, and leaves {} in its place.
static IsaRule message_read(Cursor *cursor, Scope *scope)
{
    Slice rest = slice_of(cursor_take(cursor, TOKEN_STRING));
    Text message = {.arena = isagen_arena};
    uint32_t first = isa.index_lists.count;
    for (text_append(&message, slice_split(&rest, '{')); rest.length;
         text_append(&message, slice_split(&rest, '{'))) {
        Line insertion = line_from_text(cursor->line, slice_split(&rest, '}'));
        Cursor inner = {&insertion, 0};
        EMIT(index_lists, expression_read(&inner, scope));
        cursor_expect_end(&inner);
        text_append_string(&message, "{}");
    }
    return (IsaRule){.message = text_add(text_string(&message)),
                     .insertions = SINCE(index_lists, first)};
}

static void rule_read(Cursor *cursor, Scope *scope)
{
    IsaExprId test = condition_read(cursor, scope);
    cursor_expect(cursor, "else");
    IsaRule rule = message_read(cursor, scope);
    rule.test = test;
    EMIT(rules, rule);
}

static void deprecation_read(Cursor *cursor, Scope *scope)
{
    IsaRule rule = message_read(cursor, scope);
    rule.test = optional_condition_read(cursor, scope);
    EMIT(rules, rule);
}

static IsaOption option_read(Cursor *cursor)
{
    IsaOption option = {0};
    uint32_t first = isa.architectures.count;
    do {
        const char *word = cursor_take(cursor, TOKEN_WORD);
        char *end = NULL;
        unsigned number = strlen(word) > 3 ? (unsigned)strtoul(word + 3, &end, 10) : 0;
        if (number && string_starts_with(word, "ptx") && cursor_accept(cursor, "."))
            option.version = number * 10 + (unsigned)cursor_take_number(cursor);
        else if (number && string_starts_with(word, "sm_") && strstr("a f", end))
            EMIT(architectures, (Architecture){(uint16_t)number, *end});
        else
            fail(cursor->line, "expected a version or a target, found '%s'", word);
    } while (cursor_sees_kind(cursor, TOKEN_WORD) && !cursor_sees(cursor, "if"));
    option.architectures = SINCE(architectures, first);
    return option;
}

static void need_read(Cursor *cursor, Scope *scope)
{
    uint32_t first = isa.options.count;
    do
        EMIT(options, option_read(cursor));
    while (cursor_accept(cursor, "|"));
    IsaNeed need = {.is_removal = line_is(cursor->line, "removed"),
                    .condition = optional_condition_read(cursor, scope),
                    .options = SINCE(options, first)};
    EMIT(needs, need);
}

static IsaExprId spelling_condition_read(Cursor *cursor, Scope *scope)
{
    IsaExprId condition = optional_condition_read(cursor, scope);
    if (isa_expr(condition)->is_per_statement)
        fail(cursor->line, "an effect cannot depend on operands");
    return condition;
}

static void deeds_read(Cursor *cursor, Scope *scope)
{
    do {
        IsaDeed deed = {.effect = effect_read(cursor)};
        deed.condition = spelling_condition_read(cursor, scope);
        EMIT(deeds, deed);
    } while (cursor_accept(cursor, ","));
}

#define ACTION_ARGUMENTS(id, name, arguments) arguments,

static void conduct_read(Cursor *cursor, Scope *scope)
{
    static const char *const ARGUMENTS[] = {ISA_ACTIONS(ACTION_ARGUMENTS)};
    IsaConduct conduct = {.action = action_read(cursor)};
    Slice names = slice_of(ARGUMENTS[conduct.action]);
    uint32_t first = isa.index_lists.count;
    for (bool has_more = cursor_accept(cursor, "("); has_more;
         has_more = cursor_accept(cursor, ",")) {
        IsaExprId argument = expression_read(cursor, scope);
        const IsaExpr *expr = isa_expr(argument);
        if (!slice_split(&names, ' ').length)
            fail(cursor->line, "the action takes only (%s)", ARGUMENTS[conduct.action]);
        if (expr->is_per_statement && (expr->op != ISA_OPERAND || expr->left != ISA_IS_PRESENT))
            fail(cursor->line, "an argument is an operand, or a number that the modifiers decide");
        EMIT(index_lists, argument);
    }
    conduct.arguments = SINCE(index_lists, first);
    if (conduct.arguments.count)
        cursor_expect(cursor, ")");
    if (cursor_accept(cursor, "with"))
        conduct.operation = operation_read(cursor);
    conduct.condition = spelling_condition_read(cursor, scope);
    EMIT(conducts, conduct);
}

typedef void LineReader(Cursor *cursor, Scope *scope);

static void read_each(const Lines *body, const char *keyword, LineReader *read, Scope *scope)
{
    VECTOR_EACH (const Line, line, body) {
        if (line_is(line, keyword)) {
            Cursor cursor = cursor_on(line);
            read(&cursor, scope);
            cursor_expect_end(&cursor);
        }
    }
}

static void availability_read(const Lines *body, Scope *scope, IsaRange *needs, IsaRange *deeds)
{
    uint32_t first = isa.needs.count;
    read_each(body, "removed", need_read, scope);
    read_each(body, "needs", need_read, scope);
    *needs = SINCE(needs, first);
    first = isa.deeds.count;
    read_each(body, "does", deeds_read, scope);
    *deeds = SINCE(deeds, first);
}

static IsaRange conducts_read(const Lines *body, Scope *scope)
{
    uint32_t first = isa.conducts.count;
    read_each(body, "performs", conduct_read, scope);
    return SINCE(conducts, first);
}

static void successor_read(IsaForm *form, const Line *line)
{
    Cursor cursor = cursor_on(line);
    cursor_expect(&cursor, ".");
    const char *modifier = cursor_take(&cursor, TOKEN_WORD);
    form->successor_modifier = word_find(modifier);
    if (!form->successor_modifier)
        fail(line, "unknown word '%s'", modifier);
    if (!cursor_at_end(&cursor))
        form->successor_operand = text_add(cursor_take(&cursor, TOKEN_STRING));
    cursor_expect_end(&cursor);
}

static void computation_read(IsaForm *form, const Line *line, Scope *scope)
{
    Cursor cursor = cursor_on(line);
    form->operation = operation_read(&cursor);
    form->operation_condition = spelling_condition_read(&cursor, scope);
    cursor_expect_end(&cursor);
}

static uint32_t form_compile(const Line *heading, const Lines *body)
{
    IsaForm form = {0};
    Scope scope = {.form = &form};
    uint32_t first = isa.slots.count;
    read_each(body, "form", slots_read, &scope);
    read_each(body, "tolerate", slots_read, &scope);
    form.slots = SINCE(slots, first);
    if (form.slots.count > ISA_MAX_SLOTS)
        fail(heading, "a form has at most %d slots", ISA_MAX_SLOTS);

    VECTOR_EACH (const Line, line, body) {
        if (line_is(line, "args"))
            operand_names_collect(line, &scope);
        else if (line_is(line, "let"))
            VECTOR_PUSH(isagen_arena, &scope.lets, *line);
        else if (line_is(line, "successor"))
            successor_read(&form, line);
        else if (line_is(line, "quirk"))
            form.is_quirk = true;
    }

    first = isa.signatures.count;
    read_each(body, "args", signature_read, &scope);
    if (isa.signatures.count == first)
        EMIT(signatures, (IsaRange){0});
    form.signatures = SINCE(signatures, first);

    first = isa.rules.count;
    read_each(body, "rule", rule_read, &scope);
    form.rules = SINCE(rules, first);
    first = isa.rules.count;
    read_each(body, "deprecated", deprecation_read, &scope);
    form.deprecations = SINCE(rules, first);
    availability_read(body, &scope, &form.needs, &form.deeds);
    form.conducts = conducts_read(body, &scope);

    VECTOR_EACH (const Line, line, body)
        if (line_is(line, "computes"))
            computation_read(&form, line, &scope);

    form_validate(&form, heading);
    EMIT(forms, form);
    return isa.forms.count - 1;
}

static Op *op_declare(const Line *line)
{
    Cursor cursor = cursor_on(line);
    Text name = {.arena = isagen_arena};
    do
        text_format(&name, "%s%s", name.length ? "." : "", cursor_take(&cursor, TOKEN_WORD));
    while (cursor_accept(&cursor, "."));

    Op *op = NULL;
    VECTOR_EACH (Op *, other, &ops)
        if (string_equals((*other)->name, text_string(&name)))
            op = *other;
    if (!op) {
        op = ARENA_NEW(isagen_arena, Op);
        *op = (Op){.name = text_string(&name), .line = line};
        VECTOR_PUSH(isagen_arena, &ops, op);
    }
    if (!cursor_at_end(&cursor)) {
        if (op->summary)
            fail(line, "%s already has a summary", op->name);
        op->summary = cursor_take(&cursor, TOKEN_STRING);
    }
    cursor_expect_end(&cursor);
    return op;
}

static bool is_declaration(const Line *line)
{
    return line_is(line, "set") || line_is(line, "word") || line_is(line, "type") ||
           line_is(line, "ordered") || line_is(line, "repeatable") || line_is(line, "decisive") ||
           line_is(line, "essential") || line_is(line, "clamping") || line_is(line, "ignored") ||
           line_is(line, "unconfirmed") || line_is(line, "effect");
}

static bool is_heading(const Line *line)
{
    return line_is(line, "op") || line_is(line, "form") || line_is(line, "special");
}

// Adds the lines up to the next heading to `body`, and returns that heading.
static const Line *gather(Lines *body, const Line *line, const Line *end)
{
    for (; line < end && !is_heading(line); line++) {
        if (is_declaration(line))
            continue;
        if (!line->is_indented)
            fail(line, "'%s' starts no declaration; is the line not indented?",
                 line->tokens.items[0].text);
        VECTOR_PUSH(isagen_arena, body, *line);
    }
    return line;
}

static const Line *ops_compile(const Line *line, const Line *end)
{
    VECTOR(Op *) group = {0};
    for (; line < end && line_is(line, "op"); line++)
        VECTOR_PUSH(isagen_arena, &group, op_declare(line));
    Lines shared = {0};
    line = gather(&shared, line, end);
    while (line < end && line_is(line, "form")) {
        const Line *heading = line;
        Lines body = {0};
        VECTOR_PUSH(isagen_arena, &body, *heading);
        VECTOR_EACH (Line, common, &shared) {
            common->is_shared = true;
            VECTOR_PUSH(isagen_arena, &body, *common);
        }
        line = gather(&body, line + 1, end);
        uint32_t form = form_compile(heading, &body);
        VECTOR_EACH (Op *, op, &group)
            VECTOR_PUSH(isagen_arena, &(*op)->forms, form);
    }
    return line;
}

static const Line *specials_compile(const Line *line, const Line *end)
{
    Cursor cursor = cursor_on(line);
    Strings names = range_expand(&cursor, cursor_take(&cursor, TOKEN_WORD));
    IsaSpecial special = {.type = word_find(cursor_take(&cursor, TOKEN_WORD))};
    if (!isa_word(special.type)->registers)
        fail(line, "a special register needs a register type");
    while (cursor_sees_kind(&cursor, TOKEN_WORD)) {
        bool is_vector = cursor_accept(&cursor, "vector");
        if (!is_vector)
            cursor_expect(&cursor, "also");
        cursor_expect(&cursor, "=");
        if (is_vector)
            special.vector_length = (uint8_t)cursor_take_number(&cursor);
        else
            special.also = scalars_read(&cursor);
    }
    special.summary = text_add(cursor_take(&cursor, TOKEN_STRING));
    cursor_expect_end(&cursor);

    Lines body = {0};
    line = gather(&body, line + 1, end);
    VECTOR_EACH (const Line, inner, &body)
        if (!line_is(inner, "needs") && !line_is(inner, "does") && !line_is(inner, "performs"))
            fail(inner, "a special register has only needs, does and performs lines");
    IsaForm no_slots = {0};
    availability_read(&body, &(Scope){.form = &no_slots}, &special.needs, &special.deeds);
    special.conducts = conducts_read(&body, &(Scope){.form = &no_slots});
    VECTOR_EACH (const char *, name, &names) {
        special.name = text_add(*name);
        EMIT(specials, special);
    }
    return line;
}

static void op_emit(const Op *op)
{
    if (!op->summary || !op->forms.count)
        fail(op->line, "%s has no %s", op->name, op->summary ? "form" : "summary");
    uint32_t first = isa.index_lists.count;
    VECTOR_EACH (const uint32_t, form, &op->forms)
        EMIT(index_lists, *form);
    IsaOp compiled = {text_add(op->name), text_add(op->summary), SINCE(index_lists, first)};
    EMIT(ops_by_name, isa.ops.count);
    EMIT(ops, compiled);
}

static int compare_ops(const void *a, const void *b)
{
    return strcmp(isa_text(isa.ops.items[*(const uint32_t *)a].name),
                  isa_text(isa.ops.items[*(const uint32_t *)b].name));
}

static int compare_specials(const void *a, const void *b)
{
    return strcmp(isa_text(((const IsaSpecial *)a)->name), isa_text(((const IsaSpecial *)b)->name));
}

void forms_compile(const Lines *lines)
{
    EMIT(exprs, (IsaExpr){.op = ISA_NUMBER, .value = 1});
    const Line *end = lines->items + lines->count;
    for (const Line *line = lines->items; line < end;) {
        if (line_is(line, "op"))
            line = ops_compile(line, end);
        else if (line_is(line, "special"))
            line = specials_compile(line, end);
        else if (is_declaration(line))
            line++;
        else
            fail(line, "'%s' belongs to no op", line->tokens.items[0].text);
    }
    VECTOR_EACH (Op *, op, &ops)
        op_emit(*op);
    VECTOR_SORT(&isa.ops_by_name, compare_ops);
    VECTOR_SORT(&isa.specials, compare_specials);
}
