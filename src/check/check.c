// Drives the check of one module. The parser hands over one item at a time, which goes to the file
// that knows its kind. The rules on the module as a whole run at the end.
#include "check/check.h"

#include "check/abi.h"
#include "check/body.h"
#include "check/checker.h"
#include "check/function.h"
#include "check/linkage.h"
#include "check/pragma.h"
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

static void visit_item(void *context, Node *item)
{
    Checker *checker = context;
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

// Suppressions refer to the source and not to a template, so its repeats can be folded at once.
static void fold_template(Diagnostics *diagnostics, uint32_t first)
{
    diag_fold_repeats(diagnostics, first);
    for (uint32_t i = first; i < diagnostics->found.count; i++)
        diagnostics->found.items[i]->repeats.count = 0;
}

static Checker *checker_create(const CheckOptions *options, Diagnostics *diagnostics)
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

void check_module(const CheckOptions *options, Span span, Diagnostics *diagnostics)
{
    enum { LARGE_MODULE = 1 << 20 };
    uint32_t first_diagnostic = diagnostics->found.count;
    Checker *checker = checker_create(options, diagnostics);
    if (span.end - span.start >= LARGE_MODULE) {
        arena_expect_much(checker->arena);
        arena_expect_much(checker->tree);
    }
    syntax_parse_module(&(ParseRequest){.source = diagnostics->source,
                                        .span = span,
                                        .names = &checker->names,
                                        .tree = checker->tree,
                                        .diagnostics = diagnostics,
                                        .visit = visit_item,
                                        .context = checker,
                                        .is_template = options->is_template,
                                        .warp_width = &checker->header.warp_width});
    header_end(checker, first_diagnostic);
    linkage_check_program(checker);
    program_check(checker);
    abi_check(checker);
    sizes_check_program(checker);
    debug_check_completeness(checker);
    if (options->hooks.on_program)
        options->hooks.on_program(options->hooks.program_context, checker, &checker->program);
    if (options->is_template)
        fold_template(diagnostics, first_diagnostic);
    debug_trace_origins(checker, first_diagnostic);
    name_target(checker, first_diagnostic);
    arena_destroy(checker->arena);
}

Strings checker_source_files(const Checker *checker)
{
    return checker->debug.listed_paths;
}
