// Collects what the units of one source gave, each thing once, and hands it to the caller.
#include "inline/inspection.h"

typedef struct Record {
    Tally tally;
    Location location;
    const char *skipped;
} Record;

uint64_t location_key(const Inspection *inspection, Location location)
{
    const char *path =
        location.source == inspection->focus ? inspection->focus_path : location.source->path;
    return key_with_number(key_of_string(path), location.span.start);
}

static uint64_t key_of(const Inspection *inspection, const Diagnostic *diagnostic,
                       const Target *target)
{
    uint64_t key =
        key_with_number(location_key(inspection, diagnostic->location), diagnostic->rule);
    key = key_with_text(key, slice_of(diagnostic->message));
    return key_with_text(key, slice_of(target ? target->name : ""));
}

// A header's source lasts only until the next one is read.
static Source *lasting(Inspection *inspection, Source *source)
{
    if (!source || source == inspection->focus || source->arena == inspection->arena)
        return source;
    void **copy = map_slot(inspection->arena, &inspection->copied_sources, (uintptr_t)source);
    if (!*copy)
        *copy = source_from_text(inspection->arena, source->path, source_text(source));
    return *copy;
}

void finding_add(Inspection *inspection, const Diagnostic *diagnostic, const Target *target)
{
    Arena *arena = inspection->arena;
    if (!diagnostic || !inspection->request->rules->enabled[diagnostic->rule])
        return;
    uint64_t key = key_of(inspection, diagnostic, target);
    if (!map_add(arena, &inspection->given, key))
        return;
    const Source *source = diagnostic->location.source;
    if (source != inspection->focus) {
        if (inspection->request->checks_headers)
            VECTOR_PUSH(arena, &inspection->outcome->elsewhere,
                        (ForeignFinding){string_copy(arena, source->path), key});
        return;
    }
    VECTOR_PUSH(arena, &inspection->outcome->own_keys, key);
    Diagnostic *copy = arena_copy(arena, diagnostic, sizeof *diagnostic);
    copy->targets = (Strings){0};
    if (target)
        VECTOR_PUSH(arena, &copy->targets, target->name);
    VECTOR_EACH (Note, note, &copy->notes)
        note->location.source = lasting(inspection, note->location.source);
    VECTOR_PUSH(arena, &inspection->found->found, copy);
}

void finding_allow_for_toolkit(const Inspection *inspection, Diagnostic *diagnostic)
{
    if (!inspection->unit->is_for_old_toolkit || diagnostic->severity != SEVERITY_ERROR)
        return;
    diagnostic->severity = SEVERITY_WARNING;
    diag_note(diagnostic, "only an older toolkit compiles this branch, and it may accept this");
}

void findings_flush(Inspection *inspection)
{
    VECTOR_EACH (Diagnostic *, pending, &inspection->pending.found) {
        finding_allow_for_toolkit(inspection, *pending);
        if (inspection->explores)
            finding_add(inspection, *pending, NULL);
        for (uint32_t i = 0; !inspection->explores && i < inspection->targets.count; i++)
            if (inspection->unit->targets & target_bit(i))
                finding_add(inspection, *pending, inspection->targets.items[i]);
    }
    inspection->pending.found.count = 0;
}

void tally_add(Inspection *inspection, Tally tally, Location location, const char *skipped)
{
    Arena *arena = inspection->arena;
    if (location.source != inspection->focus && !inspection->request->checks_headers)
        return;
    void **slot = map_slot(arena, &inspection->records, tally.key);
    Record *record = *slot;
    if (!record) {
        *slot = record = ARENA_NEW(arena, Record);
        VECTOR_PUSH(arena, &inspection->record_list, record);
    } else if (record->tally.kind >= tally.kind) {
        return;
    }
    *record = (Record){tally, location, skipped ? string_copy(arena, skipped) : NULL};
}

static void report(Inspection *inspection, RuleId rule, Location location, const char *message)
{
    Diagnostics list = {.arena = inspection->arena, .source = location.source};
    finding_add(inspection, diag_report(&list, rule, location.span, "%s", message), NULL);
}

void findings_add_gap(Inspection *inspection, const Gap *gap)
{
    Location location = gap->location;
    if (gap->kind != GAP_LIMIT) {
        TallyKind kind = gap->kind == GAP_UNREAD_ASM ? TALLY_SKIPPED : TALLY_MISSING_INCLUDE;
        tally_add(inspection, (Tally){location_key(inspection, location), kind}, location,
                  gap->message);
    } else if (location.source == inspection->focus) {
        report(inspection, RULE_SOURCE_LIMIT, location, gap->message);
    } else {
        report(inspection, RULE_SOURCE_LIMIT, (Location){inspection->focus, span_at(0)},
               string_format(inspection->arena, "in %s:%u, %s", location.source->path,
                             source_line(location.source, location.span.start), gap->message));
    }
}

void tallies_conclude(Inspection *inspection)
{
    VECTOR_EACH (Record *, each, &inspection->record_list) {
        const Record *record = *each;
        VECTOR_PUSH(inspection->arena, &inspection->outcome->tallies, record->tally);
        if (!record->skipped || !inspection->request->explains_gaps)
            continue;
        const char *subject =
            record->tally.kind == TALLY_SKIPPED ? "this statement is skipped: " : "";
        report(inspection, RULE_NOT_CHECKED, record->location,
               string_format(inspection->arena, "%s%s", subject, record->skipped));
    }
}
