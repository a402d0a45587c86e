// Describes a symbol and its type, for messages.
#include "syntax/symbol.h"

#include <inttypes.h>

const char *symbol_noun(Arena *arena, const Symbol *symbol)
{
    static const char *const NOUNS[] = {
        [SYMBOL_REGISTER] = "a register",
        [SYMBOL_SPECIAL] = "a special register",
        [SYMBOL_FUNCTION] = "a function",
        [SYMBOL_LABEL] = "a label",
        [SYMBOL_BRANCH_TARGETS] = "a .branchtargets list",
        [SYMBOL_CALL_TARGETS] = "a .calltargets list",
        [SYMBOL_PROTOTYPE] = "a .callprototype",
        [SYMBOL_BROKEN] = "a name",
    };
    if (symbol->kind == SYMBOL_VARIABLE)
        return string_format(arena, "a .%s variable", space_name(symbol->space));
    return symbol->is_kernel ? "a kernel" : NOUNS[symbol->kind];
}

const char *symbol_type_text(Arena *arena, const Symbol *symbol)
{
    Text text = {.arena = arena};
    if (symbol->vector_length)
        text_format(&text, ".v%u ", symbol->vector_length);
    text_format(&text, ".%s", scalar_name(symbol->type));
    if (symbol->is_array && symbol->size && symbol->element_size)
        text_format(&text, "[%" PRIu64 "]", symbol->size / symbol->element_size);
    else if (symbol->is_array)
        text_append_string(&text, "[]");
    if (symbol->rank > 1)
        text_append_string(&text, "[...]");
    return text_string(&text);
}
