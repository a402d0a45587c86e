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

CudaUnit cuda_unit_create(const CudaRequest *request, CUnit *syntax, Arena *arena)
{
    unit_scan(syntax, request->is_pasted);
    CudaUnit unit = {asm_unit_create(syntax->arena, arena, syntax->targets), request, syntax,
                     reach_find(syntax, request)};
    unit.base.is_assumed = syntax->is_assumed;
    return unit;
}

// A missing header may hide that a function is for the device, and a guessed macro may lead to the
// branch for another processor.
static bool is_ptx(const CUnit *unit, const CFunction *function, const CAsm *syntax,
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

static void add_statement(CudaUnit *unit, CudaBlock *block, const CAsm *syntax)
{
    const CToken *tokens = unit->syntax->tokens;
    const AsmRequest *request = &unit->request->base;
    AsmStatement *base = asm_block_add(&block->base, &CUDA, sizeof(CudaStatement));
    CudaStatement *statement = cuda_statement(base);
    statement->request = unit->request;
    statement->unit = unit->syntax;
    statement->newer_guards = &unit->newer_guards;
    statement->syntax = syntax;

    base->location = unit_locate(unit->syntax, &tokens[syntax->keyword]);
    uint64_t place = key_with_number((uintptr_t)base->location.source, base->location.span.start);
    base->ordinal = (*MAP_OBTAIN(unit->base.arena, &unit->ordinals, place, uint32_t))++;
    base->template = slice_of(syntax->text.bytes); // a NUL ends it for the compiler too
    base->is_volatile = is_volatile(syntax);
    base->is_conditional = syntax->presence.is_conditional;
    base->is_assembled = (block->root && !base->is_conditional) ||
                         (request->reaches_all && base->location.source == request->source);
    for (uint32_t i = syntax->keyword; i < syntax->literals.end; i++)
        base->is_guarded |= tokens[i].flags & TOKEN_GUARDED;

    if (syntax->expected || syntax->is_goto) {
        asm_give_up(base,
                    syntax->is_goto ? "it is an asm goto" : explain_unreadable(unit, statement));
        return;
    }
    constraints_read(statement);
    template_expand(statement);
    asm_check_template(base, &unit->base.found);
}

static AsmBlock *create_block(CudaUnit *unit, CFunction *function)
{
    unit_scan_body(unit->syntax, function);
    bool has_ptx = false;
    VECTOR_EACH (const CAsm, syntax, &function->statements)
        has_ptx = has_ptx || assembly_language(syntax->text) == ASSEMBLY_PTX;
    CudaBlock *block = NULL;
    VECTOR_EACH (const CAsm, syntax, &function->statements) {
        if (!is_ptx(unit->syntax, function, syntax, has_ptx))
            continue;
        if (!block) {
            block = cuda_block(asm_block_create(&unit->base, sizeof(CudaBlock)));
            block->function = function;
            block->root = reach_root(&unit->reach, function);
        }
        add_statement(unit, block, syntax);
    }
    if (!block)
        return NULL;
    block->base.dialect = 2U * is_clang(unit->request) + (block->root != NULL);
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
