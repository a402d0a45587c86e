// Decides whether a finding about a fragment holds for the source, and moves it there.
#include "host/cuda/guard.h"
#include "inline/inspection.h"

// A constant of unknown value is %#2 to the checker, and %2 to the reader.
static const char *readable(Arena *arena, const char *message)
{
    char *copy = string_copy(arena, message);
    char *end = copy;
    for (const char *at = message; *at; at++)
        if (*at != '#' || at == message || at[-1] != '%')
            *end++ = *at;
    *end = '\0';
    return copy;
}

// The number that a %= gave is made up, so a name that has one can only be mended around a %=.
static bool spells_out_number(const Snippet *snippet, const Edit *edit)
{
    VECTOR_EACH (const Snippet, owner, &snippet->fragment->snippets)
        VECTOR_EACH (const AsmName, name, &owner->names)
            if (name->is_numbered && string_equals(name->name->text, edit->text))
                return owner != snippet ||
                       !snippet_numbers(snippet, snippet_span(snippet, edit->location.span));
    return false;
}

static void translate_fix(const Trial *trial, const Fix *found, Diagnostic *shown)
{
    Arena *arena = trial->inspection->unit->arena;
    Fix *fix = diag_fix(shown, found->safety, "%s", readable(arena, found->title));
    bool is_complete = true;
    VECTOR_EACH (const Edit, edit, &found->edits) {
        Span span = edit->location.span;
        Snippet *snippet = fragment_snippet_at(trial->fragment, span.start);
        is_complete &= span.start >= snippet->start && !spells_out_number(snippet, edit) &&
                       edit_ptx(trial->inspection, snippet, fix, snippet_span(snippet, span),
                                slice_of(edit->text));
    }
    fix_keep_if(shown, is_complete);
}

static bool declares_a_register(const Fix *fix)
{
    VECTOR_EACH (const Edit, edit, &fix->edits)
        if (strstr(edit->text, ".reg"))
            return true;
    return false;
}

// A cast in C++ is plainer than a cvt through a new register.
static void translate_fixes(const Trial *trial, const Diagnostic *found, Diagnostic *shown)
{
    rebindings_offer(trial, found, false, shown);
    uint32_t next = 0;
    for (; next < found->fixes.count && !declares_a_register(found->fixes.items[next]); next++)
        translate_fix(trial, found->fixes.items[next], shown);
    rebindings_offer(trial, found, true, shown);
    for (; next < found->fixes.count; next++)
        translate_fix(trial, found->fixes.items[next], shown);
}

static void translate_details(const Trial *trial, const Diagnostic *found, Diagnostic *shown)
{
    Inspection *inspection = trial->inspection;
    VECTOR_EACH (const Span, mark, &found->marks) {
        Location location = fragment_locate(inspection, trial->fragment, *mark);
        if (location.source == shown->location.source &&
            span_compare(location.span, shown->location.span) != 0)
            diag_mark(shown, location.span);
    }
    VECTOR_EACH (const Note, note, &found->notes) {
        Note moved = {.message = readable(shown->arena, note->message), .is_help = note->is_help};
        if (note->location.source && note->location.span.start < WRAPPER_LENGTH)
            continue;
        if (note->location.source)
            moved.location = fragment_locate(inspection, trial->fragment, note->location.span);
        VECTOR_PUSH(shown->arena, &shown->notes, moved);
    }
}

// The snippet that the finding's first note points to, or else its own.
static Snippet *other_snippet(const Trial *trial, const Diagnostic *found)
{
    const Note *note = found->notes.items;
    bool has_place = found->notes.count && note->location.source;
    return fragment_snippet_at(trial->fragment,
                               (has_place ? note->location : found->location).span.start);
}

// Two statements clash only if the compiler surely keeps both.
static bool holds(const Trial *trial, const Snippet *snippet, const Diagnostic *found)
{
    if (found->location.span.start < WRAPPER_LENGTH || found->rule == RULE_UNRESOLVED_SYMBOL)
        return false;
    if (found->rule != RULE_DUPLICATE_NAME && found->rule != RULE_MIXED_CTA_GROUP)
        return true;
    const Snippet *other = other_snippet(trial, found);
    return other == snippet || !(snippet->statement->presence.is_conditional ||
                                 other->statement->presence.is_conditional);
}

static bool is_compiler_register(Slice name)
{
    static const char *const STEMS[] = {"%r", "%rd", "%rs", "%f", "%fd", "%p", "%SP", "%SPL"};
    while (name.length && name.bytes[name.length - 1] >= '0' && name.bytes[name.length - 1] <= '9')
        name.length--;
    for (size_t i = 0; i < COUNT_OF(STEMS); i++)
        if (slice_is(name, STEMS[i]))
            return true;
    return false;
}

