// Which symbol each name stands for. Looking a name up is an array access, and a range such as
// %r<N> is never expanded.
#ifndef PTXTIDY_CHECK_SCOPE_H
#define PTXTIDY_CHECK_SCOPE_H

#include "syntax/symbol.h"

// The innermost meanings of one name. The outer ones hang on Symbol.shadowed.
typedef struct {
    Symbol *single;
    Symbol *label;        // bound when its scope opens, since a branch may come first
    Symbol *range;        // of which the name is the stem
    const Symbol *lowest; // the single with this stem and the lowest number, which a range may hit
} Binding;

typedef struct {
    Symbol *symbol;
    const Symbol *outer_lowest;
} ScopeEntry;

// Start with `Scopes scopes = {.arena = arena}`, which is the module's scope.
typedef struct {
    Arena *arena;
    // Few names are bound at a time, so their bindings lie together where the cache can hold them.
    VECTOR(Binding) bindings; // the first stays empty, for all other names
    VECTOR(uint32_t) places;  // in that, by Name.id, up to its capacity
    VECTOR(ScopeEntry) locals;
    VECTOR(Symbol *) globals;
    uint32_t depth;
} Scopes;

// Makes room for every name interned so far. The other functions rely on it.
void scopes_admit(Scopes *scopes, const Names *names);
void scopes_open(Scopes *scopes);
void scopes_close(Scopes *scopes);
void scopes_declare(Scopes *scopes, Symbol *symbol);
// In the module's scope, whichever scope is open.
void scopes_declare_global(Scopes *scopes, Symbol *symbol);

// What the module's scope has under that name, be it shadowed. NULL if nothing.
Symbol *scopes_find_global(const Scopes *scopes, const Name *name);
// What the open scope declares above `symbol` under a name of `symbol`. NULL if nothing.
const Symbol *scopes_find_clash(const Scopes *scopes, const Symbol *symbol);
// Chooses between the labels of that name and `other`, which may be NULL, for a use at `offset`.
Symbol *scopes_prefer_label(Symbol *label, Symbol *other, uint32_t offset);

// It is valid until the next declaration.
static inline const Binding *scopes_binding(const Scopes *scopes, const Name *name)
{
    return &scopes->bindings.items[scopes->places.items[name->id]];
}

// What `name` means at `offset`, or NULL.
static inline Symbol *scopes_find(const Scopes *scopes, const Name *name, uint32_t offset)
{
    const Binding *binding = scopes_binding(scopes, name);
    Symbol *found = binding->single;
    if (name->stem) {
        Symbol *range = scopes_binding(scopes, name->stem)->range;
        while (range && name->number >= range->range_count)
            range = range->shadowed;
        if (range && (!found || range->depth > found->depth))
            found = range;
    }
    return binding->label ? scopes_prefer_label(binding->label, found, offset) : found;
}

#endif
