// What the command line asks for, and the commands that do it.
#ifndef PTXTIDY_CLI_COMMAND_H
#define PTXTIDY_CLI_COMMAND_H

#include "binary/binary.h"
#include "driver/workspace.h"
#include "port/port.h"

typedef enum { EXIT_CLEAN, EXIT_FINDINGS, EXIT_TROUBLE } ExitStatus;

typedef enum { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER } ColourChoice;

typedef enum { AT_SOURCE_IN_BINARIES, AT_SOURCE_ALWAYS, AT_SOURCE_NEVER } AtSourceChoice;

// What `wrap` has got from the compiler, to be checked in the place of files.
typedef struct {
    VECTOR(Binary) sources; // each has the path of one, and the modules made of it
    Strings system_folders;
} Built;

typedef struct Request Request;

typedef ExitStatus Command(const Request *request);

struct Request {
    Arena *arena;
    Command *command;
    Strings operands;
    const char *snippet; // --asm
    Options options;     // those of the command line alone
    WorkspaceSetup setup;
    const char *format_name;
    const Format *format;
    PortWriter *port_writer; // if the findings go into a porting report
    ColourChoice colour;
    uint32_t max_errors;
    uint32_t jobs;           // 0: one for each core
    uint32_t client_process; // of the editor, or 0
    bool warnings_fail, is_verbose;
    bool takes_binaries; // from folders
    bool fixes, allows_unsafe_fixes, prints_diff;
    const char *stdin_name;
    const char *new_baseline;
    AtSourceChoice at_source;

    // For `wrap`, whose operands are the compiler's command.
    bool fails_build, keeps_ptx;
    const Built *built; // or NULL
};

// Fills in `request`, whose arena must be set. Returns NULL, or what is wrong.
const char *arguments_parse(Request *request, int argc, char **argv);

Command command_check, command_explain, command_help, command_lsp, command_port, command_requires,
    command_rules, command_targets, command_version, command_wrap;

#endif
