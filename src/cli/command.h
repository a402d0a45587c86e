// What the command line asks for, and the commands that do it.
#ifndef PTXTIDY_CLI_COMMAND_H
#define PTXTIDY_CLI_COMMAND_H

#include "cli/console.h"

typedef struct Arguments Arguments;

typedef ExitStatus Command(const Arguments *arguments);

struct Arguments {
    Request request;
    Command *command;
    const char *format_name;
    ColourChoice colour;
    uint32_t client_process;     // of the editor, or 0
    bool fails_build, keeps_ptx; // for `wrap`, whose operands are the compiler's command
};

// Fills in `arguments`, whose request must have its arena. Returns NULL, or what is wrong.
const char *arguments_parse(Arguments *arguments, int argc, char **argv);

Command command_check, command_explain, command_help, command_lsp, command_port, command_requires,
    command_rules, command_targets, command_version, command_wrap;

#endif