static void explain_undeclared(const Trial *trial, const Snippet *snippet, const Diagnostic *found,
                               Diagnostic *shown)
{
    Inspection *inspection = trial->inspection;
    const CUnit *unit = inspection->unit;
    Slice name = source_slice(trial->found.source, found->location.span);
    const CDeclaration *variable = snippet_variable(inspection, snippet, name);
    bool is_out_of_scope = found->notes.count && found->notes.items->location.source;
    if (variable && !is_out_of_scope) {
        note_at(shown, unit_locate(unit, &unit->tokens[variable->token]),
                "the C++ variable of that name is not visible to PTX");
        char letter = letter_for_type(variable->value.type);
        diag_help(shown, "pass it as an operand, such as \"%c\"(%.*s), and write its number here",
                  letter ? letter : 'r', SLICE_ARGS(name));
    } else if (is_compiler_register(name) && name.bytes[name.length - 1] <= '9') {
        shown->severity = SEVERITY_WARNING;
        diag_note(shown,
                  "it assembles only if the compiler happens to have a register of that name");
    } else if (!is_out_of_scope &&
               (unit->lacks_headers ||
                unit_headers_mention(unit, slice_copy(unit->arena, name), ".reg"))) {
        shown->severity = SEVERITY_WARNING;
        diag_note(shown, "this is an error unless a header declares it");
    } else if (!found->notes.count && !found->fixes.count) {
        diag_help(shown, "if it is a register, declare it with .reg, inside { } in the template");
    }
}

bool snippet_is_guarded(const Inspection *inspection, const Snippet *snippet)
{
    const CUnit *unit = inspection->unit;
    const AsmStatement *statement = snippet->statement;
    for (uint32_t i = statement->keyword; i < statement->literals.end; i++)
        if (unit->tokens[i].flags & TOKEN_GUARDED)
            return true;
    return false;
}

static void explain_reach(const Trial *trial, const Snippet *snippet, Diagnostic *shown)
{
    const CUnit *unit = trial->inspection->unit;
    const CFunction *root = trial->fragment->reached_from;
    bool is_guarded = snippet_is_guarded(trial->inspection, snippet);
    if (!is_assembled(snippet)) {
        shown->severity = SEVERITY_WARNING;
        diag_note(shown, "%s; it fails once a kernel reaches it",
                  is_guarded ? "its guard admits this target"
                             : "no guard keeps it from this target");
    } else if (root && root != trial->fragment->function && root->name) {
        note_at(shown, unit_locate(unit, &unit->tokens[root->name_token]),
                string_format(unit->arena, "it is reached from %s", root->name->text));
    }
    if (trial->inspection->explores && is_guarded)
        diag_note(shown, "no other target that its guard admits takes it either");
    else if (trial->inspection->explores && shown->rule == RULE_REMOVED_INSTRUCTION)
        shown->severity = SEVERITY_WARNING; // it may be meant for an old GPU
    else if (shown->rule == RULE_NEEDS_TARGET)
        diag_help(shown, "%s, or compile for a target that has it",
                  is_guarded ? "narrow the guard" : "guard it with a test of __CUDA_ARCH__");
}

// Whether a later PTX could make it right. None will change the width of a register.
static bool may_be_newer(const Trial *trial, const Diagnostic *found)
{
    if (found->rule == RULE_UNDECLARED_NAME)
        return trial->found.source->bytes[found->location.span.start] == '%';
    return found->severity == SEVERITY_ERROR && found->rule != RULE_OPERAND_WIDTH &&
           found->rule != RULE_OPERAND_TYPE && found->rule != RULE_DUPLICATE_NAME;
}

Diagnostic *translate_diagnostic(Trial *trial, const Diagnostic *found)
{
    Inspection *inspection = trial->inspection;
    Snippet *snippet = fragment_snippet_at(trial->fragment, found->location.span.start);
    bool depends_on_target = trial_depends_on_target(trial, found);
    bool is_hint =
        depends_on_target && !is_assembled(snippet) && !snippet_is_guarded(inspection, snippet);
    RuleId rule = is_hint ? RULE_ASM_UNGUARDED : found->rule;
    if (!inspection->request->rules->enabled[rule] || !holds(trial, snippet, found))
        return NULL;

    Location location = fragment_locate(inspection, trial->fragment, found->location.span);
    // What a kernel needs through a header's function is a need of the kernel's file.
    const CFunction *root = trial->fragment->reached_from;
    if (inspection->request->reaches_all && depends_on_target && is_assembled(snippet) &&
        !is_in_focus(inspection, snippet)) {
        Location kernel =
            unit_locate(inspection->unit, &inspection->unit->tokens[root->name_token]);
        Diagnostics needs = {.arena = inspection->arena, .source = kernel.source};
        return diag_report(&needs, rule, kernel.span, "%s", found->message);
    }
    Diagnostics list = {.arena = inspection->arena, .source = location.source};
    Diagnostic *shown =
        diag_report(&list, rule, location.span, "%s", readable(trial->found.arena, found->message));
    shown->severity = found->severity;
    Span written = place_written(snippet, snippet_span(snippet, found->location.span));
    note_macro_text(inspection, snippet, shown, written);
    translate_details(trial, found, shown);
    if (may_be_newer(trial, found) && snippet->origins.count &&
        guard_is_newer_than_tables(inspection->unit,
                                   origin_of_point(&snippet->origins, written.end).token,
                                   inspection->request->check.catalog)) {
        shown->severity = SEVERITY_WARNING;
        diag_note(shown,
                  "its guard asks for more than ptx-tidy's tables know, so this may be valid");
        return shown;
    }
    if (depends_on_target)
        explain_reach(trial, snippet, shown);
    else if (rule == RULE_UNDECLARED_NAME)
        explain_undeclared(trial, snippet, found, shown);
    else if (rule == RULE_DUPLICATE_NAME && other_snippet(trial, found) != snippet)
        fix_with_braces(inspection, trial->fragment, snippet, shown);
    if (shown->severity == SEVERITY_ERROR)
        bindings_explain(trial, found, shown);
    translate_fixes(trial, found, shown);
    finding_allow_for_toolkit(inspection, shown);
    return shown;
}
