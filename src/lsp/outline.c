// Document symbols: the functions with their registers, variables and labels.
#include "base/map.h"
#include "lsp/session.h"

enum { KIND_OF_FUNCTION = 12, KIND_OF_VARIABLE = 13, KIND_OF_LABEL = 14 };

static json_t *name_and_kind(const Declaration *declaration)
{
    const Symbol *symbol = &declaration->symbol;
    int kind = symbol->kind == SYMBOL_FUNCTION ? KIND_OF_FUNCTION
               : symbol->kind == SYMBOL_REGISTER || symbol->kind == SYMBOL_VARIABLE
                   ? KIND_OF_VARIABLE
                   : KIND_OF_LABEL;
    json_t *name = symbol->is_range
                       ? json_sprintf("%s<%u>", symbol->name->text, symbol->range_count)
                       : json_string(symbol->name->text);
    return json_pack("{s:o, s:i}", "name", name, "kind", kind);
}

// Clients refuse a symbol whose name lies outside it, as one in a broken statement might.
static Span extent_of(const View *view, const Declaration *declaration)
{
    Span name = declaration->symbol.span;
    Span extent = declaration->extent;
    return view_place(view, (Span){MIN(name.start, extent.start), MAX(name.end, extent.end)});
}

static json_t *describe_flat(const Call *call, const View *view, const Declaration *declaration)
{
    json_t *symbol = name_and_kind(declaration);
    json_object_set_new(symbol, "location",
                        document_location(call->document, extent_of(view, declaration)));
    if (declaration->function)
        json_object_set_new(symbol, "containerName",
                            json_string(declaration->function->symbol.name->text));
    return symbol;
}

static json_t *describe_node(const Call *call, const View *view, const Declaration *declaration)
{
    Buffer *buffer = &call->document->buffer;
    json_t *symbol = name_and_kind(declaration);
    json_object_set_new(symbol, "detail",
                        json_string(declaration_detail(call->arena, declaration)));
    json_object_set_new(symbol, "range", buffer_range(buffer, extent_of(view, declaration)));
    json_object_set_new(symbol, "selectionRange",
                        buffer_range(buffer, declaration_place(view, declaration)));
    if (declaration->symbol.kind == SYMBOL_FUNCTION)
        json_object_set_new(symbol, "children", json_array());
    return symbol;
}

// Leaves out %0, and the parameters of a prototype whose function is defined elsewhere in the text.
static bool is_listed(const Declaration *declaration)
{
    const Declaration *function = declaration->function;
    return !declaration->operand &&
           (!function || span_holds(function->extent, declaration->symbol.span.start));
}

json_t *handle_document_symbol(Call *call)
{
    const View *view = document_view(call->document);
    bool is_tree = call->server->client.has_symbol_trees;
    json_t *symbols = json_array();
    Map children = {0}; // by function
    VECTOR_EACH (Declaration *const, each, &view->declarations) {
        const Declaration *declaration = *each;
        if (!is_listed(declaration))
            continue;
        json_t *symbol = (is_tree ? describe_node : describe_flat)(call, view, declaration);
        if (member(symbol, "children"))
            *map_slot(call->arena, &children, (uintptr_t)declaration) = member(symbol, "children");
        json_t *siblings = map_find(&children, (uintptr_t)declaration->function);
        json_array_append_new(siblings ? siblings : symbols, symbol);
    }
    return symbols;
}
