// The blocks that are made here are extra to those of the functions, and live in units of their
// own, so that no name or brace passes between the two.
#include "host/cuda/inline/instance.h"

#include "host/cuda/inline/advice.h"
#include "host/cuda/inline/letters.h"
#include "host/cuda/scan.h"

// NULL for a statement of the library.
static CFunction *function_at(const CUnit *unit, uint32_t token)
{
    uint32_t started;
    BISECT(started, unit->functions.count, i, unit->functions.items[i]->body.start <= token);
    return started && token < unit->functions.items[started - 1]->body.end
               ? unit->functions.items[started - 1]
               : NULL;
}

// The statement as it was written. NULL if it is no PTX, or was not read.
static const CAsm *find_written(CUnit *unit, const CAsmUse *use)
{
    CFunction *function = function_at(unit, use->keyword);
    if (!function) {
        CAsm *syntax = ARENA_NEW(unit->arena, CAsm);
        return use->keyword >= unit->library.start && asm_read(unit, NULL, use->keyword, syntax)
                   ? syntax
                   : NULL;
    }
    unit_scan_body(unit, function);
    uint32_t earlier;
    BISECT(earlier, function->statements.count, i,
           function->statements.items[i].keyword < use->keyword);
    const CAsm *syntax = &function->statements.items[earlier];
    return earlier < function->statements.count && syntax->keyword == use->keyword &&
                   !syntax->expected && syntax->operands.count == use->operand_count &&
                   cuda_is_ptx(unit, function, syntax, true)
               ? syntax
               : NULL;
}

// Adds what the instance knows and the written operand does not. Returns a key for that, or 0 if
// it could change no finding.
static uint64_t refine_operand(CAsmOperand *operand, const CAsmOperand *known, bool is_certain)
{
    char letter = *constraint_letters(operand);
    CValue *value = &operand->value;
    uint64_t key = 0;
    if (letter == 'C' && known->text.bytes) {
        operand->text = known->text;
        return key_with_text(1, known->text);
    }
    if ((letter == 'n' || letter == 'i') && known->value.is_known && !value->is_known &&
        is_certain) {
        value->type =
            known->value.type.kind ? known->value.type : (CType){CTYPE_INTEGER, sizeof(int64_t)};
        value->is_known = true;
        value->value = known->value.value;
        return key_with_number(2, (uint64_t)value->value);
    }
    CType type = known->value.type;
    if (letter_register_type(letter, false) && !value->type.kind && !value->type.indirection &&
        (type.kind || type.indirection) && letter_for_type(type) != letter && is_certain) {
        value->type = type;
        key =
            key_with_number(3, type.kind | type.size << 8 | (uint64_t)(uintptr_t)type.record << 16);
    }
    operand->address = known->address;
    operand->shared = known->shared;
    return known->address ? key_with_number(key, known->address + ((uint64_t)known->shared << 8))
                          : key;
}

const CAsm *instance_syntax(CUnit *unit, const CAsmUse *use)
{
    const CAsm *written = find_written(unit, use);
    if (!written)
        return NULL;
    CAsm *syntax = arena_copy(unit->arena, written, sizeof *written);
    VECTOR_UNSHARE(unit->arena, &syntax->operands);
    syntax->presence.is_conditional = !use->is_certain;
    for (uint32_t i = 0; i < MIN(syntax->operands.count, use->operand_count); i++) {
        uint64_t key =
            refine_operand(&syntax->operands.items[i], &use->operands[i], use->is_certain);
        if (key)
            syntax->instance_key = key_with_number(key_with_number(syntax->instance_key, i), key);
    }
    return syntax;
}

// The innermost call on the way to the instance that stands in the checked source, or 0.
static uint32_t find_own_call(const CudaUnit *unit, const CInstance *instance)
{
    const CUnit *syntax = unit->syntax;
    while (instance) {
        CallLink link = instance_link(syntax, instance);
        if (link.call &&
            unit_source(syntax, &syntax->tokens[link.call]) == unit->request->base.source)
            return link.call;
        instance = link.caller;
    }
    return 0;
}

AsmBlock *instance_block(CudaUnit *unit, AsmUnit *extra, const CAsm *syntax, const CAsmUse *use)
{
    CudaBlock *block = cuda_block(asm_block_create(extra, sizeof(CudaBlock)));
    block->is_extra = true;
    block->function = function_at(unit->syntax, use->keyword);
    cuda_block_add(unit, block, syntax, use);
    block->base.dialect = key_with_number(syntax->instance_key, is_clang(unit->request));
    block->base.is_partial = true;
    asm_block_join(&block->base);
    return &block->base;
}

