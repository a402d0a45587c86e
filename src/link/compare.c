// Compares two symbols as nvlink does, which is more loosely than ptxas within one module: it sees
// no signs, no alignment, and no difference between .reg and .param.
#include "link/compare.h"

#include <inttypes.h>

const char *symbol_place(Arena *arena, const LinkSymbol *symbol)
{
    return string_format(arena, "%s:%u", symbol->module->path, symbol->line);
}

// `subject` is `here` in `later`, but `there` in `earlier`.
static const char *contrast(Arena *arena, const char *subject, const char *here, const char *there,
                            const LinkSymbol *earlier)
{
    return string_format(arena, "%s %s here, but %s in %s", subject, here, there,
                         symbol_place(arena, earlier));
}

// Halves are passed as integers.
static bool is_float(const Symbol *formal)
{
    return formal->type == SCALAR_F32 || formal->type == SCALAR_F64;
}

static bool formals_agree(const Symbol *a, const Symbol *b)
{
    if (a->size != b->size || a->is_array != b->is_array)
        return false;
    return a->vector_length || b->vector_length ||
           (a->element_size == b->element_size && is_float(a) == is_float(b));
}

static uint64_t key_with_formals(uint64_t key, const Formals *formals)
{
    VECTOR_EACH (const Symbol, formal, formals) {
        key = key_with_number(key_with_number(key, formal->size), formal->element_size);
        key = key_with_number(key, 2U * formal->is_array + is_float(formal));
    }
    return key_with_number(key, formals->count);
}

uint64_t prototype_key(const Interface *interface)
{
    return key_with_formals(key_with_formals(0, &interface->results), &interface->parameters);
}

static const char *formals_conflict(Arena *arena, const LinkSymbol *later,
                                    const LinkSymbol *earlier, bool are_results)
{
    const Formals *these = are_results ? &later->results : &later->parameters;
    const Formals *others = are_results ? &earlier->results : &earlier->parameters;
    const char *name = later->symbol.name->text, *noun = are_results ? "result" : "parameter";
    if (these->count != others->count)
        return contrast(
            arena, name,
            string_format(arena, "has %u %s%s", these->count, noun, plural(these->count)),
            string_format(arena, "%u", others->count), earlier);
    for (uint32_t i = 0; i < these->count; i++)
        if (!formals_agree(&these->items[i], &others->items[i]))
            return contrast(arena, string_format(arena, "%s %u of %s is", noun, i + 1, name),
                            symbol_type_text(arena, &these->items[i]),
                            symbol_type_text(arena, &others->items[i]), earlier);
    return NULL;
}

static uint64_t parameter_bytes(const LinkSymbol *kernel)
{
    uint64_t size = 0;
    VECTOR_EACH (const Symbol, parameter, &kernel->parameters)
        size += ((0 - size) & (parameter->alignment - 1)) + parameter->size;
    return size;
}

static const char *sizes_conflict(Arena *arena, const char *subject, uint64_t here, uint64_t there,
                                  const LinkSymbol *earlier)
{
    if (here == there)
        return NULL;
    return contrast(arena, subject, string_format(arena, "%" PRIu64 " byte%s", here, plural(here)),
                    string_format(arena, "%" PRIu64, there), earlier);
}

static const char *functions_conflict(Arena *arena, const LinkSymbol *later,
                                      const LinkSymbol *earlier)
{
    if (!later->symbol.is_kernel) {
        const char *conflict = formals_conflict(arena, later, earlier, true);
        return conflict ? conflict : formals_conflict(arena, later, earlier, false);
    }
    if (later->linkage != LINKAGE_WEAK || earlier->linkage != LINKAGE_WEAK)
        return NULL;
    return sizes_conflict(
        arena, string_format(arena, "the parameters of %s take", later->symbol.name->text),
        parameter_bytes(later), parameter_bytes(earlier), earlier);
}

const char *symbols_conflict(Arena *arena, const LinkSymbol *later, const LinkSymbol *earlier)
{
    const Symbol *a = &later->symbol, *b = &earlier->symbol;
    const char *name = a->name->text;
    if (a->kind != b->kind || a->space != b->space || a->is_kernel != b->is_kernel)
        return contrast(arena, string_format(arena, "%s is", name), symbol_noun(arena, a),
                        symbol_noun(arena, b), earlier);
    if (is_function(later))
        return functions_conflict(arena, later, earlier);
    if (later->is_managed != earlier->is_managed)
        return contrast(arena, name, later->is_managed ? "is .managed" : "is not .managed",
                        later->is_managed ? "not" : "is", earlier);
    bool may_differ = symbol_is_unsized(a) || symbol_is_unsized(b) ||
                      (later->linkage == LINKAGE_COMMON && earlier->linkage == LINKAGE_COMMON);
    return may_differ || a->size == b->size
               ? NULL
               : sizes_conflict(arena, string_format(arena, "%s has", name), a->size, b->size,
                                earlier);
}
