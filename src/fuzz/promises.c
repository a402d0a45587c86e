// What must hold for the findings of any input.
#include <stdio.h>
#include <stdlib.h>

#include "driver/analysis.h"
#include "driver/repair.h"
#include "fuzz/fuzz.h"
#include "report/diff.h"
#include "report/report.h"

Source *fuzz_source(Arena *arena, const char *path, Slice bytes)
{
    Text saved = {.arena = arena};
    text_append(&saved, bytes);
    return source_from_saved(path, saved);
}

void fuzz_require(bool holds, const char *promise)
{
    if (holds)
        return;
    fprintf(stderr, "broken promise: %s\n", promise);
    abort();
}

static void check_location(Location location)
{
    fuzz_require(location.span.start <= location.span.end &&
                     location.span.end <= location.source->size,
                 "a span lies in its source");
}

static void check_fix(const Fix *fix)
{
    VECTOR_EACH (const Edit, edit, &fix->edits) {
        check_location(edit->location);
        Span span = edit->location.span;
        for (const Edit *other = fix->edits.items; other < edit; other++)
            fuzz_require(other->location.source != edit->location.source ||
                             other->location.span.end <= span.start ||
                             span.end <= other->location.span.start,
                         "the edits of one fix do not overlap");
    }
}

static void check_diagnostic(const Diagnostic *diagnostic)
{
    check_location(diagnostic->location);
    VECTOR_EACH (const Span, mark, &diagnostic->marks)
        check_location((Location){diagnostic->location.source, *mark});
    VECTOR_EACH (const Note, note, &diagnostic->notes)
        if (note->location.source)
            check_location(note->location);
    VECTOR_EACH (Fix *const, fix, &diagnostic->fixes)
        check_fix(*fix);
}

static void check_output(Slice output)
{
    while (output.length) {
        Character character = utf8_character(output);
        fuzz_require(character.code != NOT_A_CHARACTER, "the output is UTF-8");
        fuzz_require(character.code == '\n' || (character.code >= ' ' && character.code <= '~') ||
                         character.code >= 0xA0,
                     "the output has no control codes");
        output = slice_after(output, character.length);
    }
}

// Writing costs more than checking, so each input gets one format, chosen by its size.
static void check_report(const Diagnostics *found)
{
    enum { LIMIT = 6 };
    Strings names = format_names(found->arena);
    const Format *format = format_find(names.items[found->source->size % names.count]);
    Report report = report_create(found, LIMIT);
    Text out = {.arena = found->arena};
    format->write_report(&out, &report, (Style){.lists_targets = true});
    check_output(text_slice(&out));
}

void fuzz_analyse(const Options *options, Source *source)
{
    Diagnostics found = analysis_run(options, source);
    VECTOR_EACH (Diagnostic *const, diagnostic, &found.found)
        check_diagnostic(*diagnostic);
    check_report(&found);

    RepairOutcome repair = repair_source(options, &found, FIX_UNSAFE);
    Text patch = {.arena = source->arena};
    diff_write(&patch, source->path, source_text(source), source_text(repair.remaining.source),
               &repair.kept);
}
