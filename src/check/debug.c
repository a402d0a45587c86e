#include "check/debug.h"

#include <inttypes.h>

#include "check/checker.h"

static const uint32_t NOWHERE = UINT32_MAX;

#define REPORT(checker, span, ...)                                                                 \
    diag_report((checker)->diagnostics, RULE_INVALID_DIRECTIVE, span, __VA_ARGS__)

static Slice key_of(const SourcePoint *point)
{
    return (Slice){(const char *)point, sizeof *point};
}

static SourcePoint point_of(Number file, Number line, Number column)
{
    return (SourcePoint){(uint32_t)file.value, (uint32_t)line.value, (uint32_t)column.value, 0};
}

void debug_begin(Checker *checker)
{
    checker->debug.point_keys.arena = checker->arena;
    checker->debug.file_keys.arena = checker->arena;
}

void debug_check_file(Checker *checker, const FileDirective *file)
{
    Debug *debug = &checker->debug;
    if (file->details.count)
        feature_require(checker, file->details.items[0].span, "a timestamp in .file", 32, 0);
    uint32_t id =
        names_intern(&debug->file_keys, key_of(&(SourcePoint){.file = (uint32_t)file->index.value}))
            ->id;
    if (id == debug->files.count) {
        VECTOR_PUSH(checker->arena, &debug->files,
                    (FileDirective){.index = file->index, .path = file->path});
        return;
    }
    diag_note_at(diag_report(checker->diagnostics, RULE_DUPLICATE_NAME, file->index.span,
                             "file %" PRIu64
                             " is already declared; each .file needs its own number",
                             file->index.value),
                 debug->files.items[id].index.span, "it is declared here");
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

// Returns the outermost point that the code was inlined into, or NOWHERE.
static uint32_t check_inlining(Checker *checker, const Node *loc)
{
    Debug *debug = &checker->debug;
    const SourceMark *mark = loc->mark;
    // ptxas 13.2 does not ask for the version on targets this old.
    if (checker->dialect.target->architecture.number > 20)
        feature_require(checker, mark->function_name.span, "inlined_at", 70, 0);
    SectionLabel *label = section_label(checker, mark->function_name.name);
    if (!label->is_wanted && covers_code(loc)) {
        label->is_wanted = true;
        VECTOR_PUSH(checker->arena, &debug->wanted_labels, mark->function_name);
    }
    SourcePoint caller = point_of(mark->inlined_file, mark->inlined_line, mark->inlined_column);
    const Name *key = names_find(&debug->point_keys, key_of(&caller));
    if (key)
        return debug->points.items[key->id].outermost;
    REPORT(checker, span_join(mark->inlined_file.span, mark->inlined_column.span),
           "inlined_at needs the place of an earlier .loc, but there is no `.loc %u %u %u` above",
           caller.file, caller.line, caller.column);
    return NOWHERE;
}

void debug_check_mark(Checker *checker, const Node *loc)
{
    Debug *debug = &checker->debug;
    const SourceMark *mark = loc->mark;
    uint32_t outermost = mark->function_name.name ? check_inlining(checker, loc) : NOWHERE;
    SourcePoint point = point_of(mark->file, mark->line, mark->column);
    uint32_t id = names_intern(&debug->point_keys, key_of(&point))->id;
    if (id == debug->points.count)
        VECTOR_PUSH(checker->arena, &debug->points, (KnownPoint){point, id});
    if (outermost == NOWHERE)
        outermost = id;
    debug->points.items[id].outermost = outermost;
    if (!debug->origins.count)
        debug->first_mark = mark->file.span;
    VECTOR_PUSH(checker->arena, &debug->origins, (Origin){loc->span.end, id, outermost});
}

void debug_end_function(Checker *checker)
{
    if (checker->debug.origins.count)
        VECTOR_PUSH(checker->arena, &checker->debug.origins,
                    (Origin){checker->function->body_span.end, NOWHERE, NOWHERE});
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

static void check_completeness(Checker *checker)
{
    const Debug *debug = &checker->debug;
    if (is_written(checker->header.debug) && !debug->has_section)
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
    if (debug->origins.count && !debug->files.count)
        diag_report(checker->diagnostics, RULE_IGNORED_DIRECTIVE, debug->first_mark,
                    ".loc names a file by its number, but the module has no .file");
}

static const Origin *find_origin(const Debug *debug, uint32_t offset)
{
    uint32_t low = 0, high = debug->origins.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (debug->origins.items[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &debug->origins.items[low - 1] : NULL;
}

// "kernel.cu:12:5". NULL if the point says nothing, as line 0 does.
static const char *describe_point(Checker *checker, uint32_t id)
{
    const Debug *debug = &checker->debug;
    if (id == NOWHERE)
        return NULL;
    SourcePoint point = debug->points.items[id].point;
    const Name *key = names_find(&debug->file_keys, key_of(&(SourcePoint){.file = point.file}));
    if (!key || !point.line)
        return NULL;
    const char *path = debug->files.items[key->id].path.name->text;
    return point.column ? string_format(checker->tree, "%s:%u:%u", path, point.line, point.column)
                        : string_format(checker->tree, "%s:%u", path, point.line);
}

static void note_origin(Checker *checker, Diagnostic *diagnostic)
{
    const Origin *origin = find_origin(&checker->debug, diagnostic->location.span.start);
    const char *place = origin ? describe_point(checker, origin->point) : NULL;
    if (!place)
        return;
    const char *caller =
        origin->outermost == origin->point ? NULL : describe_point(checker, origin->outermost);
    if (caller)
        diag_note(diagnostic, "compiled from %s, inlined at %s", place, caller);
    else
        diag_note(diagnostic, "compiled from %s", place);
}

void debug_end(Checker *checker, uint32_t first_diagnostic)
{
    if (!checker->program.has_gaps && !checker->options->is_template)
        check_completeness(checker);
    for (uint32_t i = first_diagnostic; i < checker->diagnostics->found.count; i++)
        note_origin(checker, checker->diagnostics->found.items[i]);
}
