#include "driver/provenance.h"

#include "base/file.h"
#include "base/path.h"

// .file does not say where the compiler ran, so a relative path is also tried beside the PTX.
const char *provenance_resolve(Arena *arena, const Provenance *from, const char *path)
{
    const char *beside = path_join(arena, path_folder(arena, path_real(arena, from->path)), path);
    return path_real(arena, !path_exists(path) && path_exists(beside) ? beside : path);
}

bool provenance_is_outdated(const Provenance *from, const char *path)
{
    return !from->is_fresh && file_is_newer(path, from->path);
}
