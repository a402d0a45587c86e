// Adds the findings of the last build, and of the block machine's last run, to those of a
// document's text. They take long to work out, so they follow their code while the text around it
// is edited.
#include "driver/last_build.h"
#include "lsp/session.h"
#include "project/suppress.h"

// The text has changed between a start and an end that are the same as in the build's source.
typedef struct {
    Source *built, *current;
    uint32_t same_start, same_end; // lengths
} Shift;

static Shift find_shift(Source *built, Source *current)
{
    Shift shift = {built, current};
    uint32_t shorter = MIN(built->size, current->size);
    while (shift.same_start < shorter &&
           built->bytes[shift.same_start] == current->bytes[shift.same_start])
        shift.same_start++;
    while (shift.same_start + shift.same_end < shorter &&
           built->bytes[built->size - shift.same_end - 1] ==
               current->bytes[current->size - shift.same_end - 1])
        shift.same_end++;
    return shift;
}

// Returns false if the place is on a line that has changed.
static bool follow(const Shift *shift, Location *location)
{
    if (location->source != shift->built)
        return true;
    Span span = location->span;
    Span line = source_line_span(shift->built, source_line(shift->built, span.start));
    bool is_above = line.end <= shift->same_start;
    bool is_kept = is_above || shift->built->size - line.start <= shift->same_end;
    uint32_t start = is_above ? span.start : span.start + shift->current->size - shift->built->size;
    *location = is_kept ? (Location){shift->current, {start, start + span.end - span.start}}
                        : (Location){0};
    return is_kept;
}

static const Diagnostics *find_built(const Call *call, Document *document)
{
    Workspace *workspace = call->server->workspace;
    const Options *options = &document->setup->options;
    uint64_t stamp = last_build_stamp(call->arena, workspace, options);
    if (stamp != document->build_stamp) {
        document->build_stamp = stamp;
        document->built = (Diagnostics){0};
        arena_destroy(document->build_arena);
        document->build_arena = NULL; // in case memory runs out in the next line
        document->build_arena = arena_create_child(document->arena);
        document->built =
            last_build_findings(document->build_arena, workspace, options, document->path);
    }
    return &document->built;
}

static uint64_t key_of(const Diagnostic *diagnostic)
{
    Location place = diagnostic->location;
    return key_with_number(diagnostic->rule, source_line(place.source, place.span.start));
}

static Diagnostics follow_all(const Diagnostics *built, Source *current, bool is_of_build)
{
    Arena *arena = current->arena;
    Diagnostics moved = {.arena = arena, .source = current};
    Shift shift = find_shift(built->source, current);
    VECTOR_EACH (Diagnostic *const, each, &built->found) {
        Diagnostic *copy = arena_copy(arena, *each, sizeof **each);
        copy->arena = arena;
        if (!follow(&shift, &copy->location))
            continue;
        VECTOR_UNSHARE(arena, &copy->notes);
        VECTOR_EACH (Note, note, &copy->notes)
            follow(&shift, &note->location);
        if (is_of_build)
            diag_note(copy, "found in the last build");
        else if (!slice_equals(source_text(built->source), source_text(current)))
            diag_note(copy, "found before the last edit; saving runs the kernel again");
        VECTOR_PUSH(arena, &moved.found, copy);
    }
    return moved;
}

static void add_findings(Document *document, const Diagnostics *built, Diagnostics *findings)
{
    if (!built->found.count)
        return;
    Arena *arena = document->derived;
    Diagnostics moved =
        follow_all(built, document_source(document, arena), !document_holds_ptx(document));
    // A comment or a setting that is newer than the build takes effect at once.
    suppress_apply(&moved, document->setup->options.language, &(RuleSet){0});
    options_keep_enabled(&document->setup->options, &moved);

    Map known = {0}; // a fault in inline asm is found both ways
    VECTOR_EACH (Diagnostic *const, each, &findings->found)
        map_add(arena, &known, key_of(*each));
    VECTOR_EACH (Diagnostic *const, each, &moved.found)
        if (!map_find(&known, key_of(*each)))
            VECTOR_PUSH(arena, &findings->found, *each);
}

void built_add_findings(const Call *call, Document *document, Diagnostics *findings)
{
    if (!document->is_ptx)
        add_findings(document, find_built(call, document), findings);
    add_findings(document, &document->of_run, findings);
}
