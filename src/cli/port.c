// The command `port`: a check whose findings go into a porting report.
#include "cli/console.h"

static const struct {
    const char *name;
    PortWriter *write;
} FORMATS[] = {
    {"text", port_write_text},
    {"markdown", port_write_markdown},
    {"json", port_write_json},
};

// A library's functions stand in the way even while no kernel calls them. The user's own choices
// come later, and win.
static void enable_unguarded(Request *request)
{
    WorkspaceSetup given = request->setup;
    memset(&request->setup.choices, 0, sizeof request->setup.choices);
    VECTOR_PUSH(request->arena, &request->setup.choices,
                (Setting){.key = "enable", .value = rule_get(RULE_ASM_UNGUARDED)->name});
    VECTOR_EACH (const Setting, choice, &given.choices)
        VECTOR_PUSH(request->arena, &request->setup.choices, *choice);
}

ExitStatus command_port(const Request *request)
{
    Arena *arena = request->arena;
    if (!request->options.targets.count)
        return console_complain(
            arena,
            "port needs the target to port to, as in --target=sm_120 or --target=dcu-wave64");
    if (request->fixes || request->prints_diff || request->new_baseline)
        return console_complain(arena, "port only reports; for --fix, --diff or --write-baseline, "
                                       "run the same command without it");
    Request check = *request;
    enable_unguarded(&check);
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        VECTOR_PUSH(arena, &names, FORMATS[i].name);
        if (string_equals(request->format_name, FORMATS[i].name))
            check.port_writer = FORMATS[i].write;
    }
    if (!check.port_writer)
        return console_complain(arena, string_format(arena, "--format of port needs %s, not \"%s\"",
                                                     string_join(arena, &names, "or"),
                                                     request->format_name));
    return command_check(&check);
}
