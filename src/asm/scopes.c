#include "asm/scopes.h"

#include "asm/code.h"
#include "asm/origin.h"

// Inserts at the start of the PTX, or else at its end, before any comment or white space.
static bool insert_brace(AsmStatement *statement, Fix *fix, bool opens)
{
    uint32_t at = opens ? 0 : (uint32_t)statement->ptx.text.length;
    while (at && strchr(CODE_BLANKS, statement->ptx.code[at - 1]))
        at--;
    return asm_edit_ptx(statement, fix, span_at(at), slice_of(opens ? "{ " : " }"));
}

static void report_brace(AsmStatement *statement, bool opens)
{
    uint32_t at = opens ? statement->scoping.open_brace : statement->scoping.closing_brace;
    Location location = asm_locate(statement, asm_written(statement, (Span){at, at + 1}));
    Diagnostic *diagnostic =
        diag_report_at(&statement->block->unit->found, RULE_ASM_BRACES, location,
                       "no asm statement %s this brace", opens ? "closes" : "opens");
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "%s",
                        opens ? "close it at the end of the template"
                              : "open it at the start of the template");
    fix_keep_if(diagnostic, insert_brace(statement, fix, !opens));
}

// Branches may each hold one of a pair, so only a brace with no possible partner counts.
static AsmStatement *find_lone_brace(const AsmBlock *block, bool opens)
{
    AsmStatement *lone = NULL;
    VECTOR_EACH (AsmStatement *const, statement, &block->statements) {
        const AsmScoping *scoping = &(*statement)->scoping;
        if (scoping->hides_names || (opens ? scoping->closed : scoping->opened))
            return NULL;
        if (opens ? scoping->opened : scoping->closed)
            lone = *statement;
    }
    return lone;
}

void asm_check_braces(AsmUnit *unit, bool may_have_more)
{
    bool any_opens = false, any_closes = false;
    VECTOR_EACH (AsmBlock *const, block, &unit->blocks) {
        any_opens |= (*block)->opened > 0;
        any_closes |= (*block)->closed > 0;
    }
    VECTOR_EACH (AsmBlock *const, block, &unit->blocks) {
        AsmStatement *lone = any_opens != any_closes ? find_lone_brace(*block, any_opens) : NULL;
        // A statement that does no more than open or close a scope is surely meant to have a
        // partner.
        if (lone && (lone->operands.count || !may_have_more))
            report_brace(lone, any_opens);
    }
}

static bool declares(const AsmStatement *statement, const Name *name)
{
    VECTOR_EACH (const AsmName, declared, &statement->scoping.names)
        if (declared->name == name)
            return true;
    return false;
}

// Whether a later statement uses a name of this one without declaring its own.
static bool lends_a_name(const AsmStatement *statement)
{
    const AsmBlock *block = statement->block;
    VECTOR_EACH (const AsmName, declared, &statement->scoping.names) {
        for (uint32_t i = statement->index + 1; declared->is_bare && i < block->statements.count;
             i++) {
            const AsmStatement *later = block->statements.items[i];
            if (declares(later, declared->name))
                break;
            if (code_mentions(later->ptx.code, declared->name->text, true))
                return true;
        }
    }
    return false;
}

void asm_offer_braces(AsmStatement *statement, Diagnostic *diagnostic)
{
    if (statement->scoping.opened || statement->scoping.closed || lends_a_name(statement)) {
        diag_help(diagnostic,
                  "put the statements that use the name between asm(\"{\") and asm(\"}\")");
        return;
    }
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "put the template in braces");
    fix_keep_if(diagnostic,
                insert_brace(statement, fix, true) && insert_brace(statement, fix, false));
}

static void check_bare_names(AsmStatement *statement)
{
    VECTOR_EACH (const AsmName, name, &statement->scoping.names) {
        if (!name->is_bare)
            continue;
        asm_offer_braces(
            statement,
            diag_report_at(&statement->block->unit->found, RULE_ASM_UNSCOPED_NAME,
                           asm_locate(statement, asm_written(statement, name->span)),
                           "%s is %s outside braces, and clashes with itself once the statement is "
                           "inlined or unrolled twice",
                           name->name->text, name->is_label ? "defined" : "declared"));
        return;
    }
}

void asm_check_bare_names(AsmUnit *unit)
{
    // A function that opens a scope for others may be what keeps the copies apart.
    VECTOR_EACH (AsmBlock *const, block, &unit->blocks)
        if ((*block)->opened)
            return;
    VECTOR_EACH (AsmBlock *const, block, &unit->blocks)
        VECTOR_EACH (AsmStatement *const, statement, &(*block)->statements)
            if (!(*statement)->scoping.has_clash && !(*statement)->has_fault)
                check_bare_names(*statement);
}
