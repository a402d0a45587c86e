#include "check/check.h"

#include "check/scope.h"
#include "syntax/parse.h"

struct Checker {
    const CheckOptions *options;
    Diagnostics *diagnostics;
    Arena *arena, *tree;
    Names names;
    Scopes scopes;
    Dialect dialect;
    Matcher *matcher;
};

static Symbol *declare(Checker *checker, SymbolKind kind, Identifier name, const Variable *variable)
{
    Symbol *symbol = ARENA_NEW(checker->scopes.depth ? checker->tree : checker->arena, Symbol);
    *symbol = (Symbol){.kind = kind, .name = name.name, .span = name.span};
    if (variable) {
        symbol->type = variable->type;
        symbol->space = variable->space;
        symbol->vector_length = variable->vector_length;
        symbol->is_array = variable->dimensions.count;
        symbol->is_range = variable->range.span.end;
        symbol->range_count = (uint32_t)variable->range.value;
    }
    if (name.name)
        scopes_declare(&checker->scopes, symbol);
    return symbol;
}

static void declare_variables(Checker *checker, const Variable *variables)
{
    LIST_EACH (const Variable, variable, variables)
        declare(checker, variable->space == SPACE_REG ? SYMBOL_REGISTER : SYMBOL_VARIABLE,
                variable->name, variable);
}

static void resolve(Checker *checker, Operand *operands)
{
    LIST_EACH (Operand, operand, operands) {
        if (operand->name && !(operand->symbol = checker_lookup(checker, operand->name)))
            diag_report(checker->diagnostics, RULE_UNDECLARED_NAME, operand->span,
                        "%s is not declared", operand->name->text);
        resolve(checker, operand->items);
    }
}

static void check_function(Checker *checker, const Function *function)
{
    const CheckHooks *hooks = &checker->options->hooks;
    declare(checker, SYMBOL_FUNCTION, function->name, NULL);
    if (!function->has_body)
        return;
    if (!checker->matcher)
        checker->matcher = matcher_create(checker->arena, checker->diagnostics, &checker->dialect);
    scopes_open(&checker->scopes);
    declare_variables(checker, function->prototype.results);
    declare_variables(checker, function->prototype.parameters);
    LIST_EACH (Node, node, function->body) {
        if (node->kind == NODE_LABEL)
            declare(checker, SYMBOL_LABEL, node->name, NULL);
    }
    LIST_EACH (Node, node, function->body) {
        if (node->kind == NODE_INSTRUCTION) {
            resolve(checker, node->instruction.guard);
            resolve(checker, node->instruction.operands);
            Diagnostic *mismatch =
                matcher_check(checker->matcher, &node->instruction, function->is_kernel);
            if (mismatch && hooks->on_mismatch)
                hooks->on_mismatch(hooks->context, checker, &node->instruction, mismatch);
        } else if (node->kind == NODE_VARIABLES) {
            declare_variables(checker, node->variables);
        } else if (node->kind == NODE_OPEN_SCOPE) {
            scopes_open(&checker->scopes);
        } else if (node->kind == NODE_CLOSE_SCOPE) {
            scopes_close(&checker->scopes);
        } else if (node->kind == NODE_BRANCH_TARGETS) {
            declare(checker, SYMBOL_BRANCH_TARGETS, node->name, NULL);
        } else if (node->kind == NODE_CALL_TARGETS) {
            declare(checker, SYMBOL_CALL_TARGETS, node->name, NULL);
        } else if (node->kind == NODE_CALL_PROTOTYPE) {
            declare(checker, SYMBOL_PROTOTYPE, node->name, NULL);
        }
    }
    if (hooks->on_function)
        hooks->on_function(hooks->context, checker, function);
    scopes_close(&checker->scopes);
}

static void check_target(Checker *checker, const Identifiers *names)
{
    Dialect *dialect = &checker->dialect;
    VECTOR_EACH (const Identifier, name, names) {
        const Target *target = catalog_find_target(dialect->catalog, name_slice(name->name));
        if (target) {
            dialect->target = target;
            dialect->target_span = name->span;
            dialect->gpu = dialect->gpu_is_given ? dialect->gpu : target;
        }
        dialect->independent_textures |= string_equals(name->name->text, "texmode_independent");
    }
}

static void visit(void *context, Node *item)
{
    Checker *checker = context;
    scopes_admit(&checker->scopes, &checker->names);
    if (item->kind == NODE_VERSION) {
        checker->dialect.version = item->version.major * 10 + item->version.minor;
        checker->dialect.version_span = item->version.span;
    } else if (item->kind == NODE_TARGET) {
        check_target(checker, &item->names);
    } else if (item->kind == NODE_ADDRESS_SIZE) {
        checker->dialect.address_size = (unsigned)item->number.value;
    } else if (item->kind == NODE_VARIABLES) {
        declare_variables(checker, item->variables);
    } else if (item->kind == NODE_FUNCTION) {
        check_function(checker, item->function);
    }
}

void check_module(const CheckOptions *options, Span span, Diagnostics *diagnostics)
{
    Arena *arena = arena_create_child(diagnostics->arena);
    const Target *target = options->gpu ? options->gpu : *VECTOR_LAST(&options->catalog->targets);
    Checker checker = {
        .options = options,
        .diagnostics = diagnostics,
        .arena = arena,
        .tree = arena_create_child(arena),
        .names = {.arena = arena},
        .scopes = {.arena = arena},
        .dialect = {.catalog = options->catalog,
                    .release = options->release,
                    .version = *VECTOR_LAST(&options->catalog->versions),
                    .target = target,
                    .gpu = target,
                    .gpu_is_given = options->gpu,
                    .address_size = 64},
    };
    syntax_parse_module(&(ParseRequest){.source = diagnostics->source,
                                        .span = span,
                                        .names = &checker.names,
                                        .tree = checker.tree,
                                        .diagnostics = diagnostics,
                                        .visit = visit,
                                        .context = &checker});
    arena_destroy(arena);
}

const Dialect *checker_dialect(const Checker *checker)
{
    return &checker->dialect;
}

Matcher *checker_matcher(const Checker *checker)
{
    return checker->matcher;
}

Names *checker_names(const Checker *checker)
{
    return (Names *)&checker->names;
}

Symbol *checker_lookup(Checker *checker, const Name *name)
{
    scopes_admit(&checker->scopes, &checker->names);
    Symbol *symbol = scopes_find(&checker->scopes, name);
    return symbol ? symbol : special_symbol_create(checker->tree, name);
}
