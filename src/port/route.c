// The steps of a port: the toolkit, the profile's own, and those that the findings call for.
#include "port/port.h"

// Stands among a profile's steps where those of the findings go.
static const char FINDINGS[] = "findings";

static void add_toolkit(const Port *port, Strings *route, const Target *target)
{
    const Release *first = NULL;
    VECTOR_EACH (const Release *const, release, &port->catalog->releases)
        if (!first && release_generates(*release, target))
            first = *release;
    if (!first || target->takes_any_architecture)
        return;
    const char *end = target->dropped
                          ? string_format(port->arena, ", but before %s,", target->dropped->name)
                          : "";
    VECTOR_PUSH(port->arena, route,
                string_format(port->arena, "Build with CUDA %s or later%s and `-arch=%s`.",
                              first->name, end, target->architecture_name));
}

static const char *describe_decisions(const Port *port)
{
    Strings numbers = {0};
    for (uint32_t i = 0; i < port->causes.count; i++) {
        const Cause *cause = port->causes.items[i];
        if (cause->severity != SEVERITY_NOTE && cause->counts[REMEDY_DECISION])
            VECTOR_PUSH(port->arena, &numbers, string_format(port->arena, "%u", i + 1));
    }
    size_t count = port->remedies[REMEDY_DECISION];
    return string_format(port->arena,
                         "Decide %zu place%s by hand, under cause%s %s. `ptx-tidy explain RULE` "
                         "gives the reasons and an example.",
                         count, plural(count), plural(numbers.count),
                         string_join(port->arena, &numbers, "and"));
}

static void add_findings(const Port *port, Strings *route)
{
    Arena *arena = port->arena;
    size_t safe = port->remedies[REMEDY_FIX];
    size_t unsafe = port->remedies[REMEDY_UNSAFE_FIX];
    if (safe)
        VECTOR_PUSH(arena, route,
                    string_format(
                        arena,
                        "Mend %zu place%s safely: run this command with `--fix` instead of `port`.",
                        safe, plural(safe)));
    if (unsafe)
        VECTOR_PUSH(arena, route,
                    string_format(
                        arena,
                        "Review the fixes for %zu place%s: run this command with `--diff "
                        "--unsafe-fixes` instead of `port`, and apply those that keep the meaning.",
                        unsafe, plural(unsafe)));
    if (port->remedies[REMEDY_DECISION])
        VECTOR_PUSH(arena, route, describe_decisions(port));
    if (port->affected_files)
        VECTOR_PUSH(arena, route, "Run this report again, since one fault can hide another.");
}

Strings port_plan_route(const Port *port)
{
    Strings route = {0};
    VECTOR_EACH (const Target *const, target, &port->targets)
        add_toolkit(port, &route, *target);
    bool has_findings = false;
    VECTOR_EACH (const Target *const, target, &port->targets) {
        VECTOR_EACH (const char *const, step, &(*target)->route) {
            if (!string_equals(*step, FINDINGS))
                strings_add_once(port->arena, &route, *step);
            else if (!has_findings)
                add_findings(port, &route);
            has_findings |= string_equals(*step, FINDINGS);
        }
    }
    if (!has_findings)
        add_findings(port, &route);
    return route;
}