static void check_use(CudaUnit *unit, AsmChecker *checker, const CAsm *syntax, const CAsmUse *use,
                      FlowRules *on_flow)
{
    AsmUnit extra = asm_unit_create(unit->base.arena, unit->base.found.arena, unit->base.targets);
    extra.is_assumed = unit->base.is_assumed;
    AsmBlock *block = instance_block(unit, &extra, syntax, use);
    const AsmStatement *statement = block->statements.items[0];
    VECTOR_EACH (Diagnostic *const, diagnostic, &extra.found.found) {
        // Other instances may need the operand as it is.
        (*diagnostic)->fixes.count = 0;
        if (use->call) {
            note_at(*diagnostic, (*diagnostic)->location, "the operand is here");
            (*diagnostic)->location = statement->location;
        }
        advice_add_chain(cuda_statement(statement), *diagnostic);
        advice_qualify(unit->syntax, *diagnostic);
    }
    results_add_all(checker->results, &extra.found, extra.targets);
    block->on_flow = on_flow;
    asm_check_block(checker, block);
    arena_destroy(block->arena);
}

// For a block that is not counted, and to which only the rules in that list apply.
static void check_apart(AsmResults *results, const AsmBlock *block, Source *source,
                        const RuleId *ids, size_t count)
{
    RuleSet rules = {0};
    for (size_t i = 0; i < count; i++)
        rules.enabled[ids[i]] = results->request->rules->enabled[ids[i]];
    AsmRequest request = *results->request;
    request.source = source;
    request.rules = &rules;
    request.checks_headers = request.explains_gaps = false;
    request.check.hooks.on_mismatch = NULL;
    Diagnostics found = {.arena = results->diagnostics->arena, .source = source};
    AsmOutcome uncounted = {0};
    AsmResults own = results_create(&request, &found, &uncounted);
    AsmChecker checker = {&own};
    asm_check_block(&checker, block);
    asm_check_finish(&checker);
    VECTOR_EACH (Diagnostic *const, each, &found.found)
        results_add(results, *each,
                    (*each)->targets.count
                        ? targets_find(&request.targets, slice_of((*each)->targets.items[0]))
                        : NULL);
}

// A header that was not read may define an intrinsic for the GPUs that lack it.
static bool may_be_replaced(const CUnit *unit, uint32_t call)
{
    const char *name = unit->tokens[call].name->text;
    VECTOR_EACH (const UnitFile, file, &unit->files)
        if (!file->is_read && !file->is_system && words_match("__* atomic*", slice_of(name)) &&
            strstr(file->source->bytes, name))
            return true;
    return false;
}

// An intrinsic has no text, so what is wrong with its instruction stands at its call.
static void check_intrinsic(CudaUnit *unit, AsmResults *results, const CAsm *syntax,
                            const CAsmUse *use)
{
    static const RuleId RULES[] = {RULE_NEEDS_TARGET, RULE_NEEDS_VERSION, RULE_OPERAND_VALUE};
    AsmUnit extra = asm_unit_create(unit->base.arena, unit->base.found.arena, unit->base.targets);
    extra.is_assumed = unit->base.is_assumed;
    AsmBlock *block = instance_block(unit, &extra, syntax, use);
    check_apart(results, block, block->statements.items[0]->location.source, RULES,
                COUNT_OF(RULES));
    arena_destroy(block->arena);
}

// Where libcu++'s headers are read, a wrapper for another GPU has no asm, and fails in ptxas.
static void report_refusals(const CudaUnit *unit, AsmResults *results)
{
    const CUnit *syntax = unit->syntax;
    Diagnostics found = {.arena = results->diagnostics->arena, .source = results->request->source};
    VECTOR_EACH (const CAsmUse, use, &unit->instances.refusals) {
        CallLink link = instance_link(syntax, use->instance);
        uint32_t own = find_own_call(unit, use->instance);
        uint32_t call = own && !results->request->checks_headers ? own : link.call;
        if (!call || results->request->explores)
            continue;
        Diagnostic *diagnostic = diag_report_at(
            &found, RULE_NEEDS_TARGET,
            unit_locate(syntax, &syntax->tokens[instances_call_name(syntax, call)]),
            "libcu++ does not have %s for this target", syntax->tokens[link.name_token].name->text);
        note_at(diagnostic, unit_locate(syntax, &syntax->tokens[use->keyword]),
                "it calls this function, which is never defined");
        if (call == link.call)
            advice_add_chain(&(CudaStatement){.unit = unit->syntax, .instance = link.caller},
                             diagnostic);
    }
    results_add_all(results, &found, unit->base.targets);
}

