// Records which functions and variables each function uses, and walks that graph from each kernel
// for the rules that depend on all that it runs, such as the limit on registers.
#include "check/program.h"

#include <assert.h>

#include "check/checker.h"

// What ptxas 13.2 wants beside the accumulator of a wgmma.
enum { REGISTERS_BESIDE_ACCUMULATOR = 26 };
enum { MIN_WALK_BUDGET = 1 << 22, WALK_BUDGET_PER_BYTE = 8 };

Global *program_add(Checker *checker, const Symbol *symbol)
{
    Global *global = ARENA_NEW(checker->arena, Global);
    global->symbol = *symbol;
    global->symbol.global = global;
    global->symbol.variable = NULL;
    global->symbol.shadowed = NULL;
    VECTOR_PUSH(checker->arena, &checker->program.globals, global);
    return global;
}

Global *program_add_local(Checker *checker, const Symbol *symbol)
{
    assert(checker->function && checker->owner);
    Global *global = program_add(checker, symbol);
    global->is_defined = global->is_local = true;
    VECTOR_PUSH(checker->arena, &checker->owner->uses, global);
    return global;
}

void program_use(Checker *checker, Global *global)
{
    if (checker->item->kind != NODE_FUNCTION || global->last_user == checker->owner)
        return;
    global->last_user = checker->owner;
    VECTOR_PUSH(checker->arena, &checker->owner->uses, global);
}

void program_take_address(Checker *checker, Global *function, Span span)
{
    program_use(checker, function);
    if (is_present(function->first_address))
        return;
    function->first_address = span;
    VECTOR_PUSH(checker->arena, &checker->program.addressed, function);
}

static void keep_highest(RegisterCount *highest, RegisterCount other)
{
    if (other.count > highest->count)
        *highest = other;
}

static void keep_first(Span *first, Span other)
{
    if (!is_present(*first))
        *first = other;
}

static RegisterCount requested_count(const Instruction *instruction)
{
    const Operand *count = match_operand(instruction, "count");
    if (!count || count->kind != OPERAND_INTEGER || count->flags & OPERAND_UNKNOWN)
        return (RegisterCount){0};
    return (RegisterCount){(uint32_t)count->integer, count->span};
}

void program_note_effects(Checker *checker, const Instruction *instruction)
{
    assert(instruction->match);
    const Match *match = instruction->match;
    Usage *usage = &checker->owner->usage;
    Span span = instruction->opcode_span;
    if (match_does(match, ISA_EFFECT_USES_ONE_CTA))
        keep_first(&usage->one_cta, span);
    if (match_does(match, ISA_EFFECT_USES_CTA_PAIR))
        keep_first(&usage->cta_pair, span);
    if (match_does(match, ISA_EFFECT_RAISES_REGISTER_COUNT))
        keep_highest(&usage->raised, requested_count(instruction));
    if (match_does(match, ISA_EFFECT_LOWERS_REGISTER_COUNT))
        keep_highest(&usage->lowered, requested_count(instruction));
    if (match_does(match, ISA_EFFECT_PINS_ACCUMULATOR))
        keep_highest(&usage->pinned,
                     (RegisterCount){
                         instruction->operands->item_count + REGISTERS_BESIDE_ACCUMULATOR, span});
    if (match_does(match, ISA_EFFECT_CONVERTS_CONSTANT_ADDRESS))
        keep_first(&usage->constant_conversion, span);
}

void program_disable_abi(Checker *checker, Span span, const char *cause)
{
    if (checker->program.abi_cause)
        return;
    checker->program.abi_disabler = span;
    checker->program.abi_cause = cause;
}

static void visit_all(Checker *checker, const Globals *globals, Globals *reached)
{
    checker->program.walked += globals->count;
    VECTOR_EACH (Global *, global, globals) {
        // A kernel that another one launches has its own resources.
        if ((*global)->visit != checker->program.visit && !(*global)->symbol.is_kernel) {
            (*global)->visit = checker->program.visit;
            VECTOR_PUSH(checker->arena, reached, *global);
        }
    }
}

void program_reach(Checker *checker, const Globals *roots, Globals *reached)
{
    Program *program = &checker->program;
    program->visit++;
    reached->count = 0;
    VECTOR_EACH (Global *, root, roots) {
        (*root)->visit = program->visit;
        VECTOR_PUSH(checker->arena, reached, *root);
    }
    bool has_addressed = false;
    for (uint32_t i = 0; i < reached->count; i++) {
        const Global *global = reached->items[i];
        visit_all(checker, &global->uses, reached);
        if (is_present(global->usage.indirect_call) && !has_addressed) {
            has_addressed = true;
            visit_all(checker, &program->addressed, reached);
        }
    }
}

bool program_reach_from(Checker *checker, Global *kernel, Globals *reached)
{
    Program *program = &checker->program;
    uint64_t size = checker->diagnostics->source->size;
    if (program->walked <= MIN_WALK_BUDGET + WALK_BUDGET_PER_BYTE * size) {
        program_reach(checker, &(Globals){&kernel, 1, 1}, reached);
        return true;
    }
    if (!program->has_stopped_walking)
        diag_help(diag_report(
                      checker->diagnostics, RULE_NOT_CHECKED, kernel->symbol.span,
                      "too many kernels share too many functions to check the limits on registers "
                      "and shared memory for all; this is the first that is left out"),
                  "split the module, or leave these limits to ptxas");
    program->has_stopped_walking = true;
    return false;
}

