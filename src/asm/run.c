#include "asm/run.h"

#include "asm/flow.h"
#include "asm/module.h"

static Symbol *bind_operand(AsmOperand *operand, const Name *name)
{
    operand->symbol =
        (Symbol){.kind = operand->kind == ASM_REGISTER ? SYMBOL_REGISTER : SYMBOL_BROKEN,
                 .type = operand->type,
                 .space = SPACE_REG,
                 .name = name,
                 .is_given_constant = operand->is_known,
                 .given_value = operand->value};
    return &operand->symbol;
}

static Symbol *resolve_outside_name(void *context, const Name *name, Span use)
{
    AsmRun *run = context;
    AsmStatement *statement = asm_block_statement_at(run->block, use.start);
    bool is_operand = name->stem && string_equals(name->stem->text, "%");
    if (is_operand && name->number < statement->operands.count)
        return bind_operand(&statement->operands.items[name->number], name);
    // A fix asks about names to find one that is free.
    if (run->is_fixing)
        return NULL;
    // A number that is out of range has had its error, and OptiX resolves its own pseudo-calls.
    if (!(is_operand && (statement->has_fault || name->number == ASM_UNKNOWN)) &&
        !string_starts_with(name->text, "_optix_") &&
        !statement->host->may_declare(statement, name) && !run->block->is_partial &&
        !asm_unit_lends(run->block->unit, statement, name))
        return NULL;
    run->has_outside_names = true;
    return arena_copy(run->arena, &(Symbol){.kind = SYMBOL_BROKEN, .name = name}, sizeof(Symbol));
}

static bool try_all_targets(const AsmRun *run, Checker *checker, const Instruction *instruction)
{
    const Catalog *catalog = run->request->check.catalog;
    Arena *arena = arena_create_child(run->arena);
    Dialect dialect = *checker_dialect(checker);
    dialect.version = *VECTOR_LAST(&catalog->versions);
    bool fits = false;
    for (uint32_t i = catalog->targets.count; !fits && i > 0; i--) {
        dialect.target = dialect.gpu = catalog->targets.items[i - 1];
        Matcher *matcher = matcher_create(arena, checker_diagnostics(checker), &dialect);
        fits = matcher_find(matcher, instruction, true);
    }
    arena_destroy(arena);
    return fits;
}

// Folds in what the statement's operands stand for. 0 if the list names anything else.
static uint64_t key_with_bindings(uint64_t key, const AsmStatement *statement, const Operand *list)
{
    LIST_EACH (const Operand, operand, list) {
        int index = asm_operand_of(statement, operand->symbol);
        if (!key || (operand->symbol && index < 0))
            return 0;
        if (index >= 0)
            key = key_with_number(key, statement->operands.items[index].type);
        key = key_with_number(key_with_number(key, operand->kind), operand->flags);
        if (operand->kind == OPERAND_INTEGER)
            key = key_with_number(key, (uint64_t)operand->integer);
        key = key_with_bindings(key, statement, operand->items);
    }
    return key;
}

// To try every target is slow, and a macro can repeat one faulty instruction many times.
static bool fits_some_target(const AsmRun *run, Checker *checker, const AsmStatement *statement,
                             const Instruction *instruction)
{
    if (!isa_longest_op(name_slice(instruction->opcode)))
        return false;
    AsmUnit *unit = run->block->unit;
    Slice text = source_slice(checker_diagnostics(checker)->source, instruction->span);
    uint64_t key = instruction->guard ? 0
                                      : key_with_bindings(key_with_text(1, text), statement,
                                                          instruction->operands);
    if (key && map_find(&unit->fit_no_target, key))
        return false;
    bool fits = try_all_targets(run, checker, instruction);
    if (key && !fits)
        map_add(unit->found.arena, &unit->fit_no_target, key);
    return fits;
}

bool asm_depends_on_target(const AsmRun *run, const Diagnostic *found)
{
    const Mismatch *mismatch = map_find(&run->mismatches, (uintptr_t)found);
    return mismatch ? mismatch->fits_some_target : is_about_availability(found);
}

// The search for other bindings of the operands that a diagnostic marks.
typedef struct {
    Matcher *matcher;
    const AsmStatement *statement;
    const Instruction *instruction;
    const Diagnostic *diagnostic;
    Mismatch *mismatch;
} Search;

// Tries the operand as a register of that type or, for SCALAR_NONE, as a constant.
static bool fits_as(const Search *search, Operand *operand, const AsmOperand *bound, Scalar type)
{
    Operand saved = *operand;
    Symbol symbol = {SYMBOL_REGISTER, type, SPACE_REG, .name = search->instruction->opcode};
    operand->flags &= ~(OPERAND_UNKNOWN | OPERAND_UNSIGNED);
    operand->kind = type ? OPERAND_NAME : OPERAND_INTEGER;
    operand->name = type ? symbol.name : NULL;
    operand->symbol = type ? &symbol : NULL;
    if (!type) {
        operand->flags |= bound->is_known ? 0 : OPERAND_UNKNOWN;
        operand->integer = bound->value;
    }
    bool fits = matcher_find(search->matcher, search->instruction, true);
    *operand = saved;
    return fits;
}