void instance_check_statements(CudaUnit *unit, AsmChecker *checker, FlowRules *on_flow)
{
    CUnit *syntax = unit->syntax;
    const AsmRequest *request = &unit->request->base;
    Map checked = {0};
    report_refusals(unit, checker->results);
    VECTOR_EACH (const CAsmUse, each, &unit->instances.uses) {
        CAsmUse use = *each;
        bool is_intrinsic = use.intrinsic;
        bool is_own = unit_source(syntax, &syntax->tokens[is_intrinsic ? use.call : use.keyword]) ==
                      request->source;
        if (is_intrinsic && may_be_replaced(syntax, use.call))
            continue;
        bool is_moved = !is_own && (unit->request->reports_at_calls || request->reaches_all);
        if (is_moved)
            use.call = find_own_call(unit, use.instance);
        const CAsm *refined = is_own || (is_moved && use.call) ||
                                      (request->checks_headers && (use.call || !is_intrinsic))
                                  ? instance_syntax(syntax, &use)
                                  : NULL;
        if (!refined || !(refined->instance_key || use.call) ||
            !map_add(
                syntax->arena, &checked,
                key_with_number(refined->instance_key, (uint64_t)use.call << 32 | use.keyword)))
            continue;
        if (is_intrinsic)
            check_intrinsic(unit, checker->results, refined, &use);
        else
            check_use(unit, checker, refined, &use, on_flow);
    }
}

static void check_kernel(CudaUnit *unit, AsmResults *results, const CInstance *kernel,
                         FlowRules *on_flow)
{
    // The other rules have had their say on each statement, and would only repeat it here.
    static const RuleId RULES[] = {RULE_MISSING_WAIT, RULE_MISSING_MBARRIER_INIT,
                                   RULE_MISSING_PROXY_FENCE, RULE_TENSOR_MEMORY_LEAK,
                                   RULE_MISSING_CARRY};
    CUnit *syntax = unit->syntax;
    uint32_t name = instance_link(syntax, kernel).name_token;
    Source *source = unit_source(syntax, &syntax->tokens[name]);
    if (source != results->request->source && !results->request->checks_headers)
        return;
    Inlined inlined = instances_inline(&unit->instances, kernel);
    CAsmUses uses = inlined.uses;
    if (!inlined.is_whole || !uses.count)
        return;
    AsmUnit extra = asm_unit_create(unit->base.arena, unit->base.found.arena, unit->base.targets);
    CudaBlock *block = cuda_block(asm_block_create(&extra, sizeof(CudaBlock)));
    block->is_extra = true;
    block->stores = inlined.stores;
    block->base.is_ordered = true;
    block->function =
        function_at(syntax, uses.items->call ? uses.items->call : uses.items->keyword);
    bool is_whole = block->function, has_wrappers = false;
    VECTOR_EACH (const CAsmUse, use, &uses) {
        const CAsm *refined = instance_syntax(syntax, use);
        is_whole &= refined != NULL;
        has_wrappers |= use->call > 0;
        if (is_whole)
            cuda_block_add(unit, block, refined, use);
    }
    if (is_whole && (has_wrappers || !reach_has_only_plain_calls(syntax, block->function))) {
        block->base.is_whole_kernel = true;
        block->base.on_flow = on_flow;
        asm_block_join(&block->base);
        check_apart(results, &block->base, source, RULES, COUNT_OF(RULES));
    }
    arena_destroy(block->base.arena);
}

void instance_check_kernels(CudaUnit *unit, AsmResults *results, FlowRules *on_flow)
{
    enum { MOST_INLINED_KERNELS = 64 };
    for (uint32_t i = 0; i < MIN(unit->instances.kernels.count, MOST_INLINED_KERNELS); i++)
        check_kernel(unit, results, unit->instances.kernels.items[i], on_flow);
}
