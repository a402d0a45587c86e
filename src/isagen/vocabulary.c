// The first pass: words, with their sets, attributes and order, and the effects.
#include <ctype.h>
#include <stdlib.h>

#include "base/names.h"
#include "isagen/isagen.h"

enum { DEEPEST_SET = 16, MOST_EFFECTS = 64 };

typedef VECTOR(IsaAttribute) Attributes;

// All that one spelling stands for.
typedef struct {
    IsaText text;
    IsaWordId word;
    const Line *set;
    bool is_name_in_form, is_number_attribute, is_word_attribute;
    Attributes attributes;
} Meaning;

static Names names;
static VECTOR(Meaning *) meanings;
static Strings effects;

static Meaning *meaning_of(const char *string)
{
    names.arena = isagen_arena;
    uint32_t id = names_intern(&names, slice_of(string))->id;
    while (meanings.count <= id)
        VECTOR_PUSH(isagen_arena, &meanings, ARENA_NEW(isagen_arena, Meaning));
    return meanings.items[id];
}

IsaText text_add(const char *string)
{
    if (!isa.text.count)
        EMIT(text, '\0');
    Meaning *meaning = meaning_of(string);
    if (!meaning->text && *string) {
        meaning->text = isa.text.count;
        for (size_t i = 0, length = strlen(string); i <= length; i++)
            EMIT(text, string[i]);
    }
    return meaning->text;
}

static void set_attribute(const Line *line, IsaWordId word, const char *key, int64_t value)
{
    Attributes *attributes = &meaning_of(isa_word_name(word))->attributes;
    IsaAttribute added = {text_add(key), (int32_t)value};
    VECTOR_EACH (IsaAttribute, attribute, attributes)
        if (attribute->key == added.key && attribute->value != added.value)
            fail(line, "%s already has another %s", isa_word_name(word), key);
    VECTOR_PUSH(isagen_arena, attributes, added);
}

static void set_number(const Line *line, IsaWordId word, const char *key, int64_t value)
{
    meaning_of(key)->is_number_attribute = true;
    set_attribute(line, word, key, value);
}

// m16n8k8 has m, n and k; v4 and x4 have n.
static void derive_attributes(const Line *line, IsaWordId word, const char *name)
{
    size_t digits = strspn(name + 1, "0123456789");
    bool is_count = (name[0] == 'v' || name[0] == 'x') && digits && !name[digits + 1];
    bool is_shape = name[0] == 'm' && digits && !name[strspn(name, "mnk0123456789")];
    for (const char *at = name; (is_count || is_shape) && *at;) {
        char *end = NULL;
        set_number(line, word, (char[]){is_count ? 'n' : *at, 0}, strtol(at + 1, &end, 10));
        at = end;
    }
}

static IsaWordId word_add(const Line *line, const char *name)
{
    Meaning *meaning = meaning_of(name);
    if (!meaning->word && !(isa.words.count && string_equals(name, "none"))) {
        meaning->word = (IsaWordId)isa.words.count;
        IsaWord word = {.name = text_add(name)};
        EMIT(words, word);
        derive_attributes(line, meaning->word, name);
    }
    return meaning->word;
}

IsaWordId word_find(const char *name)
{
    return meaning_of(name)->word;
}

Strings range_expand(const Cursor *cursor, const char *pattern)
{
    Strings result = {0};
    const char *open = strchr(pattern, '{');
    if (!open) {
        VECTOR_PUSH(isagen_arena, &result, pattern);
        return result;
    }
    const char *close = strchr(open, '}');
    Line range = line_from_text(cursor->line, (Slice){open + 1, (size_t)(close - open - 1)});
    Cursor inner = {&range, 0};
    int64_t low = cursor_take_number(&inner);
    cursor_expect(&inner, "..");
    int64_t high = cursor_take_number(&inner);
    int64_t step = cursor_accept(&inner, "/") ? cursor_take_number(&inner) : 1;
    cursor_expect_end(&inner);
    for (int64_t n = low; n <= high && step > 0; n += step) {
        Strings rest = range_expand(cursor, close + 1);
        VECTOR_EACH (const char *, tail, &rest)
            VECTOR_PUSH(isagen_arena, &result,
                        string_format(isagen_arena, "%.*s%d%s", (int)(open - pattern), pattern,
                                      (int)n, *tail));
    }
    return result;
}

