// A compile_commands.json, which says how each source of a project is compiled.
#ifndef PTXTIDY_PROJECT_DATABASE_H
#define PTXTIDY_PROJECT_DATABASE_H

#include "base/map.h"
#include "project/compile_command.h"

#define DATABASE_NAME "compile_commands.json"

typedef struct DatabaseEntry DatabaseEntry;

struct DatabaseEntry {
    const char *file; // its real path
    const char *name; // as it is written, which tells its language
    const char *folder;
    uint32_t line;
    const char *command_line; // or else NULL, and it has `words`
    Strings words;
    const CompileCommand *command; // once it has been asked for
    DatabaseEntry *next;           // for the same file
};

typedef struct {
    Arena *arena;
    const Catalog *catalog;
    const char *path; // absolute
    VECTOR(DatabaseEntry *) entries;
    Map first_entries; // by their files
} Database;

// Start with the first three members set. Returns NULL, or what is wrong as "path:line: cause".
const char *database_read(Database *database, Slice text);
// The first entry for the file with that real path, or NULL.
DatabaseEntry *database_find(const Database *database, const char *file);
// The folder that holds the project: the nearest with .git or a configuration, or else the one
// above a build folder. NULL if that would be the root.
const char *database_project_folder(const Database *database);
// Commands are read at their first use, since most of a large project's are never needed.
const CompileCommand *database_command(const Database *database, DatabaseEntry *entry);

#endif
