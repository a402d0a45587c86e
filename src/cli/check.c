// The commands that check code: the default one, `port` and `lsp`. The driver does the work.
#include "cli/command.h"
#include "driver/run.h"
#include "lsp/server.h"

static ExitStatus check(Request request, ColourChoice colour)
{
    // The report gives way where standard output carries a patch or a fixed text. In a build it
    // goes where the compiler's does, unless it is for a program to read.
    bool has_product =
        request.fix_mode == FIX_AS_PATCH ||
        (request.fix_mode && (request.snippet || strings_contain(&request.operands, "-")));
    FILE *stream = has_product || (request.built && !*request.format->opening) ? stderr : stdout;
    request.output = console_output(stream);
    request.has_colour = console_has_colour(stream, colour);
    return run_check(&request);
}

ExitStatus command_check(const Arguments *arguments)
{
    return check(arguments->request, arguments->colour);
}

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

ExitStatus command_port(const Arguments *arguments)
{
    Request request = arguments->request;
    const char *format = arguments->format_name;
    request.port_writer = string_equals(format, "text")       ? port_write_text
                          : string_equals(format, "markdown") ? port_write_markdown
                          : string_equals(format, "json")     ? port_write_json
                                                              : NULL;
    if (!request.options.targets.count)
        return console_fail(
            request.arena,
            "port needs the target to port to, as in --target=sm_120 or --target=dcu-wave64");
    if (request.fix_mode || request.new_baseline)
        return console_fail(request.arena,
                            "port only reports; for --fix, --diff or --write-baseline, "
                            "run the same command without it");
    if (!request.port_writer)
        return console_fail(request.arena,
                            "--format of port needs text, markdown or json, not \"%s\"", format);
    enable_unguarded(&request);
    return check(request, arguments->colour);
}

ExitStatus command_lsp(const Arguments *arguments)
{
    const Request *request = &arguments->request;
    // The protocol asks for status 1 after an end that the client did not prepare.
    return server_run(request->arena, &request->setup, arguments->client_process) ? EXIT_CLEAN
                                                                                  : EXIT_FINDINGS;
}
