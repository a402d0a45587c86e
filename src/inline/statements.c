// Picks the asm statements that are PTX, and makes a snippet of each.
#include "host/cuda/lex.h"
#include "inline/inspection.h"

// Whether the template is empty, or begins as only PTX is likely to.
static bool starts_like_ptx(Arena *arena, Slice text)
{
    const char *at = ptx_without_comments(arena, text);
    at += strspn(at, " \t\r\n");
    return !*at || strchr("{}@", *at) || isa_longest_op((Slice){at, strcspn(at, " \t\r\n;%")});
}

static bool has_foreign_constraint(const AsmStatement *statement)
{
    VECTOR_EACH (const AsmOperand, operand, &statement->operands)
        if (strpbrk(operand->letters.bytes, "vsax"))
            return true;
    return false;
}

// A missing header may hide that a function is for the device, and a guessed macro may lead to the
// branch for another processor.
static bool is_ptx(const CUnit *unit, const CFunction *function, const AsmStatement *statement,
                   bool has_ptx_beside)
{
    AssemblyLanguage language = assembly_language(statement->text);
    if (language != ASSEMBLY_UNSURE)
        return language == ASSEMBLY_PTX;
    if (has_foreign_constraint(statement) || (!statement->is_device && !has_ptx_beside))
        return false;
    return starts_like_ptx(unit->arena, statement->text) ||
           (!function->is_host && !unit->is_assumed);
}

const CDeclaration *snippet_variable(const Inspection *inspection, const Snippet *snippet,
                                     Slice name)
{
    const CUnit *unit = inspection->unit;
    const Name *known = names_find(unit->names, name);
    const CDeclaration *declaration =
        known ? unit_lookup(unit, snippet->statement->scope, known, snippet->statement->keyword)
              : NULL;
    return declaration && declaration->kind == DECLARED_VARIABLE ? declaration : NULL;
}

// Returns why the statement is skipped, or NULL after reporting that it is wrong.
static const char *explain_unreadable(Inspection *inspection, const Snippet *snippet)
{
    const CUnit *unit = inspection->unit;
    const AsmStatement *statement = snippet->statement;
    const CToken *stop = &unit->tokens[statement->stopped_at];
    bool may_be_macro = stop->word == WORD_IDENTIFIER &&
                        !snippet_variable(inspection, snippet, name_slice(stop->name));
    inspection->lacks_macros |= may_be_macro && is_in_focus(inspection, snippet);
    if (may_be_macro)
        return string_format(unit->arena, "%s is not a macro that is known here", stop->name->text);
    if (unit->is_assumed || stop->flags & TOKEN_LOOKALIKE)
        return "its text could not be read";
    Diagnostic *diagnostic = REPORT_AT(inspection, RULE_ASM_SYNTAX, unit_locate(unit, stop),
                                       "expected %s in this asm statement, but found %s",
                                       statement->expected, stop->name->text);
    if (string_equals(stop[-1].name->text, "\"memory\"") && stop[-2].word == ':') {
        TokenRange colon = {statement->stopped_at - 2, statement->stopped_at - 1};
        Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "add a colon, since clobbers follow the third");
        fix_keep_if(diagnostic, edit_tokens(inspection, statement, fix, colon, "::"));
    }
    return NULL;
}

static void read_snippet(Inspection *inspection, Snippet *snippet)
{
    const AsmStatement *statement = snippet->statement;
    snippet->text = (Text){.arena = inspection->unit->arena};
    snippet->code = "";
    if (statement->expected || statement->is_goto) {
        snippet->skipped =
            statement->is_goto ? "it is an asm goto" : explain_unreadable(inspection, snippet);
        snippet->hides_names = snippet->has_fault = true;
        snippet->bindings =
            ARENA_NEW_ARRAY(inspection->unit->arena, AsmBinding, statement->operands.count);
        return;
    }
    operands_check(inspection, snippet);
    template_expand(inspection, snippet);
    comments_check(inspection, snippet);
}

// One use of a macro may hold several statements.
static uint64_t place_of(Inspection *inspection, const AsmStatement *statement)
{
    const CUnit *unit = inspection->unit;
    uint64_t place = location_key(inspection, unit_locate(unit, &unit->tokens[statement->keyword]));
    uint32_t earlier = (*MAP_OBTAIN(unit->arena, &inspection->places, place, uint32_t))++;
    return earlier ? key_with_number(place, earlier) : place;
}

static uint64_t key_of(const Inspection *inspection, Snippet *snippet)
{
    const AsmStatement *statement = snippet->statement;
    uint64_t key = key_with_text(snippet->place, statement->text);
    key = key_with_number(key, 2U * statement->is_volatile + is_clang(inspection));
    VECTOR_EACH (const AsmOperand, operand, &statement->operands) {
        key = key_with_text(key, operand->letters);
        if (operand->value.is_known)
            key = key_with_number(key, (uint64_t)operand->value.value);
    }
    VECTOR_EACH (const AsmClobber, clobber, &statement->clobbers)
        key = key_with_text(key, clobber->text);
    return key;
}

Fragment *fragment_create(Inspection *inspection, CFunction *function)
{
    CUnit *unit = inspection->unit;
    unit_scan_body(unit, function);
    bool has_ptx = false;
    VECTOR_EACH (const AsmStatement, statement, &function->statements)
        has_ptx = has_ptx || assembly_language(statement->text) == ASSEMBLY_PTX;

    Fragment *fragment = ARENA_NEW(unit->arena, Fragment);
    fragment->arena = arena_create_child(unit->arena);
    fragment->function = function;
    fragment->reached_from = map_find(&inspection->reached, (uintptr_t)function);
    VECTOR_EACH (const AsmStatement, statement, &function->statements)
        if (is_ptx(unit, function, statement, has_ptx))
            VECTOR_PUSH(unit->arena, &fragment->snippets,
                        (Snippet){.statement = statement, .fragment = fragment});
    VECTOR_EACH (Snippet, snippet, &fragment->snippets) {
        read_snippet(inspection, snippet);
        snippet->place = place_of(inspection, snippet->statement);
        snippet->key = key_of(inspection, snippet);
        snippet->is_demanded = inspection->request->reaches_all && is_in_focus(inspection, snippet);
        fragment->is_in_focus |= is_in_focus(inspection, snippet);
    }
    if (!fragment->snippets.count) {
        arena_destroy(fragment->arena);
        return NULL;
    }
    fragment_join(inspection, fragment);
    return fragment;
}
