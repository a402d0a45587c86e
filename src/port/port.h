// The porting report: what stands between some code and a target, grouped by cause, and the route.
#ifndef PTXTIDY_PORT_PORT_H
#define PTXTIDY_PORT_PORT_H

#include "base/map.h"
#include "report/report.h"
#include "target/target.h"

typedef enum { REMEDY_FIX, REMEDY_UNSAFE_FIX, REMEDY_DECISION, REMEDY_COUNT } Remedy;

// A finding, without the source that it is in. Its strings are UTF-8.
typedef struct {
    RuleId rule;
    Severity severity;
    Remedy remedy;
    Position position;
    const char *path, *message;
    const char *code;   // its line, cut short if that is long
    const char *advice; // or NULL
    const char *fix;    // the title of the one that --fix would take, or NULL
    Strings targets;
} PortFinding;

typedef VECTOR(PortFinding) PortFindings;

typedef struct {
    RuleId rule;
    Severity severity;
    const char *subject;      // the instruction that the target lacks, or NULL
    const char *advice;       // or NULL
    const Evidence *evidence; // or NULL
    Strings targets;
    PortFindings findings;
    uint32_t counts[REMEDY_COUNT];
} Cause;

// Start with `Port port = {.arena = arena, .catalog = catalog, .targets = targets}`.
typedef struct {
    Arena *arena;
    const Catalog *catalog;
    Targets targets;
    VECTOR(Cause *) causes;
    Map causes_by_key;
    size_t affected_files;
    size_t places[SEVERITY_ERROR + 1];
    size_t remedies[REMEDY_COUNT]; // of the errors and warnings

    // Set by port_conclude().
    Summary summary;
    Strings route;
} Port;

// Any thread may list a file's findings, and copy them to a longer life.
PortFindings port_findings_list(const Diagnostics *diagnostics);
PortFindings port_findings_copy(Arena *arena, const PortFindings *findings);

// Copies one file's findings.
void port_add(Port *port, const PortFindings *findings);
// Puts the blockers first, and works out the route. `summary` is that of the check.
void port_conclude(Port *port, const Summary *summary);

// `limit` is the most places that a cause lists, or 0 for all. JSON always has all.
typedef void PortWriter(Text *out, const Port *port, Style style, uint32_t limit);

PortWriter port_write_text, port_write_markdown, port_write_json;

// route.c, for port_conclude()
Strings port_plan_route(const Port *port);

#endif