static void add_once(WordIds *words, IsaWordId word)
{
    VECTOR_EACH (IsaWordId, other, words)
        if (*other == word)
            return;
    VECTOR_PUSH(isagen_arena, words, word);
}

// L1, L2::128B and NaN are modifiers, though they start with a capital.
static bool looks_like_set(const char *name)
{
    return isupper((unsigned char)name[0]) && islower((unsigned char)name[1]) &&
           !string_equals(name, "NaN");
}

static void collect_words(WordIds *words, Cursor *cursor, bool may_add, unsigned depth)
{
    if (depth > DEEPEST_SET)
        fail(cursor->line, "this set contains itself");
    while (!cursor_at_end(cursor) && !cursor_sees(cursor, ")")) {
        const char *name = cursor_take(cursor, TOKEN_WORD);
        const Line *set = meaning_of(name)->set;
        if (set) {
            collect_words(words, &(Cursor){set, 3}, may_add, depth + 1);
            continue;
        }
        if (looks_like_set(name))
            fail(cursor->line, "there is no set %s", name);
        Strings expanded = range_expand(cursor, name);
        VECTOR_EACH (const char *, word, &expanded) {
            if (!may_add && !word_find(*word) && !string_equals(*word, "none"))
                fail(cursor->line, "unknown word '%s'", *word);
            add_once(words, word_add(cursor->line, *word));
        }
    }
}

WordIds words_read(Cursor *cursor, bool may_add)
{
    WordIds words = {0};
    collect_words(&words, cursor, may_add, 0);
    return words;
}

IsaRange words_emit(WordIds words)
{
    uint32_t first = isa.word_lists.count;
    VECTOR_EACH (IsaWordId, word, &words)
        EMIT(word_lists, *word);
    return SINCE(word_lists, first);
}

ScalarSet scalars_read(Cursor *cursor)
{
    ScalarSet scalars = 0;
    cursor_expect(cursor, "(");
    while (!cursor_accept(cursor, ")")) {
        const char *name = cursor_take(cursor, TOKEN_WORD);
        if (!scalar_find(slice_of(name)))
            fail(cursor->line, "no register has the type %s", name);
        scalars |= 1U << scalar_find(slice_of(name));
    }
    return scalars;
}

static unsigned choice_read(Cursor *cursor, const char *const choices[], unsigned count)
{
    const char *name = cursor_take(cursor, TOKEN_WORD);
    for (unsigned i = 0; i < count; i++)
        if (string_equals(name, choices[i]))
            return i;
    fail(cursor->line, "unexpected '%s'", name);
}

static uint8_t constants_read(Cursor *cursor)
{
    static const char *const CONSTANTS[] = {"integer", "single", "double"};
    uint8_t constants = 0;
    cursor_expect(cursor, "(");
    while (!cursor_accept(cursor, ")"))
        constants |= 1U << choice_read(cursor, CONSTANTS, COUNT_OF(CONSTANTS));
    return constants;
}

static void attribute_read(Cursor *cursor, IsaWordId id, const char *key)
{
    static const char *const KINDS[] = {"opaque",   "predicate", "untyped",
                                        "unsigned", "signed",    "float"};
    int64_t number = 0;
    if (cursor_accept_number(cursor, &number)) {
        set_number(cursor->line, id, key, number);
        if (string_equals(key, "bits"))
            isa.words.items[id].bits = (uint16_t)number;
        return;
    }
    Cursor at_value = *cursor;
    const char *value = cursor_take(cursor, TOKEN_WORD);
    meaning_of(key)->is_word_attribute = true;
    set_attribute(cursor->line, id, key, word_add(cursor->line, value));
    if (string_equals(key, "kind") && line_is(cursor->line, "type"))
        isa.words.items[id].kind = (uint8_t)choice_read(&at_value, KINDS, COUNT_OF(KINDS));
    if (string_equals(key, "of"))
        isa.words.items[id].space = space_find(slice_of(value));
}

