#include "check/callers.h"

#include <stdlib.h>

// A longer comment is not read. This is room for a chain of a hundred calls.
enum { LONGEST_COMMENT = 4096, MOST_DIGITS = 9 };

static const char OPENING[] = " @[ ";

// Cuts ":NUMBER" off the end.
static bool cut_number(char *place, uint32_t *number)
{
    char *colon = strrchr(place, ':');
    size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;
    if (!digits || digits > MOST_DIGITS || colon[1 + digits])
        return false;
    *colon = '\0';
    *number = (uint32_t)strtoul(colon + 1, NULL, 10);
    return true;
}

// The comment leaves out the folder that the compiler knew the file to be in.
static const char *find_path(const Strings *paths, const char *name)
{
    const char *found = NULL;
    VECTOR_EACH (const char *const, path, paths) {
        if (!string_ends_with(*path, name))
            continue;
        size_t before = strlen(*path) - strlen(name);
        if (before && !strchr("/\\", (*path)[before - 1]))
            continue;
        if (found)
            return NULL;
        found = *path;
    }
    return found;
}

// From NAME:LINE or NAME:LINE:COLUMN.
static SourceFrame read_place(char *place, const Strings *paths)
{
    SourceFrame frame = {0};
    if (cut_number(place, &frame.column) && !cut_number(place, &frame.line))
        frame = (SourceFrame){.line = frame.column};
    frame.path = find_path(paths, place);
    return frame;
}

SourceFrames callers_read(Arena *arena, Slice after, const Strings *paths, const char *home)
{
    SourceFrames frames = {0};
    after.length = MIN(after.length, LONGEST_COMMENT);
    Slice comment = slice_trim(slice_split(&after, '\n'));
    if (!slice_starts_with(comment, "//") || !slice_ends_with(comment, " ]") || !after.length)
        return frames;
    while (slice_ends_with(comment, " ]"))
        comment.length -= strlen(" ]");

    for (char *next = strstr(slice_copy(arena, comment), OPENING); next;) {
        char *place = next + strlen(OPENING);
        next = strstr(place, OPENING);
        if (next)
            *next = '\0';
        SourceFrame frame = read_place(place, paths);
        if (!frame.path && !next)
            frame.path = home;
        if (frame.path && frame.line)
            VECTOR_PUSH(arena, &frames, frame);
    }
    return frames;
}
