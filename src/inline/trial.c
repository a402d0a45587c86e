// Runs the PTX checker over a fragment, and answers its questions about the names from outside.
#include "host/cuda/lex.h"
#include "inline/hazards.h"

static bool is_lent(const Trial *trial, const Snippet *user, const Name *name)
{
    const Inspection *inspection = trial->inspection;
    const Name *own = name ? names_find(&inspection->asm_names, name_slice(name)) : NULL;
    const void *lender = own ? map_find(&inspection->crossing_names, own->id) : NULL;
    // A lambda runs later than it stands, and a branch may go with another.
    return lender && (lender != trial->fragment || user->statement->presence.is_conditional);
}

static bool mentions(const Snippet *snippet, const Name *name)
{
    for (const char *at = snippet->code; (at = strstr(at, name->text)); at++)
        if (!lex_is_name_character(at[name->length]))
            return true;
    return false;
}

// With no kernel in sight, the file may be a part whose includer declares a predicate once for all.
// A slip of the pen would not be repeated in another statement.
static bool is_shared_with_includer(const Trial *trial, const Snippet *user, const Name *name)
{
    const Inspection *inspection = trial->inspection;
    if (name->text[0] != '%' || trial->fragment->reached_from || user->names.count ||
        inspection->request->is_pasted || inspection->request->includer ||
        inspection->unit->files.count > FIRST_HEADER)
        return false;
    bool is_repeated = false, is_predicate = false;
    VECTOR_EACH (const Snippet, other, &trial->fragment->snippets) {
        if (!mentions(other, name))
            continue;
        if (other->names.count)
            return false;
        is_repeated |= other != user;
        is_predicate |= strpbrk(other->code, "@|") || strstr(other->code, "setp.");
    }
    return is_repeated && is_predicate;
}

// A C++ function or variable, a kernel's parameter, or a register of another function's asm.
static bool may_come_from_outside(const Trial *trial, const Snippet *user, const Name *name)
{
    const CUnit *unit = trial->inspection->unit;
    const Name *in_source = names_find(unit->names, name_slice(name));
    if (in_source && map_find(&unit->symbols, in_source->id))
        return true;
    if (slice_starts_with(name_slice(name), "_Z") || strstr(name->text, "_param_") ||
        string_equals(name->text, "vprintf"))
        return true;
    fragments_complete(trial->inspection);
    if (trial->fragment->is_partial || is_lent(trial, user, name) ||
        is_lent(trial, user, name->stem) || is_shared_with_includer(trial, user, name))
        return true;
    return unit_headers_mention(unit, name->text,
                                "__device__ __shared__ __constant__ __managed__") &&
           !snippet_variable(trial->inspection, user, name_slice(name));
}

static Symbol *resolve_outside_name(void *context, const Name *name, Span use)
{
    Trial *trial = context;
    Snippet *snippet = fragment_snippet_at(trial->fragment, use.start);
    bool is_operand = name->stem && string_equals(name->stem->text, "%");
    if (is_operand && name->number < snippet->statement->operands.count) {
        Symbol *symbol = &snippet->bindings[name->number].symbol;
        symbol->name = name;
        return symbol;
    }
    if (trial->is_fixing)
        return NULL;
    // A number that is out of range has had its error.
    if (!(is_operand && snippet->has_fault) && !may_come_from_outside(trial, snippet, name))
        return NULL;
    trial->has_outside_names = true;
    Symbol *anything = ARENA_NEW(trial->found.arena, Symbol);
    *anything = (Symbol){.kind = SYMBOL_BROKEN, .name = name};
    return anything;
}

static bool fits_some_target(Trial *trial, Checker *checker, const Instruction *instruction)
{
    const Catalog *catalog = trial->inspection->request->check.catalog;
    Arena *arena = arena_create_child(trial->found.arena);
    Dialect dialect = *checker_dialect(checker);
    dialect.version = *VECTOR_LAST(&catalog->versions);
    bool fits = false;
    for (uint32_t i = catalog->targets.count; !fits && i > 0; i--) {
        dialect.target = dialect.gpu = catalog->targets.items[i - 1];
        fits = matcher_find(matcher_create(arena, &trial->found, &dialect), instruction, true);
    }
    arena_destroy(arena);
    return fits;
}

bool trial_depends_on_target(const Trial *trial, const Diagnostic *found)
{
    return is_about_availability(found) != (map_find(&trial->exceptions, (uintptr_t)found) != NULL);
}

static void examine_mismatch(void *context, Checker *checker, const Instruction *instruction,
                             Diagnostic *diagnostic)
{
    Trial *trial = context;
    const Snippet *snippet = fragment_snippet_at(trial->fragment, instruction->span.start);
    if (snippet->is_settled)
        return;
    // An availability error has a note if some target would take the instruction.
    bool is_plain = diagnostic->rule == RULE_NEEDS_TARGET && diagnostic->notes.count;
    if (!is_plain &&
        fits_some_target(trial, checker, instruction) != is_about_availability(diagnostic))
        map_add(trial->found.arena, &trial->exceptions, (uintptr_t)diagnostic);
    const CheckHooks *hooks = &trial->inspection->request->check.hooks;
    bool needs_another_target = trial_depends_on_target(trial, diagnostic) &&
                                diagnostic->rule != RULE_REMOVED_INSTRUCTION &&
                                (trial->inspection->explores || !is_assembled(snippet));
    if (!hooks->on_mismatch || needs_another_target || !is_in_focus(trial->inspection, snippet))
        return;
    trial->is_fixing = true;
    hooks->on_mismatch(hooks->context, checker, instruction, diagnostic);
    trial->is_fixing = false;
    rebindings_find(trial, checker, instruction, diagnostic);
}

static void note_accesses(const Snippet *snippet, const Operand *operands)
{
    LIST_EACH (const Operand, operand, operands) {
        int index = snippet_operand_of(snippet, operand->symbol);
        if (index >= 0) {
            snippet->bindings[index].is_stored |= operand->flags & OPERAND_WRITTEN;
            snippet->bindings[index].is_loaded |=
                operand->flags & OPERAND_READ || !(operand->flags & OPERAND_WRITTEN);
        }
        note_accesses(snippet, operand->items);
    }
}

static void run_rules(void *context, Checker *checker, const Function *kernel)
{
    Trial *trial = context;
    const CheckHooks *hooks = &trial->inspection->request->check.hooks;
    if (!kernel->is_kernel)
        return;
    trial->checker = checker;
    trial->kernel = kernel;
    LIST_EACH (const Node, node, kernel->body) {
        const Snippet *snippet = fragment_snippet_at(trial->fragment, node->span.start);
        if (snippet->has_fault && node->kind == NODE_INSTRUCTION && node->instruction.match)
            note_accesses(snippet, node->instruction.operands);
    }
    if (hooks->on_function)
        hooks->on_function(hooks->context, checker, kernel);
    hazards_check_templates(trial);
}

void trial_run(Trial *trial)
{
    CheckOptions options = trial->inspection->request->check;
    options.gpu = trial->target;
    options.hooks = (CheckHooks){.on_mismatch = examine_mismatch,
                                 .on_function = run_rules,
                                 .on_undeclared = resolve_outside_name,
                                 .context = trial};
    wrapper_check(options, text_slice(&trial->fragment->module), &trial->found);
}

Trial trial_create(Inspection *inspection, Fragment *fragment, const Target *target)
{
    return (Trial){.inspection = inspection,
                   .fragment = fragment,
                   .target = target,
                   .found = {.arena = arena_create_child(inspection->unit->arena)},
                   .placed = {.arena = inspection->arena}};
}