static void try_bindings(const Search *search, Operand *operand, uint32_t index)
{
    static const Scalar TYPES[] = {SCALAR_B16,  SCALAR_B32, SCALAR_B64,
                                   SCALAR_B128, SCALAR_F32, SCALAR_F64};
    const AsmOperand *bound = &search->statement->operands.items[index];
    RuleId rule = search->diagnostic->rule;
    Rebinding rebinding = {index, .needs_float = operand->kind == OPERAND_INTEGER &&
                                                 rule == RULE_OPERAND_TYPE};
    rebinding.fits_as_constant = !bound->is_written && !rebinding.needs_float &&
                                 (bound->is_known || rule == RULE_OPERAND_KIND) &&
                                 fits_as(search, operand, bound, SCALAR_NONE);
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        rebinding.registers |= (ScalarSet)fits_as(search, operand, bound, TYPES[i]) << TYPES[i];
    VECTOR_PUSH(search->diagnostic->arena, &search->mismatch->rebindings, rebinding);
}

static void search_operands(const Search *search, Operand *operands)
{
    Span fault = search->diagnostic->location.span;
    LIST_EACH (Operand, operand, operands) {
        if (operand->span.start >= fault.end || fault.start >= operand->span.end)
            continue;
        int index =
            asm_operand_at(search->statement, asm_span_within(search->statement, operand->span));
        if (index >= 0)
            try_bindings(search, operand, (uint32_t)index);
        search_operands(search, operand->items);
    }
}

static void examine_mismatch(void *context, Checker *checker, const Instruction *instruction,
                             Diagnostic *diagnostic)
{
    AsmRun *run = context;
    const AsmRequest *request = run->request;
    const AsmStatement *statement = asm_block_statement_at(run->block, instruction->span.start);
    if (run->is_settled && run->is_settled[statement->index])
        return;
    Mismatch *mismatch = MAP_OBTAIN(run->arena, &run->mismatches, (uintptr_t)diagnostic, Mismatch);
    // An availability error has a note if some target would take the instruction.
    mismatch->fits_some_target =
        (diagnostic->rule == RULE_NEEDS_TARGET && diagnostic->notes.count) ||
        fits_some_target(run, checker, statement, instruction);
    bool is_for_another_target = mismatch->fits_some_target &&
                                 diagnostic->rule != RULE_REMOVED_INSTRUCTION &&
                                 (request->explores || !statement->is_assembled);
    const CheckHooks *hooks = &request->check.hooks;
    if (is_for_another_target || !asm_seeks_fixes(request, statement->location.source))
        return;
    if (request->fix_budget)
        --*request->fix_budget;
    run->is_fixing = true;
    hooks->on_mismatch(hooks->context, checker, instruction, diagnostic);
    run->is_fixing = false;
    // A constant out of range is a wrong value, and a register would only hide it.
    if (diagnostic->rule != RULE_OPERAND_VALUE)
        search_operands(
            &(Search){checker_matcher(checker), statement, instruction, diagnostic, mismatch},
            instruction->operands);
}

static void note_accesses(AsmStatement *statement, const Operand *operands)
{
    LIST_EACH (const Operand, operand, operands) {
        int index = asm_operand_of(statement, operand->symbol);
        if (index >= 0) {
            bool is_written = operand->flags & OPERAND_WRITTEN;
            statement->operands.items[index].is_stored |= is_written;
            statement->operands.items[index].is_loaded |=
                operand->flags & OPERAND_READ || !is_written;
        }
        note_accesses(statement, operand->items);
    }
}

static void run_rules(void *context, Checker *checker, const Function *kernel)
{
    AsmRun *run = context;
    const CheckHooks *hooks = &run->request->check.hooks;
    if (!kernel->is_kernel)
        return;
    LIST_EACH (const Node, node, kernel->body) {
        AsmStatement *statement = asm_block_statement_at(run->block, node->span.start);
        if (statement->has_fault && node->kind == NODE_INSTRUCTION && node->instruction.match)
            note_accesses(statement, node->instruction.operands);
    }
    if (hooks->on_function)
        hooks->on_function(hooks->context, checker, kernel);
    asm_check_hazards((AsmFlow){run->block, .lint = lint_create(run->request->rules, checker),
                                .found = run->placed},
                      kernel);
}

AsmRun asm_run(const AsmRequest *request, const AsmBlock *block, const Target *target,
               const bool *is_settled)
{
    AsmRun run = {request, block, is_settled, arena_create_child(block->arena)};
    run.placed = ARENA_NEW_ARRAY(run.arena, Diagnostics, block->statements.count);
    for (uint32_t i = 0; i < block->statements.count; i++)
        run.placed[i].arena = block->unit->found.arena;
    CheckHooks hooks = {.on_mismatch = examine_mismatch,
                        .on_function = run_rules,
                        .on_undeclared = resolve_outside_name,
                        .context = &run};
    run.found = module_check(request, target, hooks,
                             (Slice){block->module.bytes, block->module.length}, run.arena);
    return run;
}
