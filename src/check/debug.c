// Checks .file, .loc and .section. It keeps every .loc, so that at the end of the module each
// finding can be given the source lines that it was compiled from.
#include "check/debug.h"

#include <inttypes.h>
#include <stdlib.h>

#include "check/callers.h"
#include "check/checker.h"

static uint64_t key_of(SourcePoint point)
{
    return key_with_number((uint64_t)point.file << 32 | point.line, point.column);
}

// Compilers write a backslash as two, and a byte that is not ASCII in octal.
static char *unescape(Arena *arena, const char *path)
{
    char *plain = string_copy(arena, path);
    char *out = plain;
    while (*path) {
        if (*path == '\\' && strspn(path + 1, "01234567") >= 3) {
            *out++ = (char)((path[1] - '0') << 6 | (path[2] - '0') << 3 | (path[3] - '0'));
            path += 4;
        } else {
            path += *path == '\\' && (path[1] == '\\' || path[1] == '"');
            *out++ = *path++;
        }
    }
    *out = '\0';
    return plain;
}

void debug_check_file(Checker *checker, const FileDirective *file)
{
    if (file->details.count)
        feature_require(checker, file->details.items[0].span, "a timestamp in .file", 32, 0);
    void **slot = map_slot(checker->arena, &checker->debug.files, file->index.value);
    const FileDirective *earlier = *slot;
    if (!earlier) {
        *slot = arena_copy(checker->arena, &(FileDirective){file->index, file->path}, sizeof *file);
        char *path = unescape(checker->diagnostics->arena, file->path.name->text);
        *map_slot(checker->arena, &checker->debug.paths, file->index.value) = path;
        VECTOR_PUSH(checker->arena, &checker->debug.listed_paths, path);
        return;
    }
    diag_note_at(diag_report(checker->diagnostics, RULE_DUPLICATE_NAME, file->index.span,
                             "file %" PRIu64
                             " is already declared; each .file needs its own number",
                             file->index.value),
                 earlier->index.span, "it is declared here");
}

static SectionLabel *section_label(Checker *checker, const Name *name)
{
    VECTOR_RESERVE(checker->arena, &checker->debug.labels, (size_t)name->id + 1);
    return &checker->debug.labels.items[name->id];
}

// ptxas looks at a .loc's function_name only if an instruction comes under it.
static bool covers_code(const Node *loc)
{
    const Node *node = loc->next;
    while (node && node->kind != NODE_INSTRUCTION && node->kind != NODE_LOC)
        node = node->next;
    return node && node->kind == NODE_INSTRUCTION;
}

static void want_label(Checker *checker, Identifier name)
{
    SectionLabel *label = section_label(checker, name.name);
    if (!label->is_wanted)
        VECTOR_PUSH(checker->arena, &checker->debug.wanted_labels, name);
    label->is_wanted = true;
}

static void check_inlining(Checker *checker, const Node *loc)
{
    Debug *debug = &checker->debug;
    const SourceMark *mark = &loc->mark;
    // ptxas 13.2 does not ask for the version on targets this old.
    if (checker->dialect.target->architecture.number > 20)
        feature_require(checker, mark->function_name.span, "inlined_at", 70, 0);
    if (covers_code(loc))
        want_label(checker, mark->function_name);
    while (debug->indexed < debug->marks.count)
        map_add(checker->tree, &debug->points, key_of(debug->marks.items[debug->indexed++].point));
    if (!map_find(&debug->points, key_of(mark->caller)))
        VECTOR_PUSH(checker->arena, &debug->pending_callers,
                    (PendingCaller){mark->caller, mark->caller_span});
}

void debug_check_mark(Checker *checker, const Node *loc)
{
    Debug *debug = &checker->debug;
    const SourceMark *written = &loc->mark;
    Mark mark = {loc->span.end, written->point, written->caller,
                 written->function_name.name != NULL};
    if (mark.is_inlined)
        check_inlining(checker, loc);
    if (!debug->marks.count)
        debug->first_mark = written->point_span;
    VECTOR_PUSH(checker->arena, &debug->marks, mark);
}

void debug_end_function(Checker *checker)
{
    Debug *debug = &checker->debug;
    uint32_t count = debug->marks.count;
    Marks marks = {arena_copy(checker->arena, debug->marks.items, count * sizeof(Mark)), count,
                   checker->function->body_span.end, checker->function->name.span,
                   debug->first_mark};
    VECTOR_PUSH(checker->arena, &debug->functions, marks);
    debug->marks.count = debug->indexed = 0;
    debug->points = (Map){0};
}

void debug_check_section(Checker *checker, const Node *section)
{
    checker->debug.has_section = true;
    if (feature_require(checker, section->name.span, ".section", 20, 0) && section->names.count)
        feature_require(checker, section->names.items[0].span, "a label in a .section", 70, 0);
    VECTOR_EACH (const Identifier, name, &section->names) {
        SectionLabel *label = section_label(checker, name->name);
        uint32_t earlier = label->definition;
        if (earlier)
            diag_note_at(
                diag_report(checker->diagnostics, RULE_DUPLICATE_NAME, name->span,
                            "%s is already a label in a .section; each name is declared once",
                            name->name->text),
                (Span){earlier, earlier + name->name->length}, "it is declared here");
        else
            label->definition = name->span.start;
    }
}

