// Reports each use of an undeclared name with the likeliest explanation: a declaration elsewhere in
// the function, a range that is too short, or a misspelling. Fixes that depend on all the uses are
// added at the end of the function.
#include "check/undeclared.h"

#include "check/checker.h"
#include "check/edits.h"
#include "check/suggest.h"

// More names of one stem, or more functions that lack one name, point at a single declaration.
enum { MAX_SEPARATE = 3 };

// A declaration somewhere in the current function, in scope or not.
typedef struct {
    const Node *statement;
    const Variable *variable; // NULL for a label or a list
    Span span;                // of the name
} Declaration;

// What is known about a name, and about the names that have it as their stem.
struct NameRecord {
    uint32_t serial;
    struct {
        Declaration single, range;
        uint32_t cause, statement; // of the name's uses, and where the first of them is
        const char *replacement;
        bool is_searched, is_written;

        // As a stem.
        bool has_used_member, has_unwritten_member;
        uint32_t missing_names, first_cause, highest;
    } item; // what holds in the item with that serial

    // Of the module, while a declaration further down may yet explain them:
    VECTOR(Diagnostic *) unexplained;
    uint32_t item_count;
    Span first_item;
};

struct UndeclaredUse {
    const Name *name;
    Diagnostic *diagnostic;
    const Symbol *short_range; // in scope with the name's stem, or NULL
    bool is_unknown;           // the function declares it nowhere
};

static NameRecord *record_of(Checker *checker, const Name *name)
{
    Undeclared *undeclared = &checker->undeclared;
    VECTOR_RESERVE(checker->arena, &undeclared->by_name, (size_t)name->id + 1);
    NameRecord **slot = &undeclared->by_name.items[name->id];
    if (!*slot)
        *slot = ARENA_NEW(checker->arena, NameRecord);
    if ((*slot)->serial != undeclared->serial)
        memset(&(*slot)->item, 0, sizeof(*slot)->item);
    (*slot)->serial = undeclared->serial;
    return *slot;
}

static const Node *body_of(const Checker *checker)
{
    return checker->item->kind == NODE_FUNCTION ? checker->item->function->body : NULL;
}

static void index_declaration(Checker *checker, Identifier name, const Node *statement,
                              const Variable *variable)
{
    if (!name.name)
        return;
    NameRecord *record = record_of(checker, name.name);
    Declaration *first =
        variable && is_present(variable->range.span) ? &record->item.range : &record->item.single;
    if (!first->statement)
        *first = (Declaration){statement, variable, name.span};
}

static void index_declarations(Checker *checker)
{
    LIST_EACH (const Node, node, body_of(checker)) {
        if (node->kind == NODE_VARIABLES) {
            LIST_EACH (const Variable, variable, node->variables)
                index_declaration(checker, variable->name, node, variable);
        } else if (node->kind == NODE_LABEL || node->kind == NODE_BRANCH_TARGETS ||
                   node->kind == NODE_CALL_TARGETS || node->kind == NODE_CALL_PROTOTYPE) {
            index_declaration(checker, node->name, node, NULL);
        }
    }
}

static const Declaration *find_declaration(Checker *checker, const Name *name)
{
    const Declaration *single = &record_of(checker, name)->item.single;
    if (single->statement)
        return single;
    const Declaration *range = name->stem ? &record_of(checker, name->stem)->item.range : NULL;
    return range && range->statement && name->number < range->variable->range.value ? range : NULL;
}

static Diagnostic *report_out_of_scope(Checker *checker, Identifier use, const Declaration *found)
{
    const Node *declaration = found->statement;
    const char *name = use.name->text;
    bool is_later = found->span.start > use.span.start;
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
    diag_note_at(diagnostic, found->span, "it is declared here");
    if (declaration->span.start > checker->statement.start && declaration->kind != NODE_LABEL)
        fix_move_statement(diag_fix(diagnostic, FIX_UNSAFE, "move the declaration up"),
                           declaration->span, checker->statement.start);
    return diagnostic;
}

static Diagnostic *report_short_range(Checker *checker, Identifier use, const Symbol *range)
{
    const char *stem = range->name->text;
    uint32_t count = range->range_count;
    Diagnostic *diagnostic =
        count ? diag_report(checker->diagnostics, RULE_UNDECLARED_NAME, use.span,
                            "%s is not declared: %s<%u> ends at %s%u", use.name->text, stem, count,
                            stem, count - 1)
              : diag_report(checker->diagnostics, RULE_UNDECLARED_NAME, use.span,
                            "%s is not declared: %s<0> declares nothing", use.name->text, stem);
    diag_note_at(diagnostic, range->span, "the range is declared here");
    return diagnostic;
}

