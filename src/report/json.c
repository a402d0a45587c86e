// The `json` format: one object for the run, written a diagnostic at a time.
#include "report/json_value.h"
#include "report/report.h"

static json_t *with_place(Arena *arena, json_t *object, Location location)
{
    if (!location.source)
        return object;
    Position start = source_position(location.source, location.span.start);
    Position end = source_position(location.source, location.span.end);
    object = value_with(object, "file", value_string(arena, location.source->path));
    object = value_with(object, "line", json_integer(start.line));
    object = value_with(object, "column", json_integer(start.column));
    object = value_with(object, "end_line", json_integer(end.line));
    return value_with(object, "end_column", json_integer(end.column));
}

static json_t *with_frames(Arena *arena, json_t *object, const SourceFrames *frames)
{
    if (!frames->count)
        return object;
    json_t *places = json_array();
    VECTOR_EACH (const SourceFrame, frame, frames)
        places = value_appended(
            places, json_pack("{s:o, s:I, s:I}", "file", value_string(arena, frame->path), "line",
                              (json_int_t)frame->line, "column", (json_int_t)frame->column));
    return value_with(object, "source", places);
}

static json_t *describe_notes(Arena *arena, const Diagnostic *diagnostic)
{
    json_t *notes = json_array();
    VECTOR_EACH (const Note, note, &diagnostic->notes) {
        json_t *object = json_pack("{s:o, s:s}", "message", value_string(arena, note->message),
                                   "kind", note->is_help ? "help" : "note");
        object = with_place(arena, object, note->location);
        notes = value_appended(notes, with_frames(arena, object, &note->frames));
    }
    return notes;
}

static json_t *describe_fix(Arena *arena, const Fix *fix)
{
    json_t *edits = json_array();
    VECTOR_EACH (const Edit, edit, &fix->edits)
        edits = value_appended(edits, value_with(with_place(arena, json_object(), edit->location),
                                                 "text", value_string(arena, edit->text)));
    return json_pack("{s:o, s:b, s:o}", "title", value_string(arena, fix->title), "safe",
                     fix->safety == FIX_SAFE, "edits", edits);
}

static json_t *describe_finding(Arena *arena, const Finding *finding)
{
    const Diagnostic *diagnostic = finding->diagnostic;
    json_t *fixes = json_array();
    VECTOR_EACH (Fix *const, fix, &diagnostic->fixes)
        fixes = value_appended(fixes, describe_fix(arena, *fix));

    json_t *object = with_place(arena, json_object(), diagnostic->location);
    object = with_frames(arena, object, &diagnostic->frames);
    object = value_with(object, "severity", json_string(severity_name(diagnostic->severity)));
    object = value_with(object, "rule", json_string(rule_get(diagnostic->rule)->name));
    object = value_with(object, "message", value_string(arena, diagnostic->message));
    object = value_with(object, "count", json_integer(finding_count(finding)));
    if (diagnostic->factor > 0)
        object = value_with(object, "factor", json_real(diagnostic->factor));
    object = value_with(object, "targets", value_strings(arena, &diagnostic->targets));
    object = value_with(object, "notes", describe_notes(arena, diagnostic));
    return value_with(object, "fixes", fixes);
}

static void write_json(Text *out, const Report *report, Style style)
{
    (void)style;
    Arena *scratch = arena_create_child(out->arena);
    VECTOR_EACH (const Finding, finding, &report->findings) {
        text_append_string(out, finding == report->findings.items ? "\n  " : ",\n  ");
        value_write(out, describe_finding(scratch, finding));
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
                "\"asm_statements\": %zu, \"asm_skipped\": %zu, "
                "\"missing_includes\": %zu, \"baselined\": %zu, \"files_skipped\": %zu, "
                "\"modules\": %zu, \"kernels\": %zu, \"kernels_skipped\": %zu}}\n",
                summary->files, summary->errors, summary->warnings, summary->omitted,
                summary->safe_fixes, summary->unsafe_fixes, summary->fixed, summary->asm_statements,
                summary->asm_skipped, summary->missing_includes, summary->baselined,
                summary->files_skipped, summary->modules, summary->kernels,
                summary->kernels_skipped);
}

const Format FORMAT_JSON = {
    .name = "json",
    .opening = "{\"version\": 1,\n \"diagnostics\": [",
    .separator = ",",
    .write_report = write_json,
    .write_summary = write_json_summary,
};
