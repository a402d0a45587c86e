// Compares the parameters and results of two functions, for redeclarations, aliases and indirect
// calls.
#include "check/interface.h"

#include <assert.h>
#include <inttypes.h>

#include "check/checker.h"

static const char *formals_difference(Arena *arena, const Formals *these, const Formals *others,
                                      const char *noun)
{
    if (these->count != others->count)
        return string_format(arena, "it has %u %s%s, not %u", these->count, noun,
                             plural(these->count), others->count);
    for (uint32_t i = 0; i < these->count; i++) {
        const Symbol *this = &these->items[i], *other = &others->items[i];
        if (this->space != other->space)
            return string_format(arena, "%s %u is in .%s, not .%s", noun, i + 1,
                                 space_name(this->space), space_name(other->space));
        if (this->type != other->type || this->vector_length != other->vector_length ||
            this->rank != other->rank || this->size != other->size)
            return string_format(arena, "%s %u is %s, not %s", noun, i + 1,
                                 symbol_type_text(arena, this), symbol_type_text(arena, other));
        if (this->alignment != other->alignment)
            return string_format(arena, "%s %u is aligned to %" PRIu64 ", not %" PRIu64, noun,
                                 i + 1, this->alignment, other->alignment);
    }
    return NULL;
}

static bool numbers_differ(Number a, Number b)
{
    return is_present(a.span) != is_present(b.span) || a.value != b.value;
}

const char *interface_difference(Arena *arena, const Interface *interface, const Interface *other)
{
    if (interface->is_broken || other->is_broken)
        return NULL;
    const char *difference =
        formals_difference(arena, &interface->results, &other->results, "result");
    if (!difference)
        difference =
            formals_difference(arena, &interface->parameters, &other->parameters, "parameter");
    if (difference)
        return difference;
    if (interface->is_noreturn != other->is_noreturn)
        return "only one of them is .noreturn";
    if (numbers_differ(interface->preserved, other->preserved))
        return "their .abi_preserve differs";
    if (numbers_differ(interface->preserved_control, other->preserved_control))
        return "their .abi_preserve_control differs";
    return NULL;
}

static const Symbol *find_narrow(const Formals *formals)
{
    VECTOR_EACH (const Symbol, formal, formals) {
        TypeKind kind = scalar_kind(formal->type);
        if (formal->kind != SYMBOL_BROKEN && !formal->is_array && !formal->vector_length &&
            (kind == KIND_PREDICATE || (kind_is_integer(kind) && scalar_bits(formal->type) < 32)))
            return formal;
    }
    return NULL;
}

const Symbol *interface_narrow_formal(const Interface *interface)
{
    const Symbol *result = find_narrow(&interface->results);
    return result ? result : find_narrow(&interface->parameters);
}

void callees_add(Checker *checker, Callees *callees, const Symbol *function)
{
    assert(function->kind == SYMBOL_FUNCTION);
    enum { MAX_OTHERS = 8 };
    const Interface *interface = function->callees->first;
    if (!callees->first)
        callees->first = interface;
    if (callees->others.count == MAX_OTHERS ||
        !interface_difference(checker->tree, interface, callees->first))
        return;
    VECTOR_EACH (const Interface *, other, &callees->others)
        if (!interface_difference(checker->tree, interface, *other))
            return;
    VECTOR_PUSH(checker->arena, &callees->others, interface);
}
