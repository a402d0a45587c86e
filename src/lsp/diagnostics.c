// Checks a document, and publishes the findings.
#include "base/path.h"
#include "driver/analysis.h"
#include "lsp/session.h"

// An editor slows down with many more, and nobody reads that far.
enum { MOST_DIAGNOSTICS = 500 };

static const int SEVERITIES[] = {[SEVERITY_ERROR] = 1, [SEVERITY_WARNING] = 2, [SEVERITY_NOTE] = 3};

json_t *location_on_disk(const Call *call, Location location)
{
    Arena *arena = call->arena;
    Buffer header = {.text = {.arena = arena}, .unit = call->server->client.unit};
    buffer_replace(&header, span_at(0), source_text(location.source));
    return json_pack("{s:s, s:o}", "uri", path_uri(arena, path_real(arena, location.source->path)),
                     "range", buffer_range(&header, location.span));
}

static json_t *related_place(const Call *call, Document *document, Location location,
                             const char *message)
{
    json_t *place = string_equals(location.source->path, document->path)
                        ? document_location(document, location.span)
                        : location_on_disk(call, location);
    return json_pack("{s:o, s:o}", "location", place, "message",
                     value_string(call->arena, message));
}

static void append_note(Text *message, const Document *document, const Note *note)
{
    Source *source = note->location.source;
    text_format(message, "\n%s: %s", note->is_help ? "help" : "note", note->message);
    if (!source)
        return;
    uint32_t line = source_line(source, note->location.span.start);
    if (string_equals(source->path, document->path))
        text_format(message, " (line %u)", line);
    else
        text_format(message, " (%s:%u)", source->path, line);
}

static json_t *diagnostic_value(Document *document, Span span, Severity severity, json_t *message)
{
    return json_pack("{s:o, s:i, s:s, s:o}", "range", buffer_range(&document->buffer, span),
                     "severity", SEVERITIES[severity], "source", "ptx-tidy", "message", message);
}

json_t *diagnostic_describe(const Call *call, Document *document, const Diagnostic *diagnostic)
{
    bool has_places = call->server->client.shows_related_places;
    Text message = {.arena = call->arena};
    text_append_string(&message, diagnostic->message);
    json_t *related = json_array();
    VECTOR_EACH (const Note, note, &diagnostic->notes) {
        if (has_places && note->location.source)
            json_array_append_new(related,
                                  related_place(call, document, note->location, note->message));
        else
            append_note(&message, document, note);
    }
    for (uint32_t i = 0; has_places && i < diagnostic->marks.count; i++) {
        Location mark = {diagnostic->location.source, diagnostic->marks.items[i]};
        json_array_append_new(related, related_place(call, document, mark, "also here"));
    }
    if (diagnostic->targets.count &&
        diagnostic->targets.count <
            options_all_targets(&document->setup->options, call->arena).count)
        text_format(&message, "\nnote: for %s",
                    string_join(call->arena, &diagnostic->targets, "and"));

    json_t *value = diagnostic_value(document, diagnostic->location.span, diagnostic->severity,
                                     value_string(call->arena, text_string(&message)));
    json_object_set_new(value, "code", json_string(rule_get(diagnostic->rule)->name));
    if (json_array_size(related))
        json_object_set(value, "relatedInformation", related);
    json_decref(related);
    return value;
}

// Warnings never crowd errors out. The order of the text is kept.
static void keep_gravest(Diagnostics *findings)
{
    uint32_t errors = 0;
    VECTOR_EACH (Diagnostic *const, each, &findings->found)
        errors += (*each)->severity == SEVERITY_ERROR;
    uint32_t room_for_others = MOST_DIAGNOSTICS - MIN(errors, MOST_DIAGNOSTICS);
    uint32_t kept = 0;
    VECTOR_EACH (Diagnostic *const, each, &findings->found) {
        bool is_error = (*each)->severity == SEVERITY_ERROR;
        if (kept == MOST_DIAGNOSTICS || (!is_error && !room_for_others))
            continue;
        room_for_others -= !is_error;
        findings->found.items[kept++] = *each;
    }
    findings->found.count = kept;
}

const Findings *diagnostics_find(const Call *call, Document *document)
{
    if (document->findings)
        return document->findings;
    Arena *arena = document->derived;
    const FileSetup *setup = project_setup(call, document);
    Findings *findings = ARENA_NEW(arena, Findings);
    if (!setup->is_excluded)
        findings->all = analysis_run_verdict(&setup->options, document_source(document, arena));
    if (!setup->is_excluded)
        built_add_findings(call, document, &findings->all);
    findings->shown = findings->all;
    VECTOR_UNSHARE(arena, &findings->shown.found);
    keep_gravest(&findings->shown);
    return document->findings = findings;
}

void diagnostics_publish(const Call *call, Document *document)
{
    // Set first, so that a check that runs out of memory is not tried over and over.
    document->is_published = true;
    const Findings *findings = diagnostics_find(call, document);
    json_t *list = json_array();
    VECTOR_EACH (Diagnostic *const, diagnostic, &findings->shown.found)
        list = value_appended(list, diagnostic_describe(call, document, *diagnostic));
    uint32_t left_out = findings->all.found.count - findings->shown.found.count;
    if (left_out)
        list = value_appended(
            list,
            diagnostic_value(
                document, span_at(0), SEVERITY_NOTE,
                json_sprintf("%u more finding%s not shown; `ptx-tidy --max-errors=0` lists all",
                             left_out, left_out == 1 ? " is" : "s are")));
    if (findings->all.skip_cause) {
        const char *message =
            string_format(call->arena, "this file is not checked: %s", findings->all.skip_cause);
        list = value_appended(list, diagnostic_value(document, span_at(0), SEVERITY_NOTE,
                                                     value_string(call->arena, message)));
    }
    call_send(call, rpc_notification(PUBLISH_DIAGNOSTICS,
                                     json_pack("{s:s, s:I, s:o}", "uri", document->uri, "version",
                                               document->version, "diagnostics", list)));
}
