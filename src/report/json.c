// The `json` format: one object for the run, written a diagnostic at a time.
#include <jansson.h>

#include "report/report.h"

// jansson's builders pass a failed allocation on as NULL, and its setters refuse NULL.
static json_t *with(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *appended(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

// Text from a file is read in that file's encoding; with no `source`, as UTF-8.
static json_t *string_from(Arena *arena, Source *source, const char *string)
{
    Text valid = {.arena = arena};
    for (Slice rest = slice_of(string); rest.length;) {
        Character character = source ? source_character(source, rest) : utf8_character(rest);
        utf8_append(&valid,
                    character.code == NOT_A_CHARACTER ? REPLACEMENT_CHARACTER : character.code);
        rest = slice_after(rest, character.length);
    }
    return json_string(text_string(&valid));
}

static json_t *with_place(Arena *arena, json_t *object, Location location)
{
    if (!location.source)
        return object;
    Position start = source_position(location.source, location.span.start);
    Position end = source_position(location.source, location.span.end);
    object = with(object, "file", string_from(arena, NULL, location.source->path));
    object = with(object, "line", json_integer(start.line));
    object = with(object, "column", json_integer(start.column));
    object = with(object, "end_line", json_integer(end.line));
    return with(object, "end_column", json_integer(end.column));
}

static json_t *describe_notes(Arena *arena, const Diagnostic *diagnostic)
{
    json_t *notes = json_array();
    VECTOR_EACH (const Note, note, &diagnostic->notes) {
        json_t *object = json_pack("{s:o, s:s}", "message", string_from(arena, NULL, note->message),
                                   "kind", note->is_help ? "help" : "note");
        notes = appended(notes, with_place(arena, object, note->location));
    }
    return notes;
}

static json_t *describe_fix(Arena *arena, const Fix *fix)
{
    json_t *edits = json_array();
    VECTOR_EACH (const Edit, edit, &fix->edits)
        edits = appended(edits, with(with_place(arena, json_object(), edit->location), "text",
                                     string_from(arena, edit->location.source, edit->text)));
    return json_pack("{s:o, s:b, s:o}", "title", string_from(arena, NULL, fix->title), "safe",
                     fix->safety == FIX_SAFE, "edits", edits);
}

static json_t *describe_finding(Arena *arena, const Finding *finding)
{
    const Diagnostic *diagnostic = finding->diagnostic;
    json_t *targets = json_array();
    VECTOR_EACH (const char *const, target, &diagnostic->targets)
        targets = appended(targets, string_from(arena, NULL, *target));
    json_t *fixes = json_array();
    VECTOR_EACH (Fix *const, fix, &diagnostic->fixes)
        fixes = appended(fixes, describe_fix(arena, *fix));

    json_t *object = with_place(arena, json_object(), diagnostic->location);
    object = with(object, "severity", json_string(severity_name(diagnostic->severity)));
    object = with(object, "rule", json_string(rule_get(diagnostic->rule)->name));
    object = with(object, "message", string_from(arena, NULL, diagnostic->message));
    object = with(object, "count", json_integer(finding->repeats.count + 1));
    object = with(object, "targets", targets);
    object = with(object, "notes", describe_notes(arena, diagnostic));
    return with(object, "fixes", fixes);
}

static int append_piece(const char *bytes, size_t length, void *out)
{
    text_append(out, (Slice){bytes, length});
    return 0;
}

// Escaping all but ASCII keeps a terminal's eight-bit control codes out as well.
static void write_value(Text *out, json_t *value)
{
    int status = value ? json_dump_callback(value, append_piece, out, JSON_ENSURE_ASCII) : -1;
    json_decref(value);
    if (status != 0)
        arena_exhausted(out->arena);
}

static void write_json(Text *out, const Report *report, Style style)
{
    (void)style;
    Arena *scratch = arena_create_child(out->arena);
    VECTOR_EACH (const Finding, finding, &report->findings) {
        text_append_string(out, finding == report->findings.items ? "\n  " : ",\n  ");
        write_value(out, describe_finding(scratch, finding));
        arena_reset(scratch);
    }
    arena_destroy(scratch);
}

static void write_json_summary(Text *out, const Summary *summary, Style style)
{
    (void)style;
    text_format(out,
                "],\n \"summary\": {\"files\": %zu, \"errors\": %zu, \"warnings\": %zu, "
                "\"omitted\": %zu, \"safe_fixes\": %zu, \"unsafe_fixes\": %zu, \"fixed\": %zu, "
                "\"asm_statements\": %zu, \"asm_skipped\": %zu}}\n",
                summary->files, summary->errors, summary->warnings, summary->omitted,
                summary->safe_fixes, summary->unsafe_fixes, summary->fixed, summary->asm_statements,
                summary->asm_skipped);
}

const Format FORMAT_JSON = {"json", "{\"version\": 1,\n \"diagnostics\": [", ",", write_json,
                            write_json_summary};
