// The first pass of a link: checks a module with no rules beyond validity, throws its findings
// away, and copies its functions and variables.
#include "check/program.h"
#include "link/compare.h"

typedef struct {
    Link *link;
    LinkModule *module;
    bool has_siblings;
} Collector;

Link *link_create(Arena *arena)
{
    return arena_copy(arena, &(Link){arena, {.arena = arena}}, sizeof(Link));
}

void link_note_gap(Link *link)
{
    link->has_gaps = true;
}

static Symbol copy_symbol(Link *link, const Symbol *symbol)
{
    return (Symbol){.kind = symbol->kind,
                    .type = symbol->type,
                    .space = symbol->space,
                    .vector_length = symbol->vector_length,
                    .is_array = symbol->is_array,
                    .is_kernel = symbol->is_kernel,
                    .is_range = symbol->is_range,
                    .name =
                        symbol->name ? names_intern(&link->names, name_slice(symbol->name)) : NULL,
                    .rank = symbol->rank,
                    .size = symbol->size,
                    .element_size = symbol->element_size,
                    .alignment = symbol->alignment};
}

static Formals copy_formals(Link *link, const Formals *formals)
{
    Formals copies = {0};
    VECTOR_EACH (const Symbol, formal, formals)
        VECTOR_PUSH(link->arena, &copies, copy_symbol(link, formal));
    return copies;
}

// ptxas leaves out a function that is only declared, and nvlink does not resolve textures.
static bool is_public(const LinkSymbol *copy, const Global *global)
{
    if (is_function(copy))
        return copy->is_defined ? global->linkage || global->aliasee
                                : global->last_caller || copy->is_addressed;
    return global->linkage && scalar_kind(copy->symbol.type) != KIND_OPAQUE;
}

static void copy_global(Link *link, LinkSymbol *copy, const Global *global, Source *source)
{
    const Interface *interface = global->interface;
    copy->symbol = copy_symbol(link, &global->symbol);
    copy->line = source_line(source, global->symbol.span.start);
    // Other modules can call an alias that has no linkage.
    copy->linkage =
        global->aliasee && global->linkage != LINKAGE_VISIBLE ? LINKAGE_WEAK : global->linkage;
    copy->is_defined = global->is_defined || global->aliasee;
    copy->is_local = global->is_local;
    copy->is_managed = global->is_managed;
    copy->has_initializer = global->has_initializer;
    copy->is_addressed = global->is_address_kept;
    copy->may_be_addressed = !span_is_empty(global->first_address);
    if (global->has_error || global->symbol.kind == SYMBOL_BROKEN ||
        (interface && interface->is_broken)) {
        link->has_gaps = true;
        return;
    }
    copy->is_public = is_public(copy, global);
    copy->prototype_key = interface ? prototype_key(interface) : 0;
    VECTOR_EACH (const Interface *const, prototype, &global->prototypes)
        VECTOR_PUSH(link->arena, &copy->indirect_calls, prototype_key(*prototype));
    if (interface && copy->is_public) {
        copy->results = copy_formals(link, &interface->results);
        copy->parameters = copy_formals(link, &interface->parameters);
    }
}

// A kernel's own variables count even if it does not use them.
static void copy_edges(Link *link, LinkSymbol *copy, const Global *function, const Map *copies)
{
    VECTOR_EACH (Global *const, callee, &function->callees)
        VECTOR_PUSH(link->arena, &copy->callees, map_find(copies, (uintptr_t)*callee));
    VECTOR_EACH (Global *const, used, &function->uses)
        if ((*used)->symbol.space == SPACE_SHARED &&
            ((*used)->last_user || function->symbol.is_kernel))
            VECTOR_PUSH(link->arena, &copy->shared, map_find(copies, (uintptr_t)*used));
}

static void collect(void *context, Checker *checker, const Program *program)
{
    const Collector *collector = context;
    Link *link = collector->link;
    LinkModule *module = collector->module;
    const Dialect *dialect = checker_dialect(checker);
    link->has_gaps |= program->has_gaps;
    link->shared_limit = MAX(link->shared_limit, dialect->gpu->static_shared_limit);
    module->variant = collector->has_siblings ? dialect->target : NULL;
    module->count = program->globals.count;
    module->symbols = ARENA_NEW_ARRAY(link->arena, LinkSymbol, module->count);

    Map copies = {0};
    for (uint32_t i = 0; i < module->count; i++) {
        LinkSymbol *copy = &module->symbols[i];
        const Global *global = program->globals.items[i];
        copy->module = module;
        copy_global(link, copy, global, checker_diagnostics(checker)->source);
        *map_slot(checker_scratch(checker), &copies, (uintptr_t)global) = copy;
        if (!copy->is_local)
            *map_slot(link->arena, &module->by_name, key_of_string(copy->symbol.name->text)) = copy;
    }
    for (uint32_t i = 0; i < module->count; i++)
        copy_edges(link, &module->symbols[i], program->globals.items[i], &copies);
}

LinkModule *link_add(Link *link, CheckOptions options, Source *source, Span span, bool has_siblings)
{
    LinkModule *module = ARENA_NEW(link->arena, LinkModule);
    *module = (LinkModule){link, string_copy(link->arena, source->path)};
    VECTOR_PUSH(link->arena, &link->modules, module);
    Collector collector = {link, module, has_siblings};
    options.is_relocatable = true;
    options.hooks = (CheckHooks){.on_program = collect, .program_context = &collector};
    Diagnostics discarded = {.arena = arena_create_child(source->arena), .source = source};
    check_module(&options, span, &discarded);
    VECTOR_EACH (Diagnostic *const, found, &discarded.found)
        link->has_gaps |= (*found)->rule == RULE_SYNTAX;
    arena_destroy(discarded.arena);
    return module;
}
