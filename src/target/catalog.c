// Loads the built-in profiles and releases, whose files are embedded.
#include <stdlib.h>

#include "target/loader.h"

static const char RELEASES[] =
#include "target/releases.inc"
    ;

static const char NVIDIA_PROFILES[] =
#include "target/nvidia.inc"
    ;

static const char DCU_PROFILES[] =
#include "target/dcu.inc"
    ;

static const char *load_releases(Catalog *catalog, Arena *arena)
{
    Loader loader = {catalog, arena, settings_read(arena, "releases.ini", slice_of(RELEASES))};
    VECTOR_EACH (const Setting, setting, &loader.settings.list) {
        loader.setting = setting;
        Slice value = slice_of(setting->value);
        if (string_equals(setting->section, "ptx")) {
            while (value.length)
                VECTOR_PUSH(arena, &catalog->versions, loader_version(&loader, take_word(&value)));
            continue;
        }
        Release *release = ARENA_NEW(arena, Release);
        *release = (Release){setting->key, loader_version(&loader, slice_of(setting->key)),
                             loader_version(&loader, value)};
        VECTOR_PUSH(arena, &catalog->releases, release);
    }
    return loader.settings.problem;
}

Catalog *catalog_load(Arena *arena)
{
    Catalog *catalog = ARENA_NEW(arena, Catalog);
    // A fault in the built-in data is a bug of ours.
    if (load_releases(catalog, arena) ||
        profiles_read(catalog, arena, "nvidia.ini", slice_of(NVIDIA_PROFILES), &catalog->targets) ||
        profiles_read(catalog, arena, "dcu.ini", slice_of(DCU_PROFILES), &catalog->profiles))
        abort();
    return catalog;
}
