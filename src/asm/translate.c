#include "asm/translate.h"

#include <limits.h>

#include "asm/code.h"
#include "asm/module.h"
#include "asm/origin.h"
#include "asm/scopes.h"

// The checker says %2, or %#2 for a constant. The reader knows the operand by the template's name.
static const char *with_operand_names(const AsmStatement *statement, Arena *arena,
                                      const char *message)
{
    Text text = {.arena = arena};
    for (const char *at = message; *at;) {
        const char *digits = at + 1 + (at[0] == '%' && at[1] == '#');
        char *end;
        unsigned long number =
            *at == '%' && ascii_is_digit(*digits) ? strtoul(digits, &end, 10) : ULONG_MAX;
        if (number < statement->operands.count) {
            text_append_string(&text, asm_operand_name(statement, (uint32_t)number));
            at = end;
        } else if (number == ASM_UNKNOWN) {
            text_append_string(&text, "the interpolated value");
            at = end;
        } else {
            text_append_char(&text, *at++);
        }
    }
    return text_string(&text);
}

// A unique number is made up, so a name that has one can only be mended around that number.
static bool spells_out_number(const AsmStatement *statement, Span span, const char *text)
{
    const AsmStatement *owner = map_find(&statement->block->numbered_names, key_of_string(text));
    return owner && (owner != statement || !asm_is_numbered(statement, span));
}

static void translate_fixes(const Diagnostic *found, AsmFinding *finding)
{
    Diagnostic *shown = finding->diagnostic;
    bool is_plain = true;
    VECTOR_EACH (Fix *const, each, &found->fixes) {
        Fix *fix = diag_fix(shown, (*each)->safety, "%s",
                            with_operand_names(finding->statement, found->arena, (*each)->title));
        bool is_complete = true;
        VECTOR_EACH (const Edit, edit, &(*each)->edits) {
            AsmStatement *statement =
                asm_block_statement_at(finding->statement->block, edit->location.span.start);
            Span span = asm_span_within(statement, edit->location.span);
            is_plain &= !strstr(edit->text, ".reg");
            is_complete &= edit->location.span.start >= statement->start &&
                           !spells_out_number(statement, span, edit->text) &&
                           asm_edit_ptx(statement, fix, span, slice_of(edit->text));
        }
        fix_keep_if(shown, is_complete);
        if (is_plain)
            finding->plain_fixes = shown->fixes.count;
    }
}

static void translate_details(const Diagnostic *found, const AsmFinding *finding)
{
    const AsmBlock *block = finding->statement->block;
    Diagnostic *shown = finding->diagnostic;
    VECTOR_EACH (const Span, mark, &found->marks) {
        Location location = asm_block_locate(block, *mark);
        if (location.source == shown->location.source &&
            span_compare(location.span, shown->location.span) != 0)
            diag_mark(shown, location.span);
    }
    VECTOR_EACH (const Note, note, &found->notes) {
        if (note->location.source && note->location.span.start < MODULE_HEADER_LENGTH)
            continue;
        Note moved = {.message =
                          with_operand_names(finding->statement, shown->arena, note->message),
                      .is_help = note->is_help};
        if (note->location.source)
            moved.location = asm_block_locate(block, note->location.span);
        VECTOR_PUSH(shown->arena, &shown->notes, moved);
    }
}

static void list_operands(const Diagnostic *found, AsmFinding *finding)
{
    enum { MOST_MARKS = 2 };
    const AsmStatement *statement = finding->statement;
    int first = asm_operand_at(statement, asm_span_within(statement, found->location.span));
    if (first >= 0)
        VECTOR_PUSH(found->arena, &finding->operands, (uint32_t)first);
    for (uint32_t i = 0; i < MIN(found->marks.count, MOST_MARKS); i++) {
        int marked = asm_operand_at(statement, asm_span_within(statement, found->marks.items[i]));
        if (marked >= 0 && marked != first)
            VECTOR_PUSH(found->arena, &finding->operands, (uint32_t)marked);
    }
}

