// Answers which options, flags and targets apply to a path. It finds, reads and remembers the
// configuration, the compile commands and the baseline. It belongs to one thread; the options that
// it gives may be used by any.
#ifndef PTXTIDY_DRIVER_WORKSPACE_H
#define PTXTIDY_DRIVER_WORKSPACE_H

#include "base/settings.h"
#include "driver/options.h"
#include "project/database.h"

// What the user asks for directly. Only the catalog is needed.
typedef struct {
    const Catalog *catalog;
    VECTOR(Setting) choices; // for options_set(); they override the configuration
    const char *config;      // --config, or NULL to find .ptx-tidy above each file; "" for none
    const char *database;    // -p, or NULL to find compile_commands.json
    const char *baseline;    // --baseline, or NULL for the configuration's; "" for none
    const char *root; // the folder that an editor has open, or NULL for the working directory
} WorkspaceSetup;

typedef struct Workspace Workspace;

// Reads nothing yet. To load everything again, destroy the arena and create another.
Workspace *workspace_create(Arena *arena, const WorkspaceSetup *setup);

typedef struct {
    Options options; // usable even after a problem, with what could be read
    bool is_excluded;
    const char *exclusion; // why
    const char *problem;   // with a file of the project, as "path:line: cause"; or NULL
} FileSetup;

// The file need not exist. A header gets the commands of sources that include it, which `cache`
// helps to find. The result lives in the workspace's arena, so keep it rather than ask again.
FileSetup workspace_lookup(Workspace *workspace, const char *path, HeaderCache *cache);
// The same without compile commands.
FileSetup workspace_configure(Workspace *workspace, const char *path);
// Gives a header's options a build for each further target that the project compiles it for.
void workspace_add_includers(Workspace *workspace, const char *header, HeaderCache *cache,
                             Options *options);
// Whether the configuration leaves out a file, or a folder with all that it holds.
bool workspace_excludes(Workspace *workspace, const char *path);

// The one that was given, or else the working directory's, which then serves for all files. NULL if
// there is none, or after setting `*problem`.
const Database *workspace_database(Workspace *workspace, const char **problem);

// Makes the workspace stale when the file at this absolute path changes, appears or goes.
void workspace_watch(Workspace *workspace, const char *path);
// Whether a file that it read, or looked for in vain, has changed since. Reads no file.
bool workspace_is_stale(const Workspace *workspace);

#endif
