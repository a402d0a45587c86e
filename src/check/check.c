#include "check/check.h"

#include "check/body.h"
#include "check/checker.h"
#include "check/function.h"
#include "check/linkage.h"
#include "check/pragma.h"
#include "check/scouts.h"
#include "check/sizes.h"
#include "check/variable.h"

static void check_item(Checker *checker, const Node *item)
{
    switch (item->kind) {
    case NODE_VARIABLES:
        variables_check(checker, item->variables);
        break;
    case NODE_FUNCTION:
        checker->owner = function_declare(checker, item->function);
        if (item->function->has_body && !item->function->is_body_skipped)
            body_check(checker, item->function);
        break;
    case NODE_ALIAS:
        linkage_check_alias(checker, item);
        break;
    case NODE_PRAGMA:
        pragmas_check(checker, &item->names, PRAGMA_IN_MODULE);
        break;
    case NODE_FILE:
        debug_check_file(checker, item->file);
        break;
    case NODE_SECTION:
        debug_check_section(checker, item);
        break;
    case NODE_FEATURE:
        feature_check_syntax(checker, item);
        break;
    case NODE_BROKEN:
        checker->program.has_gaps = true;
        break;
    default:
        break;
    }
}

void checker_visit(Checker *checker, const Node *item)
{
    checker->item = item;
    checker->statement = item->span;
    scopes_admit(&checker->scopes, &checker->names);
    header_check_item(checker, item);
    check_item(checker, item);
    undeclared_end_item(checker);
}

static void name_target(const Checker *checker, uint32_t first_diagnostic)
{
    const Diagnostics *diagnostics = checker->diagnostics;
    if (!checker->header.has_target)
        return;
    for (uint32_t i = first_diagnostic; i < diagnostics->found.count; i++)
        VECTOR_PUSH(diagnostics->arena, &diagnostics->found.items[i]->targets,
                    checker->dialect.gpu->name);
}

Checker *checker_create(const CheckOptions *options, Diagnostics *diagnostics)
{
    Arena *arena = arena_create_child(diagnostics->arena);
    Checker *checker = ARENA_NEW(arena, Checker);
    *checker = (Checker){
        .options = options,
        .diagnostics = diagnostics,
        .arena = arena,
        .tree = arena_create_child(arena),
        .names = {.arena = arena},
        .scopes = {.arena = arena},
    };
    header_begin(checker);
    return checker;
}

void checker_read(Checker *checker, ParseRequest request)
{
    request.source = checker->diagnostics->source;
    request.names = &checker->names;
    request.tree = checker->tree;
    request.diagnostics = checker->diagnostics;
    request.is_template = checker->options->is_template;
    request.warp_width = &checker->header.warp_width;
    syntax_parse_module(&request);
}

void check_module(const CheckOptions *options, Span span, Diagnostics *diagnostics)
{
    uint32_t first_diagnostic = diagnostics->found.count;
    Checker *checker = checker_create(options, diagnostics);
    scouts_read(checker, span);
    header_end(checker, first_diagnostic);
    linkage_check_program(checker);
    program_check(checker);
    sizes_check_program(checker);
    debug_end(checker, first_diagnostic);
    name_target(checker, first_diagnostic);
    arena_destroy(checker->arena);
}

const Dialect *checker_dialect(const Checker *checker)
{
    return &checker->dialect;
}

Diagnostics *checker_diagnostics(const Checker *checker)
{
    return checker->diagnostics;
}

Arena *checker_scratch(const Checker *checker)
{
    return checker->tree;
}

Matcher *checker_matcher(const Checker *checker)
{
    return checker->matcher;
}

Names *checker_names(const Checker *checker)
{
    return (Names *)&checker->names;
}

// ptxas keeps the number of a range's member in 32 bits, and lets it wrap.
static Symbol *find_wrapped_member(const Scopes *scopes, const Name *name)
{
    if (!name->stem || name->number != UINT32_MAX)
        return NULL;
    uint32_t number = 0;
    for (const char *digit = name->text + name->stem->length; *digit; digit++)
        number = number * 10 + (uint32_t)(*digit - '0');
    Symbol *range = scopes_binding(scopes, name->stem)->range;
    return range && number < range->range_count ? range : NULL;
}

static Symbol *look_up(Checker *checker, Identifier use)
{
    const CheckHooks *hooks = &checker->options->hooks;
    Scopes *scopes = &checker->scopes;
    scopes_admit(scopes, &checker->names);
    Symbol *symbol = scopes_find(scopes, use.name, use.span.start);
    // A special register joins the module's scope at its first use.
    if (!symbol && (symbol = special_symbol_create(checker->arena, use.name)))
        scopes_declare_global(scopes, symbol);
    if (!symbol)
        symbol = find_wrapped_member(scopes, use.name);
    if (!symbol && hooks->on_undeclared)
        symbol = hooks->on_undeclared(hooks->context, use.name, use.span);
    return symbol;
}

Symbol *checker_lookup(Checker *checker, const Name *name)
{
    return look_up(checker, (Identifier){name, checker->statement});
}

Symbol *checker_resolve(Checker *checker, Identifier use)
{
    Symbol *symbol = look_up(checker, use);
    if (!symbol)
        undeclared_report(checker, use);
    return symbol;
}

static const char *declared_name(Arena *arena, const Symbol *symbol)
{
    const char *name = symbol->name->text;
    return symbol->is_range ? string_format(arena, "%s<%u>", name, symbol->range_count) : name;
}

Diagnostic *checker_report_duplicate(Checker *checker, const Symbol *symbol, const Symbol *earlier)
{
    const Symbol *single = symbol->is_range && !earlier->is_range ? earlier : symbol;
    Diagnostic *diagnostic =
        diag_report(checker->diagnostics, RULE_DUPLICATE_NAME, symbol->span,
                    "%s is already %s in this %s; each name is declared once",
                    declared_name(checker->tree, single), symbol_noun(checker->tree, earlier),
                    earlier->depth ? "scope" : "module");
    if (is_written(earlier->span))
        diag_note_at(diagnostic, earlier->span, "%s is declared here",
                     declared_name(checker->tree, earlier));
    if (earlier->depth && !earlier->is_formal)
        diag_help(diagnostic, "rename one of them, or put each in its own { } block, as inline "
                              "assembly must when it is expanded more than once");
    else
        diag_help(diagnostic, "rename one of them");
    return diagnostic;
}

bool checker_declare(Checker *checker, Symbol *symbol)
{
    const Symbol *earlier = scopes_find_clash(&checker->scopes, symbol);
    bool is_in_doubt = earlier && (earlier->kind == SYMBOL_BROKEN || symbol->kind == SYMBOL_BROKEN);
    if (earlier && !is_in_doubt)
        checker_report_duplicate(checker, symbol, earlier);
    // Later uses may mean either, so they get the benefit of the doubt.
    if (earlier)
        symbol->kind = SYMBOL_BROKEN;
    scopes_declare(&checker->scopes, symbol);
    return !earlier;
}
