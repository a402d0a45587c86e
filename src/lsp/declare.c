// Collects a view's declarations from the parser, each with the stretch of text that sees it.
#include "check/variable.h"
#include "lsp/view.h"
#include "syntax/parse.h"

typedef struct {
    View *view;
    Span module;
} Collector;

// A function's body, or braces within it.
typedef struct Block {
    struct Block *outer;
    const Declaration *function;
    uint32_t start, depth;
    uint32_t first; // the index of its first declaration
} Block;

static Declaration *declare(View *view, Symbol symbol, Span statement, Span scope)
{
    Declaration *declaration = ARENA_NEW(view->arena, Declaration);
    uint32_t id = symbol.name->id;
    VECTOR_RESERVE(view->arena, &view->latest, (size_t)id + 1);
    *declaration =
        (Declaration){symbol, statement, statement, scope, .namesake = view->latest.items[id]};
    view->latest.items[id] = declaration;
    VECTOR_PUSH(view->arena, &view->declarations, declaration);
    return declaration;
}

// A name that a module declares twice is one thing, which stands where it is defined.
static Declaration *declare_global(const Collector *collector, Symbol symbol, Span statement,
                                   bool is_definition)
{
    View *view = collector->view;
    Declaration *earlier =
        symbol.name->id < view->latest.capacity ? view->latest.items[symbol.name->id] : NULL;
    while (earlier && (earlier->symbol.depth || earlier->symbol.is_range != symbol.is_range))
        earlier = earlier->namesake;
    if (!earlier || earlier->scope.start != collector->module.start)
        return declare(view, symbol, statement, collector->module);
    if (is_definition) {
        earlier->symbol = symbol;
        earlier->statement = earlier->extent = statement;
    }
    return earlier;
}

// Its scope gets its end when the block closes.
static Declaration *declare_local(View *view, const Block *block, Symbol symbol, Span statement)
{
    symbol.depth = block->depth;
    uint32_t start = symbol.kind == SYMBOL_LABEL ? block->start : symbol.span.start;
    Declaration *declaration = declare(view, symbol, statement, (Span){start, UINT32_MAX});
    declaration->function = block->function;
    return declaration;
}

static Symbol symbol_named(SymbolKind kind, Identifier name)
{
    return (Symbol){.kind = kind, .name = name.name, .span = name.span};
}

// `block` is NULL outside functions.
static void declare_variables(const Collector *collector, const Block *block,
                              const Variable *variables)
{
    const char *bytes = collector->view->ptx->bytes;
    LIST_EACH (const Variable, variable, variables) {
        if (!variable->name.name)
            continue;
        Symbol symbol = variable_symbol(variable);
        Declaration *declaration =
            block ? declare_local(collector->view, block, symbol, variable->span)
                  : declare_global(collector, symbol, variable->span,
                                   variable->linkage != LINKAGE_EXTERN);
        const char *close = bytes + variable->range.span.end;
        close += symbol.is_range ? strspn(close, " \t\r\n") : 0;
        if (symbol.is_range && *close == '>')
            declaration->range_end = (uint32_t)(close + 1 - bytes);
    }
}

static Block *open_block(View *view, Block *outer, const Declaration *function, uint32_t start)
{
    Block block = {outer, function, start, outer ? outer->depth + 1 : 1, view->declarations.count};
    return arena_copy(view->arena, &block, sizeof block);
}

static Block *close_block(View *view, Block *block, uint32_t end)
{
    for (uint32_t i = block->first; i < view->declarations.count; i++)
        if (view->declarations.items[i]->scope.end == UINT32_MAX)
            view->declarations.items[i]->scope.end = end;
    return block->outer;
}

static void declare_function(const Collector *collector, const Function *function);

