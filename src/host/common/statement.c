#include "host/common/statement.h"

#include "asm/template.h"
#include "base/ascii.h"
#include "host/common/constraints.h"
#include "host/common/template.h"

typedef struct {
    AsmStatement base;
    const Site *site;
    const OuterNames *names;
} SiteStatement;

static const Site *site_of(const AsmStatement *statement)
{
    return ((const SiteStatement *)statement)->site;
}

static Slice spell(const AsmStatement *statement, Slice ptx)
{
    return site_spell(site_of(statement), statement->arena, ptx);
}

// Compilers make names of their own for shared memory, parameters and the functions of a run time.
static bool may_declare(const AsmStatement *statement, const Name *name)
{
    const OuterNames *names = ((const SiteStatement *)statement)->names;
    return names->has_unknown_names || map_find(&names->symbols, key_of_string(name->text)) ||
           words_match("_Z* __* global_smem vprintf malloc free", name_slice(name)) ||
           strstr(name->text, "_param_");
}

static void explain_operands(const AsmFinding *finding)
{
    const AsmStatement *statement = finding->statement;
    Diagnostic *diagnostic = finding->diagnostic;
    VECTOR_EACH (const uint32_t, index, &finding->operands) {
        Location location = statement->operands.items[*index].location;
        if (span_compare(location.span, statement->location.span) != 0)
            note_at(diagnostic, location,
                    string_format(diagnostic->arena, "%s is bound here",
                                  asm_operand_name(statement, *index)));
    }
    // This is no fix, since the value's own type would have to change too.
    VECTOR_EACH (const Rebinding, rebinding, &finding->rebindings) {
        Scalar type =
            rebinding->registers ? (Scalar)__builtin_ctzll(rebinding->registers) : SCALAR_NONE;
        if (site_of(statement)->syntax == SYNTAX_LLVM && !rebinding->needs_float &&
            llvm_constraint_for(type))
            diag_help(diagnostic, "the instruction would take %s with the constraint \"%c\"",
                      asm_operand_name(statement, rebinding->operand), llvm_constraint_for(type));
    }
}

static void explain_purity(const Site *site, Diagnostic *diagnostic)
{
    if (!span_is_empty(site->purity))
        diag_note_at(diagnostic, site->purity,
                     "this makes the statement a pure function of its inputs");
    else
        diag_note(diagnostic, "a statement is pure unless it is marked as having side effects");
    if (site->impure_spelling)
        fix_replace(diag_fix(diagnostic, FIX_UNSAFE, "mark it as having side effects"),
                    site->purity, site->impure_spelling);
}

static void advise(const AsmFinding *finding)
{
    static const char *const READS_OUTPUT[] = {
        [SYNTAX_LLVM] = "to pass a value in, add an input whose constraint is this output's number",
        [SYNTAX_NVVM] = "to pass a value in, make it a read-write operand",
        [SYNTAX_RUST] = "to pass a value in, make it inout",
        [SYNTAX_PLAIN] = "to pass a value in, make it inout"};
    const Site *site = site_of(finding->statement);
    Diagnostic *diagnostic = finding->diagnostic;
    RuleId rule = diagnostic->rule;
    if (rule == RULE_ASM_UNUSED_OPERAND && site->syntax == SYNTAX_RUST)
        diagnostic->severity = SEVERITY_ERROR; // rustc refuses it
    else if (rule != RULE_ASM_UNUSED_OPERAND)
        explain_operands(finding);
    // Another type for the instruction cannot be tried against an operand whose own is unknown.
    VECTOR_EACH (const AsmOperand, operand, &finding->statement->operands)
        if (operand->kind == ASM_ANYTHING &&
            (rule == RULE_OPERAND_WIDTH || rule == RULE_OPERAND_TYPE))
            diagnostic->fixes.count = 0;
    if (rule == RULE_ASM_OUTPUT_READ || rule == RULE_ASM_OUTPUT_UNWRITTEN)
        diag_help(diagnostic, "%s", READS_OUTPUT[site->syntax]);
    else if (rule == RULE_ASM_INPUT_WRITTEN)
        diag_help(diagnostic, "compute in an output, or in a .reg of the template");
    else if (rule == RULE_ASM_NOT_VOLATILE || rule == RULE_ASM_CARRY_CHAIN)
        explain_purity(site, diagnostic);
}

// Every statement comes with its origins, so none is ever traced.
static const AsmHost HOST = {
    .spell = spell, .quote = traced_quote, .advise = advise, .may_declare = may_declare};

static void add_operands(const Site *site, AsmStatement *statement, Diagnostics *diagnostics)
{
    if (site->syntax == SYNTAX_LLVM && !site->has_unknown_operands)
        llvm_constraints_read(site, statement, diagnostics);
    VECTOR_EACH (const NamedOperand, named, &site->operands)
        VECTOR_PUSH(statement->arena, &statement->operands, named->operand);
    bool has_holes = !traced_is_known(&site->template);
    VECTOR_EACH (AsmOperand, operand, &statement->operands)
        operand->may_be_unused |= site->may_leave_operands_unused || has_holes;
}

AsmStatement *site_statement(const HostFile *file, const OuterNames *names, const Site *site,
                             AsmUnit *unit)
{
    AsmBlock *block = asm_block_create(unit, sizeof(AsmBlock));
    AsmStatement *statement = asm_block_add(block, &HOST, sizeof(SiteStatement));
    ((SiteStatement *)statement)->site = site;
    ((SiteStatement *)statement)->names = names;
    statement->location = (Location){file->source, site->span};
    statement->template = traced_slice(&site->template);
    statement->origins = site->template.origins.items;
    statement->is_volatile = !site->is_pure;
    statement->clobbers_memory = site->clobbers_memory;
    statement->is_assembled = !site->tests_architecture;
    add_operands(site, statement, &unit->found);
    site_expand(site, statement, &unit->found);
    asm_check_template(statement, &unit->found);
    if (site->skipped)
        statement->skipped = site->skipped;
    asm_block_join(block);
    return statement;
}

AsmStatement traced_statement(Arena *arena, const Traced *text)
{
    return (AsmStatement){&HOST, arena, .template = traced_slice(text),
                          .origins = text->origins.items};
}