static Diagnostic *report_unknown(Checker *checker, Identifier use)
{
    const Name *name = use.name;
    NameRecord *record = record_of(checker, name);
    Diagnostic *diagnostic = diag_report(checker->diagnostics, RULE_UNDECLARED_NAME, use.span,
                                         "%s is not declared", name->text);
    if (!record->unexplained.count)
        record->first_item = checker->item->span;
    VECTOR_PUSH(checker->arena, &record->unexplained, diagnostic);
    if (name->text[0] == '%' && feature_allow_unknown(checker, diagnostic))
        return diagnostic; // it may be a new special register
    if (!record->item.is_searched) {
        record->item.replacement = suggest_name(checker, name);
        record->item_count++;
    }
    record->item.is_searched = true;
    if (record->item.replacement)
        fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "write %s", record->item.replacement),
                    use.span, record->item.replacement);
    else if (name->stem && string_equals(name->stem->text, "%"))
        diag_help(
            diagnostic,
            "it looks like an operand of inline assembly, which the compiler did not fill in");
    else if (name->text[0] == '%' && checker->function)
        diag_help(diagnostic, "declare it with .reg, as in `.reg .b32 %s;`", name->text);
    return diagnostic;
}

// A syntax error may have swallowed a parameter or a label. Registers survive theirs.
static bool may_be_lost(const Checker *checker, const Name *name)
{
    const Function *function = checker->function;
    return function && (function->is_signature_broken || function->is_body_broken) &&
           name->text[0] != '%';
}

// A cause is the offset of its first use. Each statement of inline assembly answers for itself.
static uint32_t cause_of(Checker *checker, const Name *key, Span use)
{
    NameRecord *record = record_of(checker, key);
    if (!record->item.cause ||
        (checker->options->is_template && record->item.statement != checker->statement.start)) {
        record->item.cause = use.start;
        record->item.statement = checker->statement.start;
    }
    return record->item.cause;
}

// The members of a range have one cause, so they go under a name that nothing can have.
static const Name *range_key(Checker *checker, const Name *stem, const Symbol *range)
{
    const char *text =
        string_format(checker->tree, "%s<%u", stem->text, range ? range->span.start : 0);
    return names_intern(&checker->names, slice_of(text));
}

void undeclared_report(Checker *checker, Identifier use)
{
    Undeclared *undeclared = &checker->undeclared;
    const Name *name = use.name;
    if (may_be_lost(checker, name))
        return;
    if (!undeclared->uses.count) {
        undeclared->serial++;
        index_declarations(checker);
    }
    const Declaration *found = find_declaration(checker, name);
    const Symbol *range =
        name->stem && !found ? scopes_binding(&checker->scopes, name->stem)->range : NULL;
    bool is_member = range || (found && found->variable && is_present(found->variable->range.span));
    Diagnostic *diagnostic = found   ? report_out_of_scope(checker, use, found)
                             : range ? report_short_range(checker, use, range)
                                     : report_unknown(checker, use);
    diagnostic->cause =
        cause_of(checker, is_member ? range_key(checker, name->stem, range) : name, use.span);
    VECTOR_PUSH(checker->arena, &undeclared->uses,
                (UndeclaredUse){name, diagnostic, range, !found && !range});
}

// What only the whole function shows

static void index_operands(Checker *checker, const Operand *operands, const Operand *result)
{
    LIST_EACH (const Operand, operand, operands) {
        if (operand->symbol && operand->symbol->is_range)
            record_of(checker, operand->symbol->name)->item.has_used_member = true;
        else if (operand->name && (operand->flags & OPERAND_WRITTEN || operand == result))
            record_of(checker, operand->name)->item.is_written = true;
        index_operands(checker, operand->items, NULL);
    }
}

static void index_uses(Checker *checker)
{
    LIST_EACH (const Node, node, body_of(checker)) {
        const Instruction *instruction = &node->instruction;
        if (node->kind != NODE_INSTRUCTION)
            continue;
        index_operands(checker, instruction->guard, NULL);
        // Where an instruction has an error, its result is presumed to come first.
        index_operands(checker, instruction->operands,
                       instruction->match ? NULL : instruction->operands);
    }
    VECTOR_EACH (const UndeclaredUse, use, &checker->undeclared.uses) {
        const Name *name = use->name;
        if (!name->stem)
            continue;
        NameRecord *stem =
            record_of(checker, use->short_range ? range_key(checker, name->stem, use->short_range)
                                                : name->stem);
        stem->item.highest = MAX(stem->item.highest, name->number);
        stem->item.has_unwritten_member |= !record_of(checker, name)->item.is_written;
        if (use->diagnostic->cause == use->diagnostic->location.span.start &&
            !stem->item.missing_names++)
            stem->item.first_cause = use->diagnostic->cause;
    }
}

