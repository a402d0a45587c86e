// Suggests a name for an undeclared one: the same with another sigil, a parameter with the same
// ending, or the nearest in spelling.
#include "check/suggest.h"

#include "base/spelling.h"
#include "check/checker.h"

// Searches share a budget, counted in pairs of letters, so that their time stays linear in their
// number. The first few hundred can be exhaustive; later ones see only the nearest declarations.
enum { FIRST_BUDGET = 20000000, BUDGET_PER_SEARCH = 1000, SHORTEST_SHARED_ENDING = 5 };

// What CUDA C++ and other assemblers call them.
static const struct {
    char foreign[12], native[8];
} SYNONYMS[] = {
    {"threadIdx", "%tid"},  {"blockIdx", "%ctaid"},  {"blockDim", "%ntid"},
    {"gridDim", "%nctaid"}, {"warpSize", "WARP_SZ"}, {"warpsize", "WARP_SZ"},
};

static bool is_declared(Checker *checker, const char *text)
{
    const Name *name = names_intern(&checker->names, slice_of(text));
    scopes_admit(&checker->scopes, &checker->names);
    return isa_find_special(name_slice(name)) ||
           scopes_find(&checker->scopes, name, checker->statement.start);
}

// $warpid, tid and %done.
static const char *with_other_sigil(Checker *checker, const Name *name)
{
    const char *bare = name->text + (name->text[0] == '%' || name->text[0] == '$');
    for (size_t i = 0; i < COUNT_OF(SYNONYMS); i++)
        if (string_equals(bare, SYNONYMS[i].foreign))
            return SYNONYMS[i].native;
    static const char SIGILS[][2] = {"%", "$", ""};
    for (size_t i = 0; i < COUNT_OF(SIGILS); i++) {
        const char *candidate = string_format(checker->tree, "%s%s", SIGILS[i], bare);
        if (is_declared(checker, candidate))
            return candidate;
    }
    return NULL;
}

// Whether the budget covers comparing `name` with `length` letters.
static bool spend(Checker *checker, const Name *name, size_t length)
{
    Undeclared *undeclared = &checker->undeclared;
    if (undeclared->search_cost > FIRST_BUDGET + undeclared->searches * BUDGET_PER_SEARCH)
        return false;
    bool is_comparable = length <= name->length + 3 && name->length <= length + 3;
    undeclared->search_cost += is_comparable ? length * name->length + 1 : SPELLING_EDIT;
    return true;
}

static size_t shared_ending(const Name *a, const Name *b)
{
    size_t length = 0;
    while (length < MIN(a->length, b->length) &&
           a->text[a->length - 1 - length] == b->text[b->length - 1 - length])
        length++;
    return length;
}

// Parameters are named after their function, so they go stale when code is copied or renamed.
static const char *parameter_with_same_ending(Checker *checker, const Name *name)
{
    const char *best = NULL;
    size_t longest = SHORTEST_SHARED_ENDING - 1;
    VECTOR_EACH (const Symbol, formal, &checker->owner->interface->parameters) {
        if (!formal->name || !spend(checker, name, 0))
            break;
        size_t length = shared_ending(name, formal->name);
        if (length >= longest)
            best = length > longest ? formal->name->text : NULL;
        longest = MAX(longest, length);
    }
    return best;
}

static bool offer_symbol(Checker *checker, Nearest *nearest, const Name *name, const Symbol *symbol)
{
    const Name *candidate = symbol->name;
    if (!spend(checker, name, candidate->length))
        return false;
    if (!symbol->is_range) {
        // Another number is another thing, not another spelling.
        if (!name->stem || candidate->stem != name->stem)
            nearest_offer(nearest, candidate->text);
    } else if (name->stem && name->number < symbol->range_count && name->stem->length > 1) {
        nearest_offer(nearest, string_format(checker->tree, "%s%u", candidate->text, name->number));
    }
    return true;
}

static const char *nearest_in_spelling(Checker *checker, const Name *name)
{
    const Scopes *scopes = &checker->scopes;
    Nearest nearest = {.written = name_slice(name)};
    uint32_t local = scopes->locals.count, global = scopes->globals.count;
    while (local && offer_symbol(checker, &nearest, name, scopes->locals.items[local - 1].symbol))
        local--;
    while (global && offer_symbol(checker, &nearest, name, scopes->globals.items[global - 1]))
        global--;
    // %p1 and %f2 are registers that nobody declared, not typos of %pm1 and %pm2.
    if (name->text[0] != '%' || (name->stem && name->stem->length <= strlen("%rd")))
        return nearest.best;
    VECTOR_EACH (const IsaSpecial, special, &isa.specials) {
        const char *text = isa_text(special->name);
        if (!spend(checker, name, strlen(text)))
            break;
        if (!name->stem || !string_starts_with(text, name->stem->text))
            nearest_offer(&nearest, text);
    }
    return nearest.best;
}

const char *suggest_name(Checker *checker, const Name *name)
{
    checker->undeclared.searches++;
    const char *meant = with_other_sigil(checker, name);
    if (!meant && checker->function)
        meant = parameter_with_same_ending(checker, name);
    return meant ? meant : nearest_in_spelling(checker, name);
}
