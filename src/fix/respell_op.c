// Proposes other ops, for a name that is misspelt, incomplete or out of order.
#include "base/spelling.h"
#include "fix/search.h"

// The opcode's words, with those of the op's name.
typedef struct {
    Slice items[2 * MAX_MODIFIERS];
    bool is_in_name[2 * MAX_MODIFIERS];
    unsigned count;
} Words;

static Words words_of(const Opcode *opcode)
{
    Words words = {0};
    for (Slice rest = opcode->name; rest.length;)
        words.items[words.count++] = slice_split(&rest, '.');
    for (unsigned i = 0; i < opcode->count; i++)
        words.items[words.count++] = opcode->modifiers[i].text;
    return words;
}

// Finds a word of the op's name among the written ones, and returns what that costs.
static unsigned claim(Words *words, Slice wanted, bool is_first, bool may_be_misspelt)
{
    unsigned best = 0;
    unsigned least = SPELLING_UNRELATED;
    for (unsigned i = is_first ? 0 : 1; i < (is_first ? 1 : words->count); i++) {
        bool is_unknown =
            may_be_misspelt && (is_first || !isa_word(isa_find_word(words->items[i]))->is_modifier);
        unsigned distance = slice_equals(words->items[i], wanted) ? 0 : SPELLING_UNRELATED;
        if (distance && is_unknown)
            distance = spelling_distance(words->items[i], wanted);
        if (!words->is_in_name[i] && distance < least) {
            best = i;
            least = distance;
        }
    }
    if (least == SPELLING_UNRELATED)
        return is_first ? SPELLING_UNRELATED : COST_ADD;
    words->is_in_name[best] = true;
    return least ? COST_SPELLING + least / SPELLING_EDIT : 0;
}

static const char *spell(Arena *arena, const IsaOp *op, const Words *words, unsigned omitted)
{
    Text text = {.arena = arena};
    text_append_string(&text, isa_text(op->name));
    for (unsigned i = 0; i < words->count; i++)
        if (!words->is_in_name[i] && i != omitted)
            text_format(&text, ".%.*s", SLICE_ARGS(words->items[i]));
    return text_string(&text);
}

static void propose_op(const Diagnosis *diagnosis, const IsaOp *op, Words words, bool is_misspelt,
                       Variants *variants)
{
    Slice rest = slice_of(isa_text(op->name));
    unsigned cost = claim(&words, slice_split(&rest, '.'), true, is_misspelt);
    while (rest.length && cost < 2 * COST_ADD)
        cost += claim(&words, slice_split(&rest, '.'), false, true);
    if (cost >= 2 * COST_ADD)
        return;
    Arena *arena = diagnosis->arena;
    // With no word changed, only the order of the name was wrong.
    Variant variant = {spell(arena, op, &words, words.count), MAX(cost, COST_REORDER), cost == 0};
    VECTOR_PUSH(arena, variants, variant);
    // A shorter name drops the word that it lacks: st for st.bulk.
    unsigned length = 0;
    while (words.is_in_name[length])
        length++;
    if (!cost && diagnosis->opcode.op && diagnosis->opcode.name.length > strlen(isa_text(op->name)))
        VECTOR_PUSH(arena, variants, (Variant){spell(arena, op, &words, length), COST_REMOVE + 2});
    // A word that the name lacks may stand for one that is written: mul.lo for mul.low.
    for (unsigned i = 1; cost >= COST_ADD && i < words.count; i++)
        if (!words.is_in_name[i] && !isa_word(isa_find_word(words.items[i]))->is_clamping)
            VECTOR_PUSH(arena, variants, (Variant){spell(arena, op, &words, i), cost + 2});
}

static const char *join_words(Arena *arena, const Words *words, unsigned from, unsigned count,
                              Slice text)
{
    Text joined = {.arena = arena};
    for (unsigned i = 0; i < words->count; i += i == from ? count : 1) {
        if (i)
            text_append_char(&joined, '.');
        text_append(&joined, i == from ? text : words->items[i]);
    }
    return text_string(&joined);
}

// Adds each way to cut `rest` into at most `most` known words, with `done` before them.
static void find_cuts(Arena *arena, const char *done, Slice rest, bool is_first, unsigned most,
                      Strings *cuts)
{
    for (size_t length = rest.length; length && most; length--) {
        Slice word = {rest.bytes, length};
        if (!word_is_known(word, is_first))
            continue;
        const char *longer =
            string_format(arena, "%s%s%.*s", done, *done ? "." : "", SLICE_ARGS(word));
        if (length == rest.length)
            VECTOR_PUSH(arena, cuts, longer);
        else // ld_global has another sign in the dot's place
            find_cuts(arena, longer, slice_after(rest, length + (rest.bytes[length] == '_')), false,
                      most - 1, cuts);
    }
}

// An unknown word may be several that lack their dots, as divrn is, or a half of one.
static void propose_dots(const Diagnosis *diagnosis, const Words *words, Variants *variants)
{
    enum { MAX_PIECES = 4, LONGEST_WORD = 64 };
    Arena *arena = diagnosis->arena;
    for (unsigned i = 0; i < words->count; i++) {
        Slice word = words->items[i];
        if (word.length > LONGEST_WORD)
            continue;
        Strings cuts = {0};
        bool is_known = word_is_known(word, i == 0);
        if (!is_known)
            find_cuts(arena, "", word, i == 0, MAX_PIECES, &cuts);
        VECTOR_EACH (const char *const, cut, &cuts)
            VECTOR_PUSH(arena, variants,
                        (Variant){join_words(arena, words, i, 1, slice_of(*cut)), COST_SPELLING});
        if (i + 1 == words->count || (is_known && word_is_known(words->items[i + 1], false)))
            continue;
        Slice whole = slice_of(
            string_format(arena, "%.*s%.*s", SLICE_ARGS(word), SLICE_ARGS(words->items[i + 1])));
        if (word_is_known(whole, i == 0))
            VECTOR_PUSH(arena, variants,
                        (Variant){join_words(arena, words, i, 2, whole), COST_SPELLING});
    }
}

void respell_op(const Diagnosis *diagnosis, Variants *variants)
{
    Words words = words_of(&diagnosis->opcode);
    bool is_misspelt = !diagnosis->opcode.op && !word_is_known(words.items[0], true);
    propose_dots(diagnosis, &words, variants);
    VECTOR_EACH (const IsaOp, op, &isa.ops) {
        if (op != diagnosis->opcode.op &&
            (is_misspelt || isa_text(op->name)[0] == words.items[0].bytes[0]))
            propose_op(diagnosis, op, words, is_misspelt, variants);
    }
}
