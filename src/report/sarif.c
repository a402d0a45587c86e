// The `sarif` format: SARIF 2.1.0, as GitHub's code scanning takes it. The results come first, a
// line each, because only they tell which rules must be described.

#include "base/path.h"
#include "config.h"
#include "report/display.h"
#include "report/fingerprint.h"
#include "report/json_value.h"
#include "report/repository.h"

// Code scanning refuses a run that has more results. It refuses one with 1,000 locations on a
// result too, and stores only 100.
enum { MOST_RESULTS = 25000, MOST_RELATED = 99 };

typedef struct {
    Fingerprints fingerprints;
    const char *uri;
} Artifact;

typedef struct {
    Arena *arena;   // for one report
    Arena *scratch; // for one result
    VECTOR(Artifact *) artifacts;
} Writer;

static Artifact *artifact_of(Writer *writer, Source *source)
{
    VECTOR_EACH (Artifact *const, known, &writer->artifacts)
        if ((*known)->fingerprints.source == source)
            return *known;
    Artifact *artifact = ARENA_NEW(writer->arena, Artifact);
    artifact->fingerprints = (Fingerprints){.arena = writer->arena, .source = source};
    artifact->uri = path_uri(writer->arena, repository_path(writer->arena, source->path));
    VECTOR_PUSH(writer->arena, &writer->artifacts, artifact);
    return artifact;
}

// In a SARIF message {0} is a placeholder and [text](target) a link. PTX has both kinds of bracket.
static void append_literally(Text *message, const char *string)
{
    Text shown = {.arena = message->arena};
    display_string(&shown, string);
    for (const char *at = text_string(&shown); *at; at++) {
        text_append_char(message, *at);
        if (*at == '{' || *at == '}')
            text_append_char(message, *at);
        else if (at[0] == ']' && at[1] == '(')
            text_append_char(message, ' ');
    }
}

static json_t *describe_text(const char *text)
{
    return json_pack("{s:s}", "text", text);
}

static json_t *describe_message(Writer *writer, const char *string)
{
    Text message = {.arena = writer->scratch};
    append_literally(&message, string);
    return describe_text(text_string(&message));
}

static json_t *describe_artifact(Writer *writer, Source *source)
{
    return json_pack("{s:s}", "uri", artifact_of(writer, source)->uri);
}

// SARIF does not count a byte-order mark as a column.
static Position position_of(Source *source, uint32_t offset)
{
    Position position = source_position(source, offset);
    if (offset && position.line == 1 && slice_starts_with(source_text(source), BYTE_ORDER_MARK))
        position.column--;
    return position;
}

static json_t *describe_region(Location location)
{
    Position start = position_of(location.source, location.span.start);
    Position end = position_of(location.source, location.span.end);
    return json_pack("{s:i, s:i, s:i, s:i}", "startLine", start.line, "startColumn", start.column,
                     "endLine", end.line, "endColumn", end.column);
}

static json_t *describe_location(Writer *writer, Location location)
{
    return json_pack("{s:{s:o, s:o}}", "physicalLocation", "artifactLocation",
                     describe_artifact(writer, location.source), "region",
                     describe_region(location));
}

static json_t *add_related(Writer *writer, json_t *related, Location location, const char *message)
{
    if (json_array_size(related) == MOST_RELATED)
        return related;
    json_t *place = describe_location(writer, location);
    place = value_with(place, "id", json_integer((json_int_t)json_array_size(related) + 1));
    return value_appended(related, value_with(place, "message", describe_message(writer, message)));
}

static json_t *describe_related(Writer *writer, const Finding *finding)
{
    json_t *related = json_array();
    VECTOR_EACH (const Note, note, &finding->diagnostic->notes)
        if (note->location.source)
            related = add_related(writer, related, note->location, note->message);
    VECTOR_EACH (const Diagnostic *const, repeat, &finding->repeats)
        related = add_related(writer, related, (*repeat)->location, "the same again");
    return related;
}

// The message, and the notes that have no place of their own.
static json_t *describe_problem(Writer *writer, const Finding *finding)
{
    const Diagnostic *diagnostic = finding->diagnostic;
    Text message = {.arena = writer->scratch};
    append_literally(&message, diagnostic->message);
    if (finding->repeats.count)
        text_format(&message, " (%u times)", finding->repeats.count + 1);
    VECTOR_EACH (const Note, note, &diagnostic->notes) {
        if (note->location.source)
            continue;
        text_append_string(&message, note->is_help ? "\nhelp: " : "\nnote: ");
        append_literally(&message, note->message);
    }
    return describe_text(text_string(&message));
}

static json_t *describe_fix(Writer *writer, const Fix *fix)
{
    json_t *replacements = json_array();
    VECTOR_EACH (const Edit, edit, &fix->edits) {
        json_t *text = value_string(writer->scratch, edit->text);
        replacements = value_appended(replacements, json_pack("{s:o, s:{s:o}}", "deletedRegion",
                                                              describe_region(edit->location),
                                                              "insertedContent", "text", text));
    }
    json_t *change = json_pack("{s:o, s:o}", "artifactLocation",
                               describe_artifact(writer, fix->edits.items[0].location.source),
                               "replacements", replacements);
    return json_pack("{s:o, s:[o], s:{s:b}}", "description", describe_message(writer, fix->title),
                     "artifactChanges", change, "properties", "safe", fix->safety == FIX_SAFE);
}

