#include "host/cuda/inline/blocks.h"

#include "asm/code.h"
#include "asm/template.h"
#include "host/cuda/inline/advice.h"
#include "host/cuda/inline/constraints.h"
#include "host/cuda/inline/context.h"
#include "host/cuda/inline/edit.h"
#include "host/cuda/inline/template.h"
#include "host/cuda/literal.h"

static bool may_declare(const AsmStatement *statement, const Name *name)
{
    if (context_may_declare(cuda_statement(statement), name))
        return true;
    // asm/ goes on to look among the names that other blocks leave.
    if (!cuda_block(statement->block)->is_extra)
        cuda_unit_complete((CudaUnit *)statement->block->unit);
    return false;
}

static const AsmHost CUDA = {
    .trace = template_trace,
    .spell = template_spell,
    .quote = template_quote,
    .advise = advice_add,
    .may_declare = may_declare,
    .is_uninitialized = context_is_uninitialized,
    .may_see_stores = context_may_see_stores,
};

// Every byte of an inlined statement stands at its call, as a macro's does at its use.
static const Origin *trace_to_call(AsmStatement *statement)
{
    Origin *origins = ARENA_NEW_ARRAY(statement->arena, Origin, statement->template.length + 1);
    for (size_t i = 0; i <= statement->template.length; i++)
        origins[i] =
            (Origin){statement->location, cuda_statement(statement)->syntax->literals.start,
                     .is_indirect = true};
    return origins;
}

static const AsmHost INLINED = {
    .trace = trace_to_call,
    .spell = template_spell,
    .quote = template_quote,
    .advise = advice_add_at_call,
    .may_declare = may_declare,
};

// With some headers read and others not, a specialisation might be missed and the wrong one chosen.
static bool is_worth_instantiating(const CUnit *unit, bool needs_no_kernel)
{
    bool has_kernel = needs_no_kernel, has_read = false, has_unread = false;
    VECTOR_EACH (CFunction *const, function, &unit->functions)
        has_kernel |= (*function)->is_kernel;
    for (uint32_t i = FIRST_HEADER; i < unit->files.count; i++) {
        has_read |= unit->files.items[i].is_read;
        has_unread |= !unit->files.items[i].is_read && !unit->files.items[i].is_system;
    }
    return has_kernel && !(has_read && has_unread);
}

// Numbers the statements that one use of a macro gives.
static void number_statements(CudaUnit *unit)
{
    Map counts = {0};
    VECTOR_EACH (const uint32_t, keyword, &unit->syntax->asm_keywords) {
        const CToken *token = &unit->syntax->tokens[*keyword];
        uint32_t *count = MAP_OBTAIN(unit->base.arena, &counts,
                                     (uint64_t)token->file << 32 | token->offset, uint32_t);
        if (++*count > 1)
            *MAP_OBTAIN(unit->base.arena, &unit->ordinals, *keyword, uint32_t) = *count - 1;
    }
}

CudaUnit cuda_unit_create(const CudaRequest *request, CUnit *syntax, Arena *arena)
{
    unit_scan(syntax, request->is_pasted);
    CudaUnit unit = {asm_unit_create(syntax->arena, arena, syntax->targets), request, syntax,
                     reach_find(syntax, request)};
    unit.base.is_assumed = syntax->is_assumed;
    number_statements(&unit);
    const Toolchain *toolchain = request->toolchain;
    bool keeps_functions =
        toolchain->is_relocatable || toolchain->is_debug || toolchain->keeps_functions;
    if (!request->is_pasted &&
        is_worth_instantiating(syntax, keeps_functions || request->is_for_summary))
        unit.instances = instances_find(syntax, keeps_functions);
    VECTOR_EACH (CAsmUse, use, &unit.instances.uses) {
        void **first = map_slot(syntax->arena, &unit.first_uses, use->keyword);
        *first = *first ? *first : use;
    }
    return unit;
}