static void declare_body(const Collector *collector, Block *block, const Node *body)
{
    static const SymbolKind KINDS[] = {[NODE_LABEL] = SYMBOL_LABEL,
                                       [NODE_BRANCH_TARGETS] = SYMBOL_BRANCH_TARGETS,
                                       [NODE_CALL_TARGETS] = SYMBOL_CALL_TARGETS,
                                       [NODE_CALL_PROTOTYPE] = SYMBOL_PROTOTYPE};
    View *view = collector->view;
    LIST_EACH (const Node, node, body) {
        if (node->kind == NODE_OPEN_SCOPE)
            block = open_block(view, block, block->function, node->span.start);
        else if (node->kind == NODE_CLOSE_SCOPE)
            block = close_block(view, block, node->span.end);
        else if (node->kind == NODE_VARIABLES)
            declare_variables(collector, block, node->variables);
        else if (node->kind == NODE_FUNCTION)
            declare_function(collector, node->function);
        else if (node->kind < COUNT_OF(KINDS) && KINDS[node->kind] && node->name.name)
            declare_local(view, block, symbol_named(KINDS[node->kind], node->name), node->span);
    }
}

static void declare_function(const Collector *collector, const Function *function)
{
    View *view = collector->view;
    Span extent =
        function->has_body ? span_join(function->span, function->body_span) : function->span;
    Declaration *declaration = NULL;
    // The functions of a source's view are only wrappers.
    if (function->name.name && view->ptx == view->document) {
        declaration = declare_global(collector, symbol_named(SYMBOL_FUNCTION, function->name),
                                     function->span, function->has_body);
        declaration->is_kernel = function->is_kernel;
        if (function->has_body)
            declaration->extent = extent;
    }
    Block *block = open_block(view, NULL, declaration, extent.start);
    declare_variables(collector, block, function->prototype.results);
    declare_variables(collector, block, function->prototype.parameters);
    declare_body(collector, block, function->body);
    close_block(view, block, extent.end);
}

static void read_target(ModuleHeader *header, const Identifiers *words)
{
    header->target = words->items[0].name;
    VECTOR_EACH (const Identifier, word, words)
        header->has_independent_textures |= string_equals(word->name->text, "texmode_independent");
}

static void visit(void *context, Node *item)
{
    const Collector *collector = context;
    ModuleHeader *header = VECTOR_LAST(&collector->view->headers);
    if (item->kind == NODE_VERSION)
        header->version = item->version.major * 10 + item->version.minor;
    else if (item->kind == NODE_TARGET && item->names.count)
        read_target(header, &item->names);
    else if (item->kind == NODE_ADDRESS_SIZE)
        header->has_narrow_addresses = item->number.value == 32;
    else if (item->kind == NODE_VARIABLES)
        declare_variables(collector, NULL, item->variables);
    else if (item->kind == NODE_FUNCTION)
        declare_function(collector, item->function);
    else if (item->kind == NODE_SECTION)
        VECTOR_EACH (const Identifier, label, &item->names)
            declare_global(collector, symbol_named(SYMBOL_LABEL, *label), label->span, true);
}

static void declare_operands(View *view, const Template *template)
{
    for (uint32_t i = 0; i < template->operands.count; i++) {
        Symbol symbol = {.kind = SYMBOL_REGISTER, .depth = UINT32_MAX};
        symbol.name = names_intern(&view->names, slice_of(string_format(view->arena, "%%%u", i)));
        declare(view, symbol, template->span, template->span)->operand =
            &template->operands.items[i];
    }
}

void view_declare(View *view)
{
    view->names = (Names){.arena = view->arena};
    Arena *scratch = arena_create_child(view->arena);
    Diagnostics ignored = {.arena = scratch, .source = view->ptx};
    Spans modules = syntax_find_modules(scratch, view->ptx);
    VECTOR_EACH (const Span, module, &modules) {
        Collector collector = {view, *module};
        VECTOR_PUSH(view->arena, &view->headers, (ModuleHeader){module->start});
        syntax_parse_module(&(ParseRequest){.source = view->ptx,
                                            .span = *module,
                                            .names = &view->names,
                                            .tree = arena_create_child(scratch),
                                            .diagnostics = &ignored,
                                            .visit = visit,
                                            .context = &collector});
    }
    arena_destroy(scratch);
    VECTOR_EACH (const Template, template, &view->templates)
        declare_operands(view, template);
}
