// The symbol table. Each name has one binding for its innermost meanings. Declaring a symbol links
// it to the one that it shadows, and closing a scope undoes that.
#include "check/scope.h"

#include <assert.h>

static Binding *obtain_binding(Scopes *scopes, const Name *name)
{
    assert(name->id < scopes->places.capacity);
    uint32_t *place = &scopes->places.items[name->id];
    if (!*place) {
        *place = scopes->bindings.count;
        VECTOR_PUSH(scopes->arena, &scopes->bindings, (Binding){0});
    }
    return &scopes->bindings.items[*place];
}

// Scopes close in the reverse order of their declarations, so an empty binding is mostly the last.
static void release_binding(Scopes *scopes, const Name *name)
{
    uint32_t *place = &scopes->places.items[name->id];
    const Binding *last = VECTOR_LAST(&scopes->bindings);
    if (*place == scopes->bindings.count - 1 && !last->single && !last->label && !last->range &&
        !last->lowest) {
        scopes->bindings.count--;
        *place = 0;
    }
}

static Symbol **slot_of(Scopes *scopes, const Symbol *symbol)
{
    Binding *binding = obtain_binding(scopes, symbol->name);
    if (symbol->kind == SYMBOL_LABEL)
        return &binding->label;
    return symbol->is_range ? &binding->range : &binding->single;
}

// ptxas refuses a range that covers an earlier variable, unless that has a leading zero.
static bool is_like_member(const Symbol *symbol)
{
    const Name *name = symbol->name;
    return (symbol->kind == SYMBOL_REGISTER || symbol->kind == SYMBOL_VARIABLE) &&
           !symbol->is_range && name->stem &&
           (name->text[name->stem->length] != '0' || name->length == name->stem->length + 1);
}

// Returns the stem's lowest member until now.
static const Symbol *note_member(Scopes *scopes, const Symbol *symbol)
{
    if (!is_like_member(symbol))
        return NULL;
    Binding *stem = obtain_binding(scopes, symbol->name->stem);
    const Symbol *lowest = stem->lowest;
    if (!lowest || lowest->depth < symbol->depth || lowest->name->number > symbol->name->number)
        stem->lowest = symbol;
    return lowest;
}

void scopes_admit(Scopes *scopes, const Names *names)
{
    VECTOR_RESERVE(scopes->arena, &scopes->places, names->count);
    if (!scopes->bindings.count)
        VECTOR_PUSH(scopes->arena, &scopes->bindings, (Binding){0});
}

void scopes_open(Scopes *scopes)
{
    scopes->depth++;
}

void scopes_close(Scopes *scopes)
{
    assert(scopes->depth > 0);
    for (; scopes->locals.count; scopes->locals.count--) {
        const ScopeEntry *entry = VECTOR_LAST(&scopes->locals);
        const Symbol *symbol = entry->symbol;
        if (symbol->depth < scopes->depth)
            break;
        *slot_of(scopes, symbol) = symbol->shadowed;
        if (is_like_member(symbol)) {
            obtain_binding(scopes, symbol->name->stem)->lowest = entry->outer_lowest;
            release_binding(scopes, symbol->name->stem);
        }
        release_binding(scopes, symbol->name);
    }
    scopes->depth--;
}

void scopes_declare(Scopes *scopes, Symbol *symbol)
{
    Symbol **slot = slot_of(scopes, symbol);
    symbol->depth = scopes->depth;
    symbol->shadowed = *slot;
    // A repeated range stands for the earlier one too, so that no scope adds two to a search.
    if (symbol->is_range && *slot && (*slot)->depth == symbol->depth) {
        symbol->range_count = MAX(symbol->range_count, (*slot)->range_count);
        symbol->shadowed = (*slot)->shadowed;
    }
    *slot = symbol;
    ScopeEntry entry = {symbol, note_member(scopes, symbol)};
    if (scopes->depth)
        VECTOR_PUSH(scopes->arena, &scopes->locals, entry);
    else
        VECTOR_PUSH(scopes->arena, &scopes->globals, symbol);
}

void scopes_declare_global(Scopes *scopes, Symbol *symbol)
{
    Symbol **slot = slot_of(scopes, symbol);
    while (*slot && (*slot)->depth)
        slot = &(*slot)->shadowed;
    symbol->shadowed = *slot;
    *slot = symbol;
    VECTOR_PUSH(scopes->arena, &scopes->globals, symbol);
}

Symbol *scopes_find_global(const Scopes *scopes, const Name *name)
{
    Symbol *symbol = scopes_binding(scopes, name)->single;
    while (symbol && symbol->depth)
        symbol = symbol->shadowed;
    return symbol;
}

static bool is_above(const Scopes *scopes, const Symbol *other, const Symbol *symbol)
{
    return other && other->depth == scopes->depth && other->span.start < symbol->span.start;
}

const Symbol *scopes_find_clash(const Scopes *scopes, const Symbol *symbol)
{
    const Name *name = symbol->name;
    const Binding *binding = scopes_binding(scopes, name);
    if (symbol->is_range) {
        if (is_above(scopes, binding->range, symbol))
            return binding->range;
        const Symbol *lowest = binding->lowest;
        bool is_hit =
            is_above(scopes, lowest, symbol) && lowest->name->number < symbol->range_count;
        return is_hit ? lowest : NULL;
    }
    if (is_above(scopes, binding->single, symbol))
        return binding->single;
    if (is_above(scopes, binding->label, symbol))
        return binding->label;
    if (!name->stem || symbol->kind == SYMBOL_LABEL)
        return NULL;
    const Symbol *range = scopes_binding(scopes, name->stem)->range;
    return is_above(scopes, range, symbol) && name->number < range->range_count ? range : NULL;
}

// ptxas reads in one pass: a label further down counts only if nothing above has the name.
Symbol *scopes_prefer_label(Symbol *label, Symbol *other, uint32_t offset)
{
    for (Symbol *outer = label; outer; outer = outer->shadowed)
        if (outer->span.start < offset)
            return other && other->depth >= outer->depth ? other : outer;
    return other ? other : label;
}