static void check_cta_groups(Checker *checker, const Global *function, const Usage *usage)
{
    if (!is_present(usage->one_cta) || !is_present(usage->cta_pair))
        return;
    bool is_pair_later = usage->cta_pair.start > usage->one_cta.start;
    Diagnostic *diagnostic =
        diag_report(checker->diagnostics, RULE_MIXED_CTA_GROUP,
                    is_pair_later ? usage->cta_pair : usage->one_cta,
                    "this has .cta_group::%d, but %s also uses .cta_group::%d; it must keep to one",
                    is_pair_later ? 2 : 1, function->symbol.name->text, is_pair_later ? 1 : 2);
    diag_note_at(diagnostic, is_pair_later ? usage->one_cta : usage->cta_pair, "the other is here");
}

static void check_registers(Checker *checker, const Global *kernel, const Usage *usage)
{
    const char *name = kernel->symbol.name->text;
    RegisterCount budget = kernel->budget, most = budget;
    if (!budget.count)
        return;
    keep_highest(&most, usage->raised);
    if (usage->lowered.count > most.count) {
        diag_note_at(
            diag_report(checker->diagnostics, RULE_REGISTER_LIMIT, usage->lowered.span,
                        "the register count cannot be lowered to %u: %s never has more than %u",
                        usage->lowered.count, name, most.count),
            most.span, "the limit comes from here");
    } else if (usage->pinned.count > budget.count) {
        Diagnostic *diagnostic =
            diag_report(checker->diagnostics, RULE_REGISTER_LIMIT, usage->pinned.span,
                        "this needs %u registers a thread, but %s starts with at most %u",
                        usage->pinned.count, name, budget.count);
        diag_note_at(diagnostic, budget.span, "the limit comes from here");
        if (most.count > budget.count)
            diag_note_at(diagnostic, most.span,
                         "ptxas does not count the registers that this adds");
    }
}

static void check_spilling(Checker *checker, const Global *kernel, const Globals *reached)
{
    VECTOR_EACH (Global *, global, reached) {
        const Symbol *symbol = &(*global)->symbol;
        if (symbol->space != SPACE_SHARED || !symbol_is_unsized(symbol))
            continue;
        diag_note_at(
            diag_report(checker->diagnostics, RULE_INVALID_DIRECTIVE, kernel->spilling,
                        "a kernel with dynamic shared memory cannot spill there, and %s uses %s",
                        kernel->symbol.name->text, symbol->name->text),
            symbol->span, "it is declared here");
        return;
    }
}

static void add_usage(Usage *sum, const Globals *functions)
{
    VECTOR_EACH (Global *, function, functions) {
        const Usage *usage = &(*function)->usage;
        keep_first(&sum->one_cta, usage->one_cta);
        keep_first(&sum->cta_pair, usage->cta_pair);
        keep_first(&sum->indirect_call, usage->indirect_call);
        keep_first(&sum->constant_conversion, usage->constant_conversion);
        keep_highest(&sum->raised, usage->raised);
        keep_highest(&sum->lowered, usage->lowered);
        keep_highest(&sum->pinned, usage->pinned);
    }
}

// With -c each function answers only for itself.
static void note_linking(const Checker *checker, uint32_t first_diagnostic, const Global *kernel,
                         const Usage *usage)
{
    const Diagnostics *diagnostics = checker->diagnostics;
    if (memcmp(usage, &kernel->usage, sizeof *usage) == 0)
        return;
    for (uint32_t i = first_diagnostic; i < diagnostics->found.count; i++)
        diag_note(diagnostics->found.items[i],
                  "this counts the functions that %s calls; with -c, they are left to the linker",
                  kernel->symbol.name->text);
}

static void check_kernels(Checker *checker)
{
    const Globals *globals = &checker->program.globals;
    bool is_whole = !checker->options->is_relocatable;
    Usage anywhere = checker->program.usage;
    bool may_mix = is_present(anywhere.one_cta) && is_present(anywhere.cta_pair);
    bool may_overrun = anywhere.lowered.count || anywhere.pinned.count;
    Globals reached = {0};
    VECTOR_EACH (Global *, entry, globals) {
        Global *global = *entry;
        if (!is_whole) {
            check_cta_groups(checker, global, &global->usage);
            check_registers(checker, global, &global->usage);
        } else if (global->symbol.is_kernel &&
                   (may_mix || may_overrun || is_present(global->spilling)) &&
                   program_reach_from(checker, global, &reached)) {
            Usage usage = {0};
            add_usage(&usage, &reached);
            uint32_t first_diagnostic = checker->diagnostics->found.count;
            check_cta_groups(checker, global, &usage);
            check_registers(checker, global, &usage);
            note_linking(checker, first_diagnostic, global, &usage);
            if (is_present(global->spilling))
                check_spilling(checker, global, &reached);
        }
    }
}

void program_check(Checker *checker)
{
    Program *program = &checker->program;
    add_usage(&program->usage, &program->globals);
    if (is_present(program->constant_pointer) && is_present(program->usage.constant_conversion))
        diag_note_at(diag_report(checker->diagnostics, RULE_PARAMETER_ACCESS,
                                 program->usage.constant_conversion,
                                 "a module in which a kernel takes a .ptr .const parameter cannot "
                                 "convert .const addresses"),
                     program->constant_pointer, "that parameter is here");
    check_kernels(checker);
}