static void declare_word(const Line *line)
{
    Cursor cursor = cursor_on(line);
    IsaWordId id = word_add(line, cursor_take(&cursor, TOKEN_WORD));
    if (line_is(line, "type"))
        isa.words.items[id].order = ISA_TYPE_ORDER;
    while (!cursor_at_end(&cursor) && !cursor_accept(&cursor, "internal")) {
        const char *key = cursor_take(&cursor, TOKEN_WORD);
        cursor_expect(&cursor, "=");
        if (string_equals(key, "registers"))
            isa.words.items[id].registers = scalars_read(&cursor);
        else if (string_equals(key, "constants"))
            isa.words.items[id].constants = constants_read(&cursor);
        else
            attribute_read(&cursor, id, key);
    }
    cursor_expect_end(&cursor);
}

static void declare_order(const Line *line, uint8_t order)
{
    Cursor cursor = {line, 2};
    cursor_expect(&cursor, "=");
    WordIds words = words_read(&cursor, true);
    VECTOR_EACH (IsaWordId, word, &words) {
        if (isa_word(*word)->order)
            fail(line, "%s is already in an order", isa_word_name(*word));
        isa.words.items[*word].order = order;
    }
}

static bool is_marking(const Line *line)
{
    return line_is(line, "repeatable") || line_is(line, "decisive") ||
           line_is(line, "unconfirmed") || line_is(line, "essential") || line_is(line, "clamping");
}

static void mark_words(const Line *line)
{
    Cursor cursor = cursor_on(line);
    WordIds words = words_read(&cursor, true);
    VECTOR_EACH (IsaWordId, id, &words) {
        IsaWord *word = &isa.words.items[*id];
        word->is_repeatable |= line_is(line, "repeatable");
        word->is_decisive |= line_is(line, "decisive");
        word->is_essential |= line_is(line, "essential");
        word->is_clamping |= line_is(line, "clamping");
        word->is_unconfirmed |= line_is(line, "unconfirmed");
    }
}

static void declare_ignored(const Line *line, uint8_t group)
{
    Cursor cursor = cursor_on(line);
    WordIds words = words_read(&cursor, true);
    VECTOR_EACH (IsaWordId, word, &words)
        isa.words.items[*word].ignored_group = group;
}

static void declare_set(const Line *line)
{
    Cursor cursor = cursor_on(line);
    const char *name = cursor_take(&cursor, TOKEN_WORD);
    cursor_expect(&cursor, "=");
    const Line *other = meaning_of(name)->set;
    if (other)
        fail(line, "there is another set %s at %s:%u", name, other->path, other->number);
    meaning_of(name)->set = line;
}

static void declare_effect(const Line *line)
{
    Cursor cursor = cursor_on(line);
    VECTOR_PUSH(isagen_arena, &effects, cursor_take(&cursor, TOKEN_WORD));
    cursor_take(&cursor, TOKEN_STRING);
    if (effects.count > MOST_EFFECTS)
        fail(line, "an IsaEffects holds only %d effects", MOST_EFFECTS);
}

static void declare_slots(const Line *line)
{
    for (Cursor cursor = cursor_on(line); !cursor_at_end(&cursor); cursor_accept(&cursor, "?")) {
        cursor_expect(&cursor, ".");
        const char *name = cursor_take(&cursor, TOKEN_WORD);
        meaning_of(name)->is_name_in_form = true;
        if (cursor_accept(&cursor, "(")) {
            words_read(&cursor, true);
            cursor_expect(&cursor, ")");
        } else {
            word_add(line, name);
        }
    }
}

