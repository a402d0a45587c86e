// The report for programs. docs/targets.md describes it.
#include "port/port.h"
#include "report/json_value.h"

static json_t *text_or_null(Arena *arena, const char *string)
{
    return string ? value_string(arena, string) : json_null();
}

static json_t *describe_place(Arena *arena, const PortFinding *finding)
{
    static const char *const REMEDIES[] = {
        [REMEDY_FIX] = "fix", [REMEDY_UNSAFE_FIX] = "unsafe_fix", [REMEDY_DECISION] = "decision"};
    return json_pack("{s:o, s:I, s:I, s:o, s:o, s:s, s:o}", "file",
                     text_or_null(arena, finding->path), "line", (json_int_t)finding->position.line,
                     "column", (json_int_t)finding->position.column, "message",
                     text_or_null(arena, finding->message), "code",
                     text_or_null(arena, finding->code), "remedy", REMEDIES[finding->remedy], "fix",
                     text_or_null(arena, finding->fix));
}

static json_t *describe_evidence(Arena *arena, const Evidence *evidence)
{
    if (!evidence)
        return json_null();
    return json_pack("{s:s, s:o}", "grade", grade_name(evidence->grade), "source",
                     text_or_null(arena, evidence->source));
}

static json_t *describe_cause(Arena *arena, const Cause *cause)
{
    json_t *places = json_array();
    VECTOR_EACH (const PortFinding, finding, &cause->findings)
        places = value_appended(places, describe_place(arena, finding));
    json_t *object = json_pack("{s:s, s:s}", "rule", rule_get(cause->rule)->name, "severity",
                               severity_name(cause->severity));
    object = value_with(object, "subject", text_or_null(arena, cause->subject));
    object = value_with(object, "targets", value_strings(arena, &cause->targets));
    object = value_with(object, "evidence", describe_evidence(arena, cause->evidence));
    object = value_with(object, "advice", text_or_null(arena, cause->advice));
    object = value_with(object, "count", json_integer(cause->findings.count));
    return value_with(object, "places", places);
}

static json_t *describe_summary(const Port *port)
{
    const struct {
        const char *key;
        size_t count;
    } counts[] = {
        {"files", port->summary.files},
        {"affected_files", port->affected_files},
        {"blockers", port->places[SEVERITY_ERROR]},
        {"risks", port->places[SEVERITY_WARNING]},
        {"fix", port->remedies[REMEDY_FIX]},
        {"unsafe_fix", port->remedies[REMEDY_UNSAFE_FIX]},
        {"decision", port->remedies[REMEDY_DECISION]},
        {"asm_statements", port->summary.asm_statements},
        {"asm_skipped", port->summary.asm_skipped},
        {"missing_includes", port->summary.missing_includes},
        {"files_skipped", port->summary.files_skipped},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        object = value_with(object, counts[i].key, json_integer((json_int_t)counts[i].count));
    return value_with(object, "complete", json_boolean(!port->summary.is_incomplete));
}

void port_write_json(Text *out, const Port *port, Style style, uint32_t limit)
{
    (void)style;
    (void)limit;
    Arena *arena = out->arena;
    Strings names = targets_names(arena, &port->targets);
    json_t *causes = json_array();
    VECTOR_EACH (Cause *const, cause, &port->causes)
        causes = value_appended(causes, describe_cause(arena, *cause));
    value_write(out, json_pack("{s:i, s:o, s:o, s:o, s:o}", "version", 1, "targets",
                               value_strings(arena, &names), "summary", describe_summary(port),
                               "causes", causes, "route", value_strings(arena, &port->route)));
    text_append_char(out, '\n');
}
