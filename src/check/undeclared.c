#include "check/undeclared.h"

#include "check/checker.h"
#include "check/edits.h"
#include "check/suggest.h"

// A declaration somewhere in the current function, in scope or not.
typedef struct {
    const Node *statement;
    const Variable *variable; // NULL for a label or a list
    Span span;                // of the name
    uint32_t serial;
} Sighting;

// What is known about one name that failed to resolve, or about a range's stem.
struct Mystery {
    Sighting single, range;

    // Of the item with this serial:
    uint32_t serial;
    Diagnostic *diagnostic;
    uint32_t later_uses;
    Fix *renaming; // gains an edit for each use
    const char *replacement;
    Span count_span; // of a range that ends below `highest`
    uint32_t count, highest;

    // Of the module, while a declaration further down may yet explain them:
    VECTOR(Diagnostic *) unexplained;
    Span first_item;
};

static Mystery *mystery_of(Checker *checker, const Name *name)
{
    Undeclared *undeclared = &checker->undeclared;
    VECTOR_RESERVE(checker->arena, &undeclared->by_name, (size_t)name->id + 1);
    Mystery **slot = &undeclared->by_name.items[name->id];
    if (!*slot)
        *slot = ARENA_NEW(checker->arena, Mystery);
    return *slot;
}

static void sight(Checker *checker, Identifier name, const Node *statement,
                  const Variable *variable)
{
    if (!name.name)
        return;
    Mystery *mystery = mystery_of(checker, name.name);
    Sighting *sighting =
        variable && is_written(variable->range.span) ? &mystery->range : &mystery->single;
    if (sighting->serial != checker->undeclared.serial)
        *sighting = (Sighting){statement, variable, name.span, checker->undeclared.serial};
}

static void sight_declarations(Checker *checker)
{
    LIST_EACH (const Node, node, checker->function ? checker->function->body : NULL) {
        if (node->kind == NODE_VARIABLES) {
            LIST_EACH (const Variable, variable, node->variables)
                sight(checker, variable->name, node, variable);
        } else if (node->kind == NODE_LABEL || node->kind == NODE_BRANCH_TARGETS ||
                   node->kind == NODE_CALL_TARGETS || node->kind == NODE_CALL_PROTOTYPE) {
            sight(checker, node->name, node, NULL);
        }
    }
}

static const Sighting *find_sighting(Checker *checker, const Name *name)
{
    uint32_t serial = checker->undeclared.serial;
    const Sighting *single = &mystery_of(checker, name)->single;
    if (single->serial == serial)
        return single;
    const Sighting *range = name->stem ? &mystery_of(checker, name->stem)->range : NULL;
    return range && range->serial == serial && name->number < range->variable->range.value ? range
                                                                                           : NULL;
}

static Diagnostic *report_out_of_scope(Checker *checker, Identifier use, const Sighting *sighting)
{
    const Node *declaration = sighting->statement;
    const char *name = use.name->text;
    bool is_later = sighting->span.start > use.span.start;
    Diagnostic *diagnostic = NULL;
    if (declaration->span.start == checker->statement.start)
        diagnostic = diag_report(
            checker->diagnostics, RULE_UNDECLARED_NAME, use.span,
            "%s is used in the statement that declares it; it needs an earlier one", name);
    else if (is_later && declaration->kind != NODE_LABEL)
        diagnostic =
            diag_report(checker->diagnostics, RULE_UNDECLARED_NAME, use.span,
                        "%s is used before its declaration; only labels may come later", name);
    else
        diagnostic =
            diag_report(checker->diagnostics, RULE_UNDECLARED_NAME, use.span,
                        "%s is declared in a { } block, and cannot be used outside it", name);
    diag_note_at(diagnostic, sighting->span, "it is declared here");
    if (declaration->span.start > checker->statement.start && declaration->kind != NODE_LABEL)
        fix_move_statement(diag_fix(diagnostic, FIX_UNSAFE, "move the declaration up"),
                           declaration->span, checker->statement.start);
    return diagnostic;
}

static void report_short_range(Checker *checker, Identifier use, const Symbol *range,
                               Mystery *mystery)
{
    const char *stem = range->name->text;
    uint32_t count = range->range_count;
    mystery->diagnostic =
        count ? diag_report(checker->diagnostics, RULE_UNDECLARED_NAME, use.span,
                            "%s is not declared: %s<%u> ends at %s%u", use.name->text, stem, count,
                            stem, count - 1)
              : diag_report(checker->diagnostics, RULE_UNDECLARED_NAME, use.span,
                            "%s is not declared: %s<0> declares nothing", use.name->text, stem);
    diag_note_at(mystery->diagnostic, range->span, "the range is declared here");
    mystery->count_span = range->variable ? range->variable->range.span : (Span){0};
    mystery->count = count;
}

static void report_unknown(Checker *checker, Identifier use, Mystery *mystery)
{
    const Name *name = use.name;
    Diagnostic *diagnostic = diag_report(checker->diagnostics, RULE_UNDECLARED_NAME, use.span,
                                         "%s is not declared", name->text);
    mystery->diagnostic = diagnostic;
    if (!mystery->unexplained.count)
        mystery->first_item = checker->item->span;
    VECTOR_PUSH(checker->arena, &mystery->unexplained, diagnostic);
    if (name->text[0] == '%' && feature_excuse_unknown(checker, diagnostic))
        return; // it may be a new special register
    mystery->replacement = suggest_name(checker, name);
    if (mystery->replacement)
        mystery->renaming = diag_fix(diagnostic, FIX_UNSAFE, "write %s", mystery->replacement);
    else if (name->stem && string_equals(name->stem->text, "%"))
        diag_help(
            diagnostic,
            "it looks like an operand of inline assembly, which the compiler did not fill in");
    else if (name->text[0] == '%' && checker->function)
        diag_help(diagnostic, "declare it with .reg, as in `.reg .b32 %s;`", name->text);
}

