#include "check/scope.h"

static Symbol **binding_of(const Scopes *scopes, const Symbol *symbol)
{
    Binding *binding = &scopes->bindings.items[symbol->name->id];
    return symbol->is_range ? &binding->range : &binding->single;
}

void scopes_admit(Scopes *scopes, const Names *names)
{
    VECTOR_RESERVE(scopes->arena, &scopes->bindings, names->count);
}

void scopes_open(Scopes *scopes)
{
    scopes->depth++;
}

void scopes_close(Scopes *scopes)
{
    for (; scopes->visible.count; scopes->visible.count--) {
        const Symbol *symbol = *VECTOR_LAST(&scopes->visible);
        if (symbol->depth < scopes->depth)
            break;
        *binding_of(scopes, symbol) = symbol->shadowed;
    }
    scopes->depth--;
}

void scopes_declare(Scopes *scopes, Symbol *symbol)
{
    Symbol **binding = binding_of(scopes, symbol);
    symbol->depth = scopes->depth;
    symbol->shadowed = *binding;
    *binding = symbol;
    VECTOR_PUSH(scopes->arena, &scopes->visible, symbol);
}
