// What a run over many files is asked to do, and where its output goes.
#ifndef PTXTIDY_DRIVER_REQUEST_H
#define PTXTIDY_DRIVER_REQUEST_H

#include "binary/binary.h"
#include "driver/workspace.h"
#include "port/port.h"

typedef enum { EXIT_CLEAN, EXIT_FINDINGS, EXIT_TROUBLE } ExitStatus;

typedef enum { FIX_NOTHING, FIX_IN_PLACE, FIX_AS_PATCH } FixMode;

typedef enum { AT_SOURCE_IN_BINARIES, AT_SOURCE_ALWAYS, AT_SOURCE_NEVER } AtSourceChoice;

// What `wrap` has got from the compiler, to be checked in the place of files.
typedef struct {
    VECTOR(Binary) sources; // each has the path of one, and the modules made of it
    const Toolchain *toolchain;
} Built;

// The driver prints nothing itself. It calls these, from one thread at a time.
typedef struct {
    void (*report)(Slice text);
    void (*product)(Arena *arena, Slice text);          // a patch, or the fixed standard input
    void (*message)(Arena *arena, const char *message); // a failure or a note about the run
    void (*progress)(const char *activity, uint32_t done, uint32_t total);
} Output;

typedef struct {
    Arena *arena;
    Strings operands;
    const char *snippet; // --asm
    const char *stdin_name;
    const Built *built;  // or NULL
    bool links;          // the modules are one program
    bool takes_binaries; // from folders
    Options options;     // those of the command line alone
    WorkspaceSetup setup;
    uint32_t jobs; // 0: one for each core

    FixMode fix_mode;
    bool allows_unsafe_fixes;
    const char *new_baseline;

    Output output;
    const Format *format;
    PortWriter *port_writer; // if the findings go into a porting report
    AtSourceChoice at_source;
    uint32_t max_errors;
    bool has_colour, warnings_fail, is_verbose;
} Request;

#endif
