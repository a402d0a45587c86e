// Reads profiles and releases from INI text: the built-in files, which are embedded, or a user's.
#include "target/target.h"

#include <stdlib.h>

#include "base/settings.h"

static const char RELEASES[] =
#include "target/releases.inc"
    ;

static const char NVIDIA_PROFILES[] =
#include "target/nvidia.inc"
    ;

typedef struct {
    Catalog *catalog;
    Arena *arena;
    Settings settings;
    const Setting *setting; // the one being read
} Loader;

static void refuse_value(Loader *loader, const char *expected)
{
    const Setting *setting = loader->setting;
    settings_refuse(&loader->settings, setting->line, "%s needs %s, not \"%s\"", setting->key,
                    expected, setting->value);
}

// Takes the decimal digits that start `text`. Returns false if there are none or too many.
static bool take_number(Slice *text, uint32_t *number)
{
    enum { MOST_DIGITS = 9 };
    size_t count = 0;
    for (*number = 0; count < text->length && count <= MOST_DIGITS; count++) {
        char digit = text->bytes[count];
        if (digit < '0' || digit > '9')
            break;
        *number = *number * 10 + (uint32_t)(digit - '0');
    }
    *text = (Slice){text->bytes + count, text->length - count};
    return count > 0 && count <= MOST_DIGITS;
}

static uint32_t read_number(Loader *loader, Slice text)
{
    uint32_t number;
    if (!take_number(&text, &number) || text.length || !number)
        refuse_value(loader, "a positive number");
    return number;
}

static unsigned read_version(Loader *loader, Slice text)
{
    Slice whole = slice_split(&text, '.');
    uint32_t major = 0;
    uint32_t minor = 0;
    if (!take_number(&whole, &major) || whole.length || text.length != 1 ||
        !take_number(&text, &minor))
        refuse_value(loader, "a version such as 8.0");
    return major * 10 + minor;
}

static void load_releases(Loader *loader)
{
    Catalog *catalog = loader->catalog;
    VECTOR_EACH (const Setting, setting, &loader->settings.list) {
        loader->setting = setting;
        Slice value = slice_of(setting->value);
        if (string_equals(setting->section, "ptx")) {
            while (value.length)
                VECTOR_PUSH(loader->arena, &catalog->versions,
                            read_version(loader, slice_split(&value, ' ')));
            continue;
        }
        Release *release = ARENA_NEW(loader->arena, Release);
        *release = (Release){setting->key, read_version(loader, slice_of(setting->key)),
                             read_version(loader, value)};
        VECTOR_PUSH(loader->arena, &catalog->releases, release);
    }
}

// A profile named sm_90a is that architecture. Any other keeps its base's.
static void read_architecture(Target *target)
{
    Slice rest = slice_of(target->name);
    uint32_t number;
    if (slice_is(slice_split(&rest, '_'), "sm") && take_number(&rest, &number) &&
        (!rest.length || slice_is(rest, "a") || slice_is(rest, "f")))
        target->architecture = (Architecture){(uint16_t)number, rest.bytes[0]};
}

static Target *start_profile(Loader *loader)
{
    const Setting *setting = loader->setting;
    Target *target = ARENA_NEW(loader->arena, Target);
    if (string_equals(setting->key, "base")) {
        const Target *base = catalog_find_target(loader->catalog, slice_of(setting->value));
        if (base)
            *target = *base;
        else
            refuse_value(loader, "the name of an earlier profile");
    } else if (loader->catalog->targets.count) {
        settings_refuse(&loader->settings, setting->line,
                        "a profile starts with [name] and then base = another profile");
    }
    target->name = setting->section;
    read_architecture(target);
    if (!target->lineage.count)
        target->family = target->architecture.number;
    VECTOR_PUSH(loader->arena, &loader->catalog->targets, target);
    return target;
}

static void read_family(Loader *loader, Target *target, Slice members)
{
    memset(&target->lineage, 0, sizeof target->lineage);
    do
        VECTOR_PUSH(loader->arena, &target->lineage,
                    read_number(loader, slice_split(&members, ' ')));
    while (members.length);
    target->family = target->lineage.items[0];
}

static void read_dropped(Loader *loader, Target *target, Slice value)
{
    target->dropped = catalog_find_release(loader->catalog, value);
    if (!target->dropped && !slice_is(value, "no"))
        refuse_value(loader, "a CUDA release or \"no\"");
}

static bool read_flag(Loader *loader, Slice value)
{
    if (!slice_is(value, "yes") && !slice_is(value, "no"))
        refuse_value(loader, "\"yes\" or \"no\"");
    return slice_is(value, "yes");
}

// The field that `key` sets, if that is a plain number.
static uint32_t *number_field(Target *target, const char *key)
{
    const struct {
        const char *key;
        uint32_t *field;
    } fields[] = {
        {"same-as", &target->other_number},
        {"warp-width", &target->warp_width},
        {"static-shared-limit", &target->static_shared_limit},
        {"constant-limit", &target->constant_limit},
        {"max-threads", &target->max_threads},
        {"max-registers", &target->max_registers},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (string_equals(key, fields[i].key))
            return fields[i].field;
    return NULL;
}

static void read_property(Loader *loader, Target *target)
{
    const char *key = loader->setting->key;
    Slice value = slice_of(loader->setting->value);
    uint32_t *field = number_field(target, key);
    if (field)
        *field = read_number(loader, value);
    else if (string_equals(key, "version"))
        target->first_version = read_version(loader, value);
    else if (string_equals(key, "generation"))
        target->generation = value.bytes;
    else if (string_equals(key, "family"))
        read_family(loader, target, value);
    else if (string_equals(key, "dropped"))
        read_dropped(loader, target, value);
    else if (string_equals(key, "undocumented"))
        target->is_undocumented = read_flag(loader, value);
    else
        settings_refuse(&loader->settings, loader->setting->line, "unknown key \"%s\"", key);
}

const char *catalog_add_profiles(Catalog *catalog, Arena *arena, const char *path, Slice text)
{
    Loader loader = {catalog, arena, settings_read(arena, path, text), NULL};
    uint32_t count_before = catalog->targets.count;
    Target *target = NULL;
    VECTOR_EACH (const Setting, setting, &loader.settings.list) {
        loader.setting = setting;
        bool is_first = !target || target->name != setting->section;
        if (is_first)
            target = start_profile(&loader);
        if (!string_equals(setting->key, "base"))
            read_property(&loader, target);
        else if (!is_first)
            settings_refuse(&loader.settings, setting->line, "base must be a profile's first key");
    }
    if (loader.settings.problem)
        catalog->targets.count = count_before;
    return loader.settings.problem;
}

Catalog *catalog_load(Arena *arena)
{
    Catalog *catalog = ARENA_NEW(arena, Catalog);
    Loader loader = {catalog, arena, settings_read(arena, "releases.ini", slice_of(RELEASES)),
                     NULL};
    load_releases(&loader);
    // A fault in the built-in data is a bug of ours.
    if (loader.settings.problem ||
        catalog_add_profiles(catalog, arena, "nvidia.ini", slice_of(NVIDIA_PROFILES)))
        abort();
    return catalog;
}
