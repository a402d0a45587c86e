// Reads a file of profiles, built in or a user's. docs/targets.md describes the format.
#include <ctype.h>

#include "target/loader.h"

enum { FORMAT = 1 };

static bool read_flag(Loader *loader, Slice value)
{
    static const char *const WORDS[] = {"yes", "no"};
    return loader_choice(loader, value, WORDS, COUNT_OF(WORDS)) == 0;
}

static unsigned read_width(Loader *loader, Slice value)
{
    static const char *const WORDS[] = {"32", "64"};
    return 32U << loader_choice(loader, value, WORDS, COUNT_OF(WORDS));
}

static void read_family(Loader *loader, Target *target, Slice members)
{
    memset(&target->lineage, 0, sizeof target->lineage);
    do
        VECTOR_PUSH(loader->arena, &target->lineage, loader_number(loader, take_word(&members)));
    while (members.length);
    target->family = target->lineage.items[0];
}

static void read_dropped(Loader *loader, Target *target, Slice value)
{
    target->dropped = catalog_find_release(loader->catalog, value);
    if (!target->dropped && !slice_is(value, "no"))
        loader_refuse(loader, "a CUDA release or \"no\"", value);
}

// The field that `key` sets, if that is a limit.
static uint32_t *limit_field(Target *target, const char *key)
{
    const struct {
        const char *key;
        uint32_t *field;
    } fields[] = {
        {"static-shared-limit", &target->static_shared_limit},
        {"constant-limit", &target->constant_limit},
        {"max-threads", &target->max_threads},
        {"max-threads-unbounded", &target->max_threads_unbounded},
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
    uint32_t *limit = limit_field(target, key);
    if (limit)
        *limit = slice_is(value, "none") ? UINT32_MAX : loader_number(loader, value);
    else if (string_equals(key, "version"))
        target->first_version = loader_version(loader, value);
    else if (string_equals(key, "generation"))
        target->generation = value.bytes;
    else if (string_equals(key, "toolchain"))
        target->toolchain = value.bytes;
    else if (string_equals(key, "alias"))
        target->alias = value.bytes;
    else if (string_equals(key, "family"))
        read_family(loader, target, value);
    else if (string_equals(key, "same-as"))
        target->other_number = loader_number(loader, value);
    else if (string_equals(key, "dropped"))
        read_dropped(loader, target, value);
    else if (string_equals(key, "undocumented"))
        target->is_undocumented = read_flag(loader, value);
    else if (string_equals(key, "any-architecture"))
        target->takes_any_architecture = read_flag(loader, value);
    else if (string_equals(key, "warp-width"))
        target->warp_width = read_width(loader, value);
    else if (string_equals(key, "lane-mask-width"))
        target->lane_mask_width = read_width(loader, value);
    else if (string_equals(key, "port-lanes"))
        target->port_lanes = read_width(loader, value);
    else if (string_equals(key, "base"))
        settings_refuse(&loader->settings, loader->setting->line,
                        "base must be a profile's first key");
    else if (!loader_read_behaviour(loader, target))
        settings_refuse(&loader->settings, loader->setting->line, "unknown key \"%s\"", key);
}

// A profile named sm_90a is that architecture. Any other keeps its base's.
static void read_architecture(Target *target)
{
    Slice rest = slice_of(target->name);
    uint32_t number;
    if (slice_is(slice_split(&rest, '_'), "sm") && take_number(&rest, &number) &&
        (!rest.length || slice_is(rest, "a") || slice_is(rest, "f"))) {
        target->architecture = (Architecture){(uint16_t)number, rest.bytes[0]};
        target->architecture_name = target->name;
    }
    if (!target->lineage.count)
        target->family = target->architecture.number;
}

static const Target *find_earlier(const Loader *loader, const Targets *read, const char *name)
{
    const Target *target = targets_find(read, slice_of(name));
    return target ? target : catalog_find_target(loader->catalog, slice_of(name));
}

static void check_name(Loader *loader, const Targets *read)
{
    const Setting *setting = loader->setting;
    const char *name = setting->section;
    const char *end = name;
    while (isalnum((unsigned char)*end) || (*end && strchr("-_.", *end)))
        end++;
    if (*end)
        settings_refuse(&loader->settings, setting->line,
                        "the name [%s] may have only letters, digits, '-', '_' and '.'", name);
    else if (find_earlier(loader, read, name))
        settings_refuse(&loader->settings, setting->line,
                        "there already is a profile [%s]; give this one another name", name);
}

// Reads the section that starts with the loader's setting, and moves on to the next.
static const Target *read_profile(Loader *loader, const Targets *read, const Setting *end)
{
    const Setting *first = loader->setting;
    Target *target = ARENA_NEW(loader->arena, Target);
    check_name(loader, read);
    if (string_equals(first->key, "base")) {
        const Target *base = find_earlier(loader, read, first->value);
        if (base)
            *target = *base;
        else
            loader_refuse(loader, "the name of an earlier profile", slice_of(first->value));
        loader->setting++;
    } else if (loader->catalog->targets.count) {
        settings_refuse(&loader->settings, first->line,
                        "a profile's first key must be base, as in \"base = dcu-wave64\"");
    }
    Target inherited = *target;
    target->name = first->section;
    target->alias = NULL;
    target->lane_mask_width = 0;
    target->route = (Strings){0};
    read_architecture(target);
    for (; loader->setting < end && loader->setting->section == first->section; loader->setting++)
        read_property(loader, target);
    if (!target->lane_mask_width)
        target->lane_mask_width = target->warp_width == inherited.warp_width
                                      ? inherited.lane_mask_width
                                      : target->warp_width;
    if (!target->route.count)
        target->route = inherited.route;
    return target;
}

static void read_format(Loader *loader, const Setting *first)
{
    loader->setting = first;
    if (!first || first->section[0] || !string_equals(first->key, "format"))
        settings_refuse(&loader->settings, first ? first->line : 1,
                        "a profile file starts with \"format = %d\"", FORMAT);
    else if (loader_number(loader, slice_of(first->value)) != FORMAT)
        settings_refuse(&loader->settings, first->line,
                        "format %s needs a newer ptx-tidy; this one reads format %d", first->value,
                        FORMAT);
    else if (loader->settings.list.count == 1 || !first[1].section[0])
        settings_refuse(&loader->settings,
                        VECTOR_LAST(&loader->settings.list) == first ? first->line : first[1].line,
                        "after the format comes a profile: [name], then base = another profile");
}

const char *profiles_read(const Catalog *catalog, Arena *arena, const char *path, Slice text,
                          Targets *read)
{
    Loader loader = {catalog, arena, settings_read(arena, path, text)};
    read_format(&loader, loader.settings.list.items);
    if (loader.settings.problem)
        return loader.settings.problem;
    const Setting *end = VECTOR_LAST(&loader.settings.list) + 1;
    for (loader.setting++; loader.setting < end && !loader.settings.problem;) {
        const Target *target = read_profile(&loader, read, end);
        VECTOR_PUSH(arena, read, target);
    }
    return loader.settings.problem;
}
