#include "diag/diagnostic.h"

#include "base/map.h"

Diagnostic *diag_report(Diagnostics *diagnostics, RuleId rule, Span span, const char *format, ...)
{
    Diagnostic *diagnostic = ARENA_NEW(diagnostics->arena, Diagnostic);
    diagnostic->arena = diagnostics->arena;
    diagnostic->rule = rule;
    diagnostic->severity = rule_get(rule)->severity;
    diagnostic->location = (Location){diagnostics->source, span};
    FORMAT_ARGUMENTS(diagnostic->message, diagnostics->arena, format);
    VECTOR_PUSH(diagnostics->arena, &diagnostics->found, diagnostic);
    return diagnostic;
}

Diagnostic *diag_report_at(Diagnostics *diagnostics, RuleId rule, Location location,
                           const char *format, ...)
{
    Diagnostic *diagnostic = diag_report(diagnostics, rule, location.span, "%s", "");
    diagnostic->location = location;
    FORMAT_ARGUMENTS(diagnostic->message, diagnostics->arena, format);
    return diagnostic;
}

void diag_mark(Diagnostic *diagnostic, Span span)
{
    VECTOR_PUSH(diagnostic->arena, &diagnostic->marks, span);
}

void diag_note(Diagnostic *diagnostic, const char *format, ...)
{
    Note note = {0};
    FORMAT_ARGUMENTS(note.message, diagnostic->arena, format);
    VECTOR_PUSH(diagnostic->arena, &diagnostic->notes, note);
}

void diag_note_at(Diagnostic *diagnostic, Span span, const char *format, ...)
{
    Note note = {.location = {diagnostic->location.source, span}};
    FORMAT_ARGUMENTS(note.message, diagnostic->arena, format);
    VECTOR_PUSH(diagnostic->arena, &diagnostic->notes, note);
}

void note_at(Diagnostic *diagnostic, Location location, const char *message)
{
    diag_note(diagnostic, "%s", message);
    VECTOR_LAST(&diagnostic->notes)->location = location;
}

void diag_help(Diagnostic *diagnostic, const char *format, ...)
{
    Note note = {.is_help = true};
    FORMAT_ARGUMENTS(note.message, diagnostic->arena, format);
    VECTOR_PUSH(diagnostic->arena, &diagnostic->notes, note);
}

static const char *describe_frame(Arena *arena, const SourceFrame *frame)
{
    return frame->column ? string_format(arena, "%s:%u:%u", frame->path, frame->line, frame->column)
                         : string_format(arena, "%s:%u", frame->path, frame->line);
}

const char *frames_describe(Arena *arena, const SourceFrames *frames)
{
    const char *place = describe_frame(arena, frames->items);
    const char *caller = describe_frame(arena, VECTOR_LAST(frames));
    return string_equals(place, caller) ? place
                                        : string_format(arena, "%s, inlined at %s", place, caller);
}

Fix *diag_fix(Diagnostic *diagnostic, FixSafety safety, const char *format, ...)
{
    Fix *fix = ARENA_NEW(diagnostic->arena, Fix);
    fix->arena = diagnostic->arena;
    fix->source = diagnostic->location.source;
    fix->safety = safety;
    FORMAT_ARGUMENTS(fix->title, diagnostic->arena, format);
    VECTOR_PUSH(diagnostic->arena, &diagnostic->fixes, fix);
    return fix;
}

void fix_replace(Fix *fix, Span span, const char *text)
{
    assert(span.start <= span.end);
    Edit edit = {{fix->source, span}, string_copy(fix->arena, text)};
    VECTOR_PUSH(fix->arena, &fix->edits, edit);
}

void fix_keep_if(Diagnostic *diagnostic, bool is_complete)
{
    diagnostic->fixes.count -= !is_complete;
}

// A fix that only rewrites the repeat's own place, as a new spelling does, joins its namesake.
static void fold_into(Diagnostic *head, Diagnostic *repeat)
{
    VECTOR_PUSH(head->arena, &head->repeats, repeat);
    if (!head->fixes.count || !repeat->fixes.count)
        return;
    Fix *joint = head->fixes.items[0];
    const Fix *own = repeat->fixes.items[0];
    if (string_equals(joint->title, own->title) && own->edits.count == 1 &&
        span_compare(own->edits.items->location.span, repeat->location.span) == 0)
        VECTOR_PUSH(joint->arena, &joint->edits, *own->edits.items);
}

void diag_fold_repeats(Diagnostics *diagnostics, uint32_t first)
{
    Map heads = {0};
    uint32_t kept = first;
    for (uint32_t i = first; i < diagnostics->found.count; i++) {
        Diagnostic *diagnostic = diagnostics->found.items[i];
        uint64_t key = (uint64_t)diagnostic->cause * RULE_COUNT + diagnostic->rule;
        Diagnostic *head = diagnostic->cause ? map_find(&heads, key) : NULL;
        if (head) {
            fold_into(head, diagnostic);
            continue;
        }
        if (diagnostic->cause)
            *map_slot(diagnostics->arena, &heads, key) = diagnostic;
        diagnostics->found.items[kept++] = diagnostic;
    }
    diagnostics->found.count = kept;
    for (uint32_t i = first; i < kept; i++) {
        Diagnostic *head = diagnostics->found.items[i];
        if (head->cause && head->repeats.count)
            diag_note(head, "the same holds for %u later use%s", head->repeats.count,
                      plural(head->repeats.count));
        head->cause = 0;
    }
}