static json_t *describe_result(Writer *writer, const Finding *finding)
{
    const Diagnostic *diagnostic = finding->diagnostic;
    Location location = diagnostic->location;
    const char *fingerprint =
        fingerprint_of_line(&artifact_of(writer, location.source)->fingerprints,
                            source_line(location.source, location.span.start));
    json_t *fixes = json_array();
    VECTOR_EACH (Fix *const, fix, &diagnostic->fixes)
        if ((*fix)->edits.count) // a change of encoding has none
            fixes = value_appended(fixes, describe_fix(writer, *fix));

    json_t *result = json_pack("{s:s, s:s}", "ruleId", rule_get(diagnostic->rule)->name, "level",
                               severity_name(diagnostic->severity));
    result = value_with(result, "message", describe_problem(writer, finding));
    result = value_with(result, "locations", json_pack("[o]", describe_location(writer, location)));
    result = value_with(result, "partialFingerprints",
                        json_pack("{s:s}", "primaryLocationLineHash", fingerprint));
    result = value_with(result, "relatedLocations", describe_related(writer, finding));
    result = value_with(result, "fixes", fixes);
    return value_with(
        result, "properties",
        json_pack("{s:o}", "targets", value_strings(writer->scratch, &diagnostic->targets)));
}

static void write_results(Text *out, const Report *report, Style style)
{
    (void)style;
    Arena *arena = arena_create_child(out->arena);
    Writer writer = {.arena = arena, .scratch = arena_create_child(arena)};
    VECTOR_EACH (const Finding, finding, &report->findings) {
        text_append_string(out, finding == report->findings.items ? "\n  " : ",\n  ");
        value_write(out, describe_result(&writer, finding));
        arena_reset(writer.scratch);
    }
    arena_destroy(arena);
}

// The first paragraph of the rule's page, on one line and within code scanning's limit.
static const char *first_paragraph(Arena *arena, const Rule *rule)
{
    enum { LONGEST = 1024 };
    Text paragraph = {.arena = arena};
    text_append_string(&paragraph, rule->summary);
    for (Slice rest = slice_of(rule->explanation); rest.length;) {
        Slice line = slice_split(&rest, '\n');
        if (!line.length || paragraph.length + line.length >= LONGEST)
            break;
        text_format(&paragraph, " %.*s", SLICE_ARGS(line));
    }
    return text_string(&paragraph);
}

static json_t *describe_rule(Arena *arena, const Rule *rule)
{
    json_t *help =
        json_pack("{s:s, s:s}", "text", rule->explanation, "markdown", rule->explanation);
    json_t *object = json_pack("{s:s}", "id", rule->name);
    object = value_with(object, "shortDescription", describe_text(rule->summary));
    object = value_with(object, "fullDescription", describe_text(first_paragraph(arena, rule)));
    object = value_with(object, "help", help);
    object = value_with(object, "defaultConfiguration",
                        json_pack("{s:s}", "level", severity_name(rule->severity)));
    return value_with(object, "properties",
                      json_pack("{s:[s]}", "tags", rule_group_name(rule->group)));
}

static json_t *add_notice(Arena *arena, json_t *notices, size_t count, const char *noun,
                          const char *fate)
{
    if (!count)
        return notices;
    const char *text = string_format(arena, "%zu %s%s %s", count, noun, plural(count), fate);
    return value_appended(
        notices, json_pack("{s:s, s:o}", "level", "warning", "message", describe_text(text)));
}

static json_t *describe_invocation(Arena *arena, const Summary *summary)
{
    static const char SKIPPED[] = "not checked; -v says why";
    json_t *notices =
        add_notice(arena, json_array(), summary->omitted, "diagnostic",
                   string_format(arena, "left out, by --max-errors or by the limit of %d results",
                                 MOST_RESULTS));
    notices = add_notice(arena, notices, summary->files_skipped, "file", SKIPPED);
    notices = add_notice(arena, notices, summary->asm_skipped, "asm statement", SKIPPED);
    notices = add_notice(arena, notices, summary->kernels_skipped, "kernel",
                         "not run to the end; -v says why");
    return json_pack("{s:b, s:o}", "executionSuccessful", !summary->is_incomplete,
                     "toolExecutionNotifications", notices);
}

static void write_tool(Text *out, const Summary *summary, Style style)
{
    (void)style;
    text_append_string(out, "],\n \"tool\": {\"driver\": {\"name\": \"" PACKAGE_NAME
                            "\", \"semanticVersion\": \"" PACKAGE_VERSION "\", \"rules\": [");
    const char *separator = "\n  ";
    for (RuleId id = 0; id < RULE_COUNT; id++) {
        if (!summary->rules.enabled[id])
            continue;
        text_append_string(out, separator);
        value_write(out, describe_rule(out->arena, rule_get(id)));
        separator = ",\n  ";
    }
    text_append_string(out, "]}},\n \"invocations\": [");
    value_write(out, describe_invocation(out->arena, summary));
    text_append_string(out, "]}]}\n");
}

const Format FORMAT_SARIF = {
    .name = "sarif",
    .opening = "{\"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\", "
               "\"version\": \"2.1.0\",\n"
               " \"runs\": [{\"columnKind\": \"unicodeCodePoints\", \"results\": [",
    .separator = ",",
    .write_report = write_results,
    .write_summary = write_tool,
    .most_results = MOST_RESULTS,
};