static void offer_higher_count(Checker *checker, const UndeclaredUse *use)
{
    const Symbol *range = use->short_range;
    const NameRecord *members = record_of(checker, range_key(checker, use->name->stem, range));
    uint32_t highest = members->item.highest;
    if (!range->variable || highest == UINT32_MAX)
        return;
    // Declaring a register that is only read would turn a misspelling into a read of garbage.
    if (members->item.has_unwritten_member && range->kind == SYMBOL_REGISTER) {
        if (!record_of(checker, use->name)->item.is_written)
            diag_help(use->diagnostic, "nothing writes %s either, so another register may be meant",
                      use->name->text);
        return;
    }
    // One short is the usual miscount. Further out, the register may be misspelt instead.
    const char *count = string_format(checker->tree, "%u", highest + 1);
    bool is_safe = highest == range->range_count && !members->item.has_unwritten_member;
    fix_replace(
        diag_fix(use->diagnostic, is_safe ? FIX_SAFE : FIX_UNSAFE, "raise the count to %s", count),
        range->variable->range.span, count);
}

// The smallest range above `before` that nothing uses, and that has enough members. NULL if none.
static const Variable *find_unused_range(Checker *checker, uint32_t highest, uint32_t before)
{
    const Variable *best = NULL;
    for (const Node *node = body_of(checker); node && node->span.start < before;
         node = node->next) {
        const Variable *variable = node->kind == NODE_VARIABLES ? node->variables : NULL;
        if (variable && !variable->is_broken && variable->range.value > highest &&
            !record_of(checker, variable->name.name)->item.has_used_member &&
            (!best || variable->range.value < best->range.value))
            best = variable;
    }
    return best;
}

// The names of one stem are missing because their range is, or is misspelt.
static void join_stem(Checker *checker, const UndeclaredUse *use, const NameRecord *stem)
{
    enum { MAX_SEARCHES = 1000 }; // each reads the function again
    Diagnostic *diagnostic = use->diagnostic;
    const Name *name = use->name->stem;
    diagnostic->cause = stem->item.first_cause;
    if (!use->is_unknown || diagnostic->location.span.start != diagnostic->cause)
        return;
    diag_note(diagnostic, "nor are %u more names that start with %s", stem->item.missing_names - 1,
              name->text);
    const Variable *unused = checker->undeclared.range_searches++ < MAX_SEARCHES
                                 ? find_unused_range(checker, stem->item.highest, diagnostic->cause)
                                 : NULL;
    if (!unused || diagnostic->severity != SEVERITY_ERROR)
        return;
    diagnostic->fixes.count = 0;
    diag_note_at(diagnostic, unused->name.span, "nothing uses this range");
    fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "rename that range to %s", name->text),
                unused->name.span, name->text);
}

// A name that many functions lack is missing from the module.
static void join_items(NameRecord *record)
{
    uint32_t cause = record->unexplained.items[0]->cause;
    for (uint32_t i = record->unexplained.count;
         i-- > 0 && record->unexplained.items[i]->cause != cause;)
        record->unexplained.items[i]->cause = cause;
}

void undeclared_end_item(Checker *checker)
{
    if (!checker->undeclared.uses.count)
        return;
    index_uses(checker);
    VECTOR_EACH (const UndeclaredUse, use, &checker->undeclared.uses) {
        const NameRecord *stem = use->name->stem ? record_of(checker, use->name->stem) : NULL;
        NameRecord *record = record_of(checker, use->name);
        if (use->short_range)
            offer_higher_count(checker, use);
        else if (checker->options->is_template)
            continue;
        else if (stem && stem->item.missing_names > MAX_SEPARATE)
            join_stem(checker, use, stem);
        else if (record->unexplained.count && record->item_count > MAX_SEPARATE)
            join_items(record);
    }
    checker->undeclared.uses.count = 0;
}

// Rewrites what was said about uses of `name`. Returns the first of them, or NULL.
static Diagnostic *explain(Checker *checker, Identifier name, uint32_t *first_item)
{
    const Undeclared *undeclared = &checker->undeclared;
    NameRecord *record = name.name->id < undeclared->by_name.capacity
                             ? undeclared->by_name.items[name.name->id]
                             : NULL;
    if (!record || !record->unexplained.count)
        return NULL;
    VECTOR_EACH (Diagnostic *, entry, &record->unexplained) {
        Diagnostic *diagnostic = *entry;
        diagnostic->severity = SEVERITY_ERROR;
        diagnostic->message = string_format(
            diagnostic->arena, "%s is used before its declaration; only labels may come later",
            name.name->text);
        diagnostic->fixes.count = diagnostic->notes.count = 0;
        diag_note_at(diagnostic, name.span, "it is declared here");
    }
    record->unexplained.count = 0;
    *first_item = record->first_item.start;
    return record->unexplained.items[0];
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