static void declare_operands(const Line *line)
{
    Scope scope = {0};
    operand_names_collect(line, &scope);
    VECTOR_EACH (const char *, name, &scope.operands)
        meaning_of(*name)->is_name_in_form = true;
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(isa_word_name(*(const IsaWordId *)a), isa_word_name(*(const IsaWordId *)b));
}

static void finish_words(void)
{
    for (uint32_t id = 0; id < isa.words.count; id++) {
        uint32_t first = isa.attributes.count;
        VECTOR_EACH (IsaAttribute, attribute, &meaning_of(isa_word_name(id))->attributes)
            EMIT(attributes, *attribute);
        isa.words.items[id].attributes = SINCE(attributes, first);
        if (id)
            EMIT(words_by_name, (IsaWordId)id);
    }
    VECTOR_SORT(&isa.words_by_name, compare_words);
}

void vocabulary_declare(const Lines *lines)
{
    set_number(lines->items, word_add(lines->items, "none"), "n", 1);
    VECTOR_EACH (const Line, line, lines)
        if (line_is(line, "set"))
            declare_set(line);
    uint8_t last_order = ISA_TYPE_ORDER;
    uint8_t last_ignored = 0;
    VECTOR_EACH (const Line, line, lines) {
        if (line_is(line, "set"))
            words_read(&(Cursor){line, 3}, true);
        else if (line_is(line, "word") || line_is(line, "type"))
            declare_word(line);
        else if (line_is(line, "ordered"))
            declare_order(line, ++last_order);
        else if (is_marking(line))
            mark_words(line);
        else if (line_is(line, "ignored"))
            declare_ignored(line, ++last_ignored);
        else if (line_is(line, "effect"))
            declare_effect(line);
        else if (line_is(line, "form") || line_is(line, "tolerate"))
            declare_slots(line);
        else if (line_is(line, "args"))
            declare_operands(line);
    }
    finish_words();
}

bool attribute_is_word(const Cursor *cursor, const char *key)
{
    const Meaning *meaning = meaning_of(key);
    if (meaning->is_word_attribute == meaning->is_number_attribute)
        fail(cursor->line, "the attribute '%s' is %s", key,
             meaning->is_word_attribute ? "both a word and a number" : "unknown");
    return meaning->is_word_attribute;
}

bool is_name_in_some_form(const char *name)
{
    return meaning_of(name)->is_name_in_form;
}

uint8_t effect_read(Cursor *cursor)
{
    return (uint8_t)choice_read(cursor, effects.items, effects.count);
}

#define OPERATION_NAME(id, name) name,

uint8_t operation_read(Cursor *cursor)
{
    static const char *const NAMES[] = {ISA_OPERATIONS(OPERATION_NAME)};
    return (uint8_t)choice_read(cursor, NAMES, COUNT_OF(NAMES));
}

#define ACTION_NAME(id, name, arguments) name,

uint8_t action_read(Cursor *cursor)
{
    static const char *const NAMES[] = {ISA_ACTIONS(ACTION_NAME)};
    return (uint8_t)choice_read(cursor, NAMES, COUNT_OF(NAMES));
}

const Strings *effect_names(void)
{
    return &effects;
}

int operand_id(const Scope *scope, const char *name)
{
    for (uint32_t id = 0; id < scope->operands.count; id++)
        if (string_equals(scope->operands.items[id], name))
            return (int)id;
    return -1;
}

void operand_names_collect(const Line *line, Scope *scope)
{
    int depth = 0;
    for (Cursor cursor = cursor_on(line); !cursor_at_end(&cursor); cursor.position++) {
        depth += cursor_sees(&cursor, "(") - cursor_sees(&cursor, ")");
        const char *before = line->tokens.items[cursor.position - 1].text;
        if (!depth && cursor_sees(&cursor, ":") && operand_id(scope, before) < 0)
            VECTOR_PUSH(isagen_arena, &scope->operands, before);
    }
    if (scope->operands.count > ISA_MAX_OPERANDS)
        fail(line, "a form has at most %d operand names", ISA_MAX_OPERANDS);
}