// The statement that the finding's first note points to, or else its own.
static const AsmStatement *other_statement(const AsmBlock *block, const Diagnostic *found)
{
    const Note *note = found->notes.items;
    bool has_place = found->notes.count && note->location.source;
    return asm_block_statement_at(block, (has_place ? note->location : found->location).span.start);
}

static bool holds(const AsmStatement *statement, const Diagnostic *found)
{
    if (found->location.span.start < MODULE_HEADER_LENGTH || found->rule == RULE_UNRESOLVED_SYMBOL)
        return false;
    if (found->rule != RULE_DUPLICATE_NAME && found->rule != RULE_MIXED_CTA_GROUP)
        return true;
    // Two statements clash only if the compiler surely keeps both.
    const AsmStatement *other = other_statement(statement->block, found);
    return other == statement || !(statement->is_conditional || other->is_conditional);
}

static bool is_compiler_register(Slice name)
{
    static const char *const STEMS[] = {"%r", "%rd", "%rs", "%f", "%fd", "%p", "%SP", "%SPL"};
    Slice stem = name;
    while (stem.length && ascii_is_digit(stem.bytes[stem.length - 1]))
        stem.length--;
    for (size_t i = 0; stem.length < name.length && i < COUNT_OF(STEMS); i++)
        if (slice_is(stem, STEMS[i]))
            return true;
    return false;
}

// Some errors of a module are not certain for a statement.
static void weigh(const AsmRun *run, const AsmFinding *finding)
{
    const AsmStatement *statement = finding->statement;
    Diagnostic *shown = finding->diagnostic;
    if (finding->depends_on_target && !statement->is_assembled) {
        shown->severity = SEVERITY_WARNING;
        diag_note(shown, "%s; it fails once a kernel reaches it",
                  statement->is_guarded ? "its guard admits this target"
                                        : "no guard keeps it from this target");
    } else if (finding->depends_on_target && shown->rule == RULE_REMOVED_INSTRUCTION &&
               run->request->explores && !statement->is_guarded) {
        shown->severity = SEVERITY_WARNING; // it may be meant for an old GPU
    } else if (shown->rule == RULE_UNDECLARED_NAME && is_compiler_register(finding->ptx)) {
        shown->severity = SEVERITY_WARNING;
        diag_note(shown,
                  "it assembles only if the compiler happens to have a register of that name");
    }
}

Diagnostic *asm_translate(const AsmRun *run, const Diagnostic *found)
{
    Span span = found->location.span;
    AsmStatement *statement = asm_block_statement_at(run->block, span.start);
    bool depends_on_target = asm_depends_on_target(run, found);
    bool is_hint = depends_on_target && !statement->is_assembled && !statement->is_guarded;
    RuleId rule = is_hint ? RULE_ASM_UNGUARDED : found->rule;
    if (!run->request->rules->enabled[rule] || !holds(statement, found))
        return NULL;

    AsmFinding finding =
        asm_report(&(Diagnostics){.arena = run->block->unit->found.arena}, statement, rule,
                   asm_written(statement, asm_span_within(statement, span)), "%s",
                   with_operand_names(statement, run->arena, found->message));
    Diagnostic *shown = finding.diagnostic;
    shown->severity = found->severity;
    finding.is_about_ptx = true;
    finding.ptx = source_slice(run->found.source, span);
    finding.depends_on_target = depends_on_target;
    const Mismatch *mismatch = map_find(&run->mismatches, (uintptr_t)found);
    if (mismatch)
        finding.rebindings = mismatch->rebindings;
    list_operands(found, &finding);
    translate_details(found, &finding);
    uint32_t own_notes = shown->notes.count;
    weigh(run, &finding);
    if (rule == RULE_DUPLICATE_NAME && other_statement(run->block, found) != statement)
        asm_offer_braces(statement, shown);
    translate_fixes(found, &finding);
    asm_advise(finding, -1);
    if (rule == RULE_UNDECLARED_NAME && !found->notes.count && !found->fixes.count &&
        shown->notes.count == own_notes)
        diag_help(shown, "if it is a register, declare it with .reg, inside { } in the template");
    return shown;
}
