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
        if (string_equals(setting->key, "unconfirmed")) {
            catalog->first_unconfirmed = loader_version(&loader, value);
            continue;
        }
        if (string_equals(setting->section, "ptx")) {
            while (value.length)
                VECTOR_PUSH(arena, &catalog->versions, loader_version(&loader, take_word(&value)));
            continue;
        }
        Release *release = ARENA_NEW(arena, Release);
        *release = (Release){setting->key, loader_version(&loader, slice_of(setting->key)),
                             loader_version(&loader, take_word(&value))};
        release->is_driver_only = slice_is(value, "driver");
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

const Target *catalog_future_target(const Catalog *catalog, Arena *arena, Slice name)
{
    // A larger number is more likely a value of __CUDA_ARCH__, as in sm_900.
    enum { HIGHEST_NUMBER = 199 };
    const Target *newest = *VECTOR_LAST(&catalog->targets);
    Slice prefix = slice_split(&name, '_');
    uint32_t number;
    if ((!slice_is(prefix, "sm") && !slice_is(prefix, "compute")) || !take_number(&name, &number) ||
        number <= newest->architecture.number || number > HIGHEST_NUMBER ||
        (name.length && !slice_is(name, "a") && !slice_is(name, "f")))
        return NULL;
    Target *target = arena_copy(arena, newest, sizeof *newest);
    target->architecture = (Architecture){(uint16_t)number, name.length ? *name.bytes : '\0'};
    target->name = string_format(arena, "sm_%u%.*s", number, SLICE_ARGS(name));
    target->architecture_name = target->name;
    target->generation = "unknown";
    target->first_version = *VECTOR_LAST(&catalog->versions);
    target->static_shared_limit = UINT32_MAX;
    target->is_future = true;
    return target;
}

const Release *catalog_future_release(const Catalog *catalog, Arena *arena, Slice name)
{
    enum { HIGHEST_MAJOR = 99, HIGHEST_MINOR = 9 };
    const Release *newest = catalog_newest_release(catalog);
    Slice rest = name, first = slice_split(&rest, '.');
    uint32_t major, minor;
    if (!take_number(&first, &major) || first.length || !take_number(&rest, &minor) ||
        rest.length || major > HIGHEST_MAJOR)
        return NULL;
    Release release = {slice_copy(arena, name), major * 10 + MIN(minor, HIGHEST_MINOR),
                       newest->highest_version, .is_future = true};
    return release.number > newest->number ? arena_copy(arena, &release, sizeof release) : NULL;
}