void debug_check_completeness(Checker *checker)
{
    if (checker->program.has_gaps || checker->options->is_template)
        return;
    const Debug *debug = &checker->debug;
    if (is_present(checker->header.debug) && !debug->has_section)
        diag_help(diag_report(checker->diagnostics, RULE_MODULE_HEADER, checker->header.debug,
                              "the debug option needs DWARF data, but the module has no .section"),
                  "remove the option; .loc and .file work without it");
    VECTOR_EACH (const Identifier, label, &debug->wanted_labels) {
        if (!section_label(checker, label->name)->definition &&
            !string_equals(label->name->text, ".debug_str"))
            diag_report(
                checker->diagnostics, RULE_UNDECLARED_NAME, label->span,
                "function_name needs a label of the .debug_str section, but %s is in no section",
                label->name->text);
    }
    VECTOR_EACH (const Marks, marks, &debug->functions) {
        if (marks->count && !debug->files.count) {
            diag_report(checker->diagnostics, RULE_IGNORED_DIRECTIVE, marks->first,
                        ".loc names a file by its number, but the module has no .file");
            break;
        }
    }
}

// Follows each chain of inlining, which leads through the latest mark of the caller's place. On the
// way it resolves the pending callers, which are in the order of the text too.
static void trace_callers(Checker *checker)
{
    const Debug *debug = &checker->debug;
    Map latest = {0};
    uint32_t settled = 0;
    VECTOR_EACH (const Marks, marks, &debug->functions) {
        VECTOR_EACH (Mark, mark, marks) {
            const Mark *above = mark->is_inlined ? map_find(&latest, key_of(mark->caller)) : NULL;
            const PendingCaller *pending = settled < debug->pending_callers.count
                                               ? &debug->pending_callers.items[settled]
                                               : NULL;
            bool is_pending = pending && pending->span.start < mark->offset;
            settled += is_pending;
            if (is_pending && !above)
                diag_report(checker->diagnostics, RULE_INVALID_DIRECTIVE, pending->span,
                            "inlined_at needs the place of an earlier .loc, but there is no `.loc "
                            "%u %u %u` above",
                            pending->caller.file, pending->caller.line, pending->caller.column);
            mark->above = above;
            mark->outermost = above && above->outermost ? above->outermost : above;
            *map_slot(checker->tree, &latest, key_of(mark->point)) = mark;
        }
    }
}

// The function that holds `offset`, or NULL.
static const Marks *find_function(const Debug *debug, uint32_t offset)
{
    const Marks *functions = debug->functions.items;
    uint32_t begun;
    BISECT(begun, debug->functions.count, i, functions[i].name.start <= offset);
    return begun && offset < functions[begun - 1].end ? &functions[begun - 1] : NULL;
}

// The one that covers `offset`, or NULL.
static const Mark *find_mark(const Debug *debug, uint32_t offset)
{
    const Marks *marks = find_function(debug, offset);
    uint32_t above;
    BISECT(above, marks ? marks->count : 0, i, marks->items[i].offset <= offset);
    return above ? &marks->items[above - 1] : NULL;
}

// Its path is NULL if the point says nothing, as line 0 does.
static SourceFrame frame_at(Checker *checker, SourcePoint point)
{
    const char *path = point.line ? map_find(&checker->debug.paths, point.file) : NULL;
    return (SourceFrame){path, point.line, point.column};
}

// Real chains stay far below this. A longer one loses its middle.
enum { MAX_FRAMES = 64 };

static void add_callers_from_comment(Checker *checker, Location place, SourceFrames *frames)
{
    const Debug *debug = &checker->debug;
    Arena *arena = checker->diagnostics->arena;
    const Mark *mark = find_mark(debug, place.span.start);
    if (!mark || mark->is_inlined)
        return;
    const Mark *first = find_function(debug, place.span.start)->items;
    SourceFrames callers =
        callers_read(arena, slice_after(source_text(place.source), mark->offset),
                     &debug->listed_paths, map_find(&debug->paths, first->point.file));
    VECTOR_EACH (const SourceFrame, caller, &callers)
        if (frames->count + 1 < MAX_FRAMES || caller == VECTOR_LAST(&callers))
            VECTOR_PUSH(arena, frames, *caller);
}

static SourceFrames frames_at(Checker *checker, Location place)
{
    SourceFrames frames = {0};
    const Mark *mark = find_mark(&checker->debug, place.span.start);
    for (unsigned depth = 1; mark; depth++) {
        SourceFrame frame = frame_at(checker, mark->point);
        if (frame.path)
            VECTOR_PUSH(checker->diagnostics->arena, &frames, frame);
        mark = depth + 1 < MAX_FRAMES ? mark->above : mark->outermost;
    }
    add_callers_from_comment(checker, place, &frames);
    return frames;
}

static void trace_function(Checker *checker, Diagnostic *diagnostic)
{
    const Marks *marks = find_function(&checker->debug, diagnostic->location.span.start);
    if (!marks)
        return;
    diagnostic->function =
        slice_copy(diagnostic->arena, source_slice(diagnostic->location.source, marks->name));
    if (marks->count)
        diagnostic->function_start = frame_at(checker, marks->items->point);
}

static void trace_origin(Checker *checker, Diagnostic *diagnostic)
{
    trace_function(checker, diagnostic);
    VECTOR_EACH (Note, note, &diagnostic->notes)
        if (note->location.source == diagnostic->location.source)
            note->frames = frames_at(checker, note->location);
    diagnostic->frames = frames_at(checker, diagnostic->location);
    if (!diagnostic->frames.count)
        return;
    diag_note(diagnostic, "compiled from %s", frames_describe(checker->tree, &diagnostic->frames));
    VECTOR_LAST(&diagnostic->notes)->is_origin = true;
}

void debug_trace_origins(Checker *checker, uint32_t first_diagnostic)
{
    if (checker->debug.pending_callers.count ||
        checker->diagnostics->found.count > first_diagnostic)
        trace_callers(checker);
    for (uint32_t i = first_diagnostic; i < checker->diagnostics->found.count; i++)
        trace_origin(checker, checker->diagnostics->found.items[i]);
}