// A syntax error may have swallowed a parameter or a label. Registers survive theirs.
static bool is_excused(const Checker *checker, const Name *name)
{
    const Function *function = checker->function;
    return function && (function->is_signature_broken || function->is_body_broken) &&
           name->text[0] != '%';
}

void undeclared_report(Checker *checker, Identifier use)
{
    Undeclared *undeclared = &checker->undeclared;
    const Name *name = use.name;
    if (is_excused(checker, name))
        return;
    if (!undeclared->open.count) {
        undeclared->serial++;
        sight_declarations(checker);
    }
    const Sighting *sighting = find_sighting(checker, name);
    const Symbol *range =
        name->stem && !sighting ? scopes_binding(&checker->scopes, name->stem)->range : NULL;
    // The members of a range have one cause, so they go under a name that nothing can have.
    const Name *key = name;
    if (range || (sighting && sighting->variable && is_written(sighting->variable->range.span)))
        key = names_intern(&checker->names,
                           slice_of(string_format(checker->tree, "%s<%u", name->stem->text,
                                                  range ? range->span.start : 0)));
    Mystery *mystery = mystery_of(checker, key);

    // Each statement of inline assembly answers for itself.
    bool is_repeat = mystery->serial == undeclared->serial &&
                     (!checker->options->is_template ||
                      mystery->diagnostic->location.span.start >= checker->statement.start);
    if (is_repeat) {
        mystery->later_uses++;
    } else {
        if (mystery->serial != undeclared->serial)
            VECTOR_PUSH(checker->arena, &undeclared->open, mystery);
        mystery->serial = undeclared->serial;
        mystery->later_uses = mystery->highest = 0;
        mystery->renaming = NULL;
        if (sighting)
            mystery->diagnostic = report_out_of_scope(checker, use, sighting);
        else if (range)
            report_short_range(checker, use, range, mystery);
        else
            report_unknown(checker, use, mystery);
    }
    mystery->highest = MAX(mystery->highest, name->number);
    if (mystery->renaming)
        fix_replace(mystery->renaming, use.span, mystery->replacement);
}

void undeclared_end_item(Checker *checker)
{
    VECTOR_EACH (Mystery *, entry, &checker->undeclared.open) {
        const Mystery *mystery = *entry;
        if (mystery->later_uses)
            diag_note(mystery->diagnostic, "the same holds for %u later use%s", mystery->later_uses,
                      plural(mystery->later_uses));
        if (!is_written(mystery->count_span) || mystery->highest == UINT32_MAX)
            continue;
        // One short is the usual miscount. Further out, the register may be misspelt instead.
        const char *count = string_format(checker->tree, "%u", mystery->highest + 1);
        fix_replace(diag_fix(mystery->diagnostic,
                             mystery->highest == mystery->count ? FIX_SAFE : FIX_UNSAFE,
                             "raise the count to %s", count),
                    mystery->count_span, count);
    }
    checker->undeclared.open.count = 0;
}

// Rewrites what was said about uses of `name`. Returns the first of them, or NULL.
static Diagnostic *explain(Checker *checker, Identifier name, uint32_t *first_item)
{
    const Undeclared *undeclared = &checker->undeclared;
    Mystery *mystery = name.name->id < undeclared->by_name.capacity
                           ? undeclared->by_name.items[name.name->id]
                           : NULL;
    if (!mystery || !mystery->unexplained.count)
        return NULL;
    VECTOR_EACH (Diagnostic *, entry, &mystery->unexplained) {
        Diagnostic *diagnostic = *entry;
        diagnostic->severity = SEVERITY_ERROR;
        diagnostic->message = string_format(
            diagnostic->arena, "%s is used before its declaration; only labels may come later",
            name.name->text);
        diagnostic->fixes.count = diagnostic->notes.count = 0;
        diag_note_at(diagnostic, name.span, "it is declared here");
    }
    mystery->unexplained.count = 0;
    *first_item = mystery->first_item.start;
    return mystery->unexplained.items[0];
}

void undeclared_note_function(Checker *checker, const Function *function)
{
    uint32_t first_item = 0;
    Diagnostic *diagnostic = explain(checker, function->name, &first_item);
    if (!diagnostic || function->is_signature_broken)
        return;
    if (!function->has_body) {
        fix_move_statement(diag_fix(diagnostic, FIX_SAFE, "move the prototype up"),
                           checker->statement, first_item);
        return;
    }
    // A kernel's prototype takes no directives.
    Span span = function->span;
    if (function->is_kernel && function->prototype.tunings)
        span.end = function->prototype.tunings->span.start;
    Slice signature = source_slice(checker->diagnostics->source, span);
    fix_insert_statement(diag_fix(diagnostic, FIX_SAFE, "add a prototype above the first use"),
                         first_item, string_format(checker->tree, "%.*s;", SLICE_ARGS(signature)));
}

void undeclared_note_variable(Checker *checker, const Variable *variable)
{
    uint32_t first_item = 0;
    Diagnostic *diagnostic = explain(checker, variable->name, &first_item);
    if (!diagnostic || variable->is_broken)
        return;
    if (first_item == checker->item->span.start)
        diag_help(diagnostic,
                  "declare it in an earlier statement; as .extern, if it holds its own address");
    else
        fix_move_statement(diag_fix(diagnostic, variable->initializer ? FIX_UNSAFE : FIX_SAFE,
                                    "move the declaration up"),
                           checker->item->span, first_item);
}
