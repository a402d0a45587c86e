#include "driver/borrow.h"

#include <stdlib.h>

#include "base/file.h"
#include "driver/sources.h"

// A header that nothing includes must not cost a reading of the whole project.
enum { MOST_CANDIDATES = 64 };

typedef struct {
    DatabaseEntry *entry;
    size_t nearness; // the length of the start that the two paths share
    uint32_t order;
} Candidate;

static int compare_candidates(const void *first, const void *second)
{
    const Candidate *a = first;
    const Candidate *b = second;
    if (a->nearness != b->nearness)
        return a->nearness > b->nearness ? -1 : 1;
    return a->order < b->order ? -1 : a->order > b->order;
}

static Candidate *rank(Arena *arena, const Database *database, const char *header)
{
    Candidate *ranked = ARENA_NEW_ARRAY(arena, Candidate, database->entries.count);
    for (uint32_t i = 0; i < database->entries.count; i++) {
        Candidate candidate = {database->entries.items[i], 0, i};
        for (const char *file = candidate.entry->file; *file && *file == header[candidate.nearness];
             file++)
            candidate.nearness++;
        ranked[i] = candidate;
    }
    qsort(ranked, database->entries.count, sizeof *ranked, compare_candidates);
    return ranked;
}

static const Map *headers_of(Lenders *lenders, const Options *options,
                             const CompileCommand *command)
{
    Arena *arena = lenders->database->arena;
    Map *headers = map_find(&lenders->included, (uintptr_t)command);
    if (headers)
        return headers;
    headers = ARENA_NEW(arena, Map);
    Text saved = {.arena = arena_create_child(arena)};
    if (!file_read_regular(command->file, &saved)) {
        FileSetup setup = workspace_configure(lenders->workspace, command->file);
        Build build = options_build(&setup.options, saved.arena, command);
        Strings paths =
            sources_list_headers(options, &build, source_from_saved(command->file, saved));
        VECTOR_EACH (const char *const, path, &paths)
            map_add(arena, headers, key_of_string(*path));
    }
    arena_destroy(saved.arena);
    return *map_slot(arena, &lenders->included, (uintptr_t)command) = headers;
}

DatabaseEntry *lenders_find(Lenders *lenders, const Options *options, const char *header)
{
    const Database *database = lenders->database;
    Arena *scratch = arena_create_child(database->arena);
    const Candidate *ranked = rank(scratch, database, header);
    uint64_t key = key_of_string(header);
    DatabaseEntry *found = NULL;
    uint32_t tried = 0;
    for (uint32_t i = 0; i < database->entries.count && tried < MOST_CANDIDATES && !found; i++) {
        const CompileCommand *command = database_command(database, ranked[i].entry);
        tried += command->has_ptx;
        if (command->has_ptx && map_find(headers_of(lenders, options, command), key))
            found = ranked[i].entry;
    }
    arena_destroy(scratch);
    return found;
}
