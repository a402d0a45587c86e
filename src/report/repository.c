#include "report/repository.h"

#include "base/path.h"

static const char *find_top(Arena *arena)
{
    const char *here = path_absolute(arena, ".");
    for (const char *folder = here; folder; folder = path_folder(arena, folder))
        if (path_holds(arena, folder, ".git"))
            return folder;
    return here;
}

const char *repository_path(Arena *arena, const char *path)
{
    if (!path_exists(path))
        return path;
    const char *real = path_real(arena, path);
    const char *below = path_below(find_top(arena), real);
    return below ? below : real;
}
