// Which symbol each name stands for. Looking a name up is an array access, and a range such as
// %r<N> is never expanded.
#ifndef PTXTIDY_CHECK_SCOPE_H
#define PTXTIDY_CHECK_SCOPE_H

#include "check/symbol.h"

// The innermost meanings of one name. The outer ones hang on Symbol.shadowed.
typedef struct {
    Symbol *single;
    Symbol *range; // of which the name is the stem
} Binding;

// Start with `Scopes scopes = {.arena = arena}`, which is the module's scope.
typedef struct {
    Arena *arena;
    VECTOR(Binding) bindings; // by Name.id, up to its capacity
    VECTOR(Symbol *) visible; // in the order of their declarations
    uint32_t depth;
} Scopes;

// Makes room for every name interned so far. The other functions rely on it.
void scopes_admit(Scopes *scopes, const Names *names);
void scopes_open(Scopes *scopes);
void scopes_close(Scopes *scopes);
void scopes_declare(Scopes *scopes, Symbol *symbol);

static inline Symbol *scopes_find(const Scopes *scopes, const Name *name)
{
    Symbol *single = scopes->bindings.items[name->id].single;
    if (!name->stem)
        return single;
    Symbol *range = scopes->bindings.items[name->stem->id].range;
    while (range && name->number >= range->range_count)
        range = range->shadowed;
    return range && (!single || range->depth > single->depth) ? range : single;
}

#endif