// A missing header may hide that a function is for the device, and a guessed macro may lead to the
// branch for another processor.
bool cuda_is_ptx(const CUnit *unit, const CFunction *function, const CAsm *syntax,
                 bool has_ptx_beside)
{
    AssemblyLanguage language = assembly_language(syntax->text);
    if (language != ASSEMBLY_UNSURE)
        return language == ASSEMBLY_PTX;
    VECTOR_EACH (const CAsmOperand, operand, &syntax->operands)
        if (strpbrk(operand->letters.bytes, "vsax"))
            return false;
    return (syntax->is_device || has_ptx_beside) &&
           (code_starts_like_ptx(code_without_comments(unit->arena, syntax->text)) ||
            (!function->is_host && !unit->is_assumed));
}

// Returns why the statement is skipped, or NULL after reporting that it is wrong.
static const char *explain_unreadable(CudaUnit *unit, const CudaStatement *statement)
{
    const CAsm *syntax = statement->syntax;
    const CToken *stop = &unit->syntax->tokens[syntax->stopped_at];
    if (stop->word == WORD_IDENTIFIER && !cuda_variable(statement, name_slice(stop->name))) {
        unit->lacks_macros |= statement->base.location.source == unit->request->base.source;
        return string_format(unit->base.arena, "%s is not a macro that is known here",
                             stop->name->text);
    }
    if (unit->syntax->is_assumed || stop->flags & TOKEN_LOOKALIKE)
        return "its text could not be read";
    Diagnostic *diagnostic = diag_report_at(
        &unit->base.found, RULE_ASM_SYNTAX, unit_locate(unit->syntax, stop),
        "expected %s in this asm statement, but found %s", syntax->expected, stop->name->text);
    if (string_equals(stop[-1].name->text, "\"memory\"") && stop[-2].word == ':') {
        TokenRange colon = {syntax->stopped_at - 2, syntax->stopped_at - 1};
        Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "add a colon, since clobbers follow the third");
        fix_keep_if(diagnostic, edit_tokens(unit->syntax, syntax, fix, colon, "::"));
    }
    return NULL;
}

// Why the statement counts as skipped in that instance, or NULL.
static const char *explain_unresolved(const CUnit *unit, const CAsm *syntax, const CAsmUse *use)
{
    for (uint32_t i = 0; i < MIN(syntax->operands.count, use->operand_count); i++) {
        const CAsmOperand *operand = &syntax->operands.items[i];
        if (*constraint_letters(operand) != 'n' || operand->value.is_known ||
            operand->value.is_variable || use->operands[i].value.is_known)
            continue;
        return string_format(unit->arena, "the value of %s in %s could not be worked out",
                             unit_spell(unit, unit->arena, operand->expression),
                             instance_link(unit, use->instance).name);
    }
    return NULL;
}

void cuda_block_add(CudaUnit *unit, CudaBlock *block, const CAsm *syntax, const CAsmUse *use)
{
    const CToken *tokens = unit->syntax->tokens;
    const AsmRequest *request = &unit->request->base;
    AsmStatement *base =
        asm_block_add(&block->base, use && use->call ? &INLINED : &CUDA, sizeof(CudaStatement));
    CudaStatement *statement = cuda_statement(base);
    statement->request = unit->request;
    statement->unit = unit->syntax;
    statement->newer_guards = &unit->newer_guards;
    statement->syntax = syntax;
    use = use ? use : map_find(&unit->first_uses, syntax->keyword);
    statement->instance = use ? use->instance : NULL;
    statement->call = use ? use->call : 0;
    statement->intrinsic = use ? use->intrinsic : 0;

    base->location =
        unit_locate(unit->syntax, &tokens[statement->call ? statement->call : syntax->keyword]);
    const uint32_t *ordinal = map_find(&unit->ordinals, syntax->keyword);
    base->ordinal = statement->call ? syntax->keyword + 1 : ordinal ? *ordinal : 0;
    base->unresolved = statement->instance ? explain_unresolved(unit->syntax, syntax, use) : NULL;
    base->is_in_loop = use && use->is_in_loop;
    base->variant = syntax->instance_key;
    base->template = slice_of(syntax->text.bytes); // a NUL ends it for the compiler too
    base->is_volatile = is_volatile(syntax);
    base->is_conditional = syntax->presence.is_conditional;
    // The scan knows less of conditions and of calls that never return than a walk does.
    bool is_left_to_scan =
        block->root && !map_find(&unit->instances.whole_roots, block->root->name_token);
    base->is_assembled = (is_left_to_scan && !base->is_conditional) || (use && use->is_certain) ||
                         (request->reaches_all && base->location.source == request->source);
    for (uint32_t i = syntax->keyword; i < syntax->literals.end; i++)
        base->is_guarded |= tokens[i].flags & TOKEN_GUARDED;
    base->is_guarded |= statement->intrinsic && tokens[statement->intrinsic].flags & TOKEN_GUARDED;

    if (syntax->expected || syntax->is_goto) {
        asm_give_up(base,
                    syntax->is_goto ? "it is an asm goto" : explain_unreadable(unit, statement));
        return;
    }
    constraints_read(statement);
    template_expand(statement);
    asm_check_template(base, &block->base.unit->found);
}

static AsmBlock *create_block(CudaUnit *unit, CFunction *function)
{
    unit_scan_body(unit->syntax, function);
    bool has_ptx = false;
    VECTOR_EACH (const CAsm, syntax, &function->statements)
        has_ptx = has_ptx || assembly_language(syntax->text) == ASSEMBLY_PTX;
    CudaBlock *block = NULL;
    VECTOR_EACH (const CAsm, syntax, &function->statements) {
        if (!cuda_is_ptx(unit->syntax, function, syntax, has_ptx))
            continue;
        if (!block) {
            block = cuda_block(asm_block_create(&unit->base, sizeof(CudaBlock)));
            block->function = function;
            block->root = reach_root(&unit->reach, function);
        }
        cuda_block_add(unit, block, syntax, NULL);
    }
    if (!block)
        return NULL;
    block->base.dialect = 2U * is_clang(unit->request) + (block->root != NULL);
    VECTOR_EACH (AsmStatement *const, statement, &block->base.statements)
        block->base.dialect = key_with_number(block->base.dialect, (*statement)->is_assembled);
    block->base.is_whole_kernel =
        function->is_kernel && reach_has_only_plain_calls(unit->syntax, function);
    block->base.is_partial = unit->syntax->is_macro_bodies;
    asm_block_join(&block->base);
    return &block->base;
}

AsmBlock *cuda_unit_block(CudaUnit *unit, CFunction *function)
{
    if (function->has_asm && !map_find(&unit->blocks, (uintptr_t)function)) {
        AsmBlock *block = create_block(unit, function);
        *MAP_OBTAIN(unit->base.arena, &unit->blocks, (uintptr_t)function, AsmBlock *) = block;
    }
    return cuda_unit_find_block(unit, function);
}

void cuda_unit_complete(CudaUnit *unit)
{
    for (uint32_t i = 0; !unit->is_complete && i < unit->syntax->functions.count; i++)
        cuda_unit_block(unit, unit->syntax->functions.items[i]);
    unit->is_complete = true;
}

bool cuda_unit_reports_on(const CudaUnit *unit, const CFunction *function)
{
    const AsmRequest *request = &unit->request->base;
    if (request->checks_headers || (request->reaches_all && reach_root(&unit->reach, function)))
        return true;
    // The source may be included into a body.
    const CUnit *syntax = unit->syntax;
    for (uint32_t i = function->start; i < function->body.end; i++)
        if (syntax->files.items[syntax->tokens[i].file].source == request->source)
            return true;
    return false;
}
