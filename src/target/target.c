// How targets and releases relate to one another.
#include "target/target.h"

#include <strings.h>

static bool starts_in_any_case(Slice text, const char *prefix)
{
    size_t length = strlen(prefix);
    return text.length >= length && strncasecmp(text.bytes, prefix, length) == 0;
}

static bool equals_in_any_case(Slice text, const char *string)
{
    return text.length == strlen(string) && starts_in_any_case(text, string);
}

static bool is_called(const Target *target, Slice name)
{
    static const char REAL[] = "sm_";
    static const char VIRTUAL[] = "compute_";
    if (target->alias && equals_in_any_case(name, target->alias))
        return true;
    if (!starts_in_any_case(name, VIRTUAL) || !starts_in_any_case(slice_of(target->name), REAL))
        return equals_in_any_case(name, target->name);
    Slice number = {name.bytes + strlen(VIRTUAL), name.length - strlen(VIRTUAL)};
    return equals_in_any_case(number, target->name + strlen(REAL));
}

const Target *targets_find(const Targets *targets, Slice name)
{
    // Newest first, since those are asked for most.
    for (uint32_t i = targets->count; i-- > 0;)
        if (is_called(targets->items[i], name))
            return targets->items[i];
    return NULL;
}

const Target *catalog_find_target(const Catalog *catalog, Slice name)
{
    const Target *target = targets_find(&catalog->targets, name);
    return target ? target : targets_find(&catalog->profiles, name);
}

Strings targets_names(Arena *arena, const Targets *targets)
{
    Strings names = {0};
    VECTOR_EACH (const Target *const, target, targets)
        VECTOR_PUSH(arena, &names, (*target)->name);
    return names;
}

Targets catalog_listed_targets(const Catalog *catalog, Arena *arena)
{
    Targets listed = {0};
    VECTOR_EACH (const Target *const, target, &catalog->targets)
        if (!(*target)->is_undocumented)
            VECTOR_PUSH(arena, &listed, *target);
    VECTOR_EACH (const Target *const, target, &catalog->profiles)
        VECTOR_PUSH(arena, &listed, *target);
    return listed;
}

bool names_profile_file(Slice value)
{
    return slice_ends_with(value, ".ini") ||
           (value.length && memchr(value.bytes, '/', value.length));
}

const Release *catalog_find_release(const Catalog *catalog, Slice name)
{
    VECTOR_EACH (const Release *const, release, &catalog->releases)
        if (slice_is(name, (*release)->name))
            return *release;
    return NULL;
}

const Release *catalog_newest_release(const Catalog *catalog)
{
    return *VECTOR_LAST(&catalog->releases);
}

const Release *catalog_first_release(const Catalog *catalog, PtxVersion version)
{
    VECTOR_EACH (const Release *const, release, &catalog->releases)
        if ((*release)->highest_version >= version && !(*release)->is_driver_only)
            return *release;
    return NULL;
}

static Strings architecture_macros(const Target *target, Arena *arena)
{
    unsigned number = target->architecture.number;
    char suffix = target->architecture.suffix;
    Strings macros = {0};
    VECTOR_PUSH(arena, &macros, string_format(arena, "__CUDA_ARCH__=%u0", number));
    VECTOR_PUSH(arena, &macros, string_format(arena, "__CUDA_ARCH_LIST__=%u0", number));
    if (suffix)
        VECTOR_PUSH(arena, &macros,
                    string_format(arena, "__CUDA_ARCH_FAMILY_SPECIFIC__=%u0", number));
    if (suffix == 'a') {
        VECTOR_PUSH(arena, &macros, string_format(arena, "__CUDA_ARCH_SPECIFIC__=%u0", number));
        VECTOR_PUSH(arena, &macros, string_format(arena, "__CUDA_ARCH_FEAT_SM%u_ALL=1", number));
    }
    return macros;
}

static const ProfileMacro *find_macro(const Target *target, Slice name)
{
    LIST_EACH (const ProfileMacro, macro, target->macros)
        if (slice_equals(macro->name, name))
            return macro;
    return NULL;
}

Strings target_macros(const Target *target, Arena *arena)
{
    Strings derived = architecture_macros(target, arena);
    Strings macros = {0};
    VECTOR_EACH (const char *const, definition, &derived)
        if (!find_macro(target, (Slice){*definition, strcspn(*definition, "=")}))
            VECTOR_PUSH(arena, &macros, *definition);
    LIST_EACH (const ProfileMacro, macro, target->macros)
        if (macro->value && find_macro(target, macro->name) == macro)
            VECTOR_PUSH(arena, &macros,
                        string_format(arena, "%.*s=%s", SLICE_ARGS(macro->name), macro->value));
    return macros;
}

static bool descends_from(const Target *target, unsigned member)
{
    VECTOR_EACH (const unsigned, number, &target->lineage)
        if (*number == member)
            return true;
    return false;
}

bool target_has(const Target *target, Architecture architecture)
{
    Architecture own = target->architecture;
    if (target->takes_any_architecture)
        return true;
    switch (architecture.suffix) {
    case 'a':
        return own.suffix == 'a' &&
               (architecture.number == own.number || architecture.number == target->other_number);
    case 'f':
        return own.suffix && descends_from(target, architecture.number);
    default:
        return own.number >= architecture.number;
    }
}

bool target_runs_on(const Target *target, const Target *gpu)
{
    // Family code assembles for a member even where that is named without a suffix.
    if (target->architecture.suffix == 'f' && !gpu->takes_any_architecture)
        return descends_from(gpu, target->architecture.number);
    return target_has(gpu, target->architecture);
}

bool release_knows(const Release *release, const Target *target)
{
    return target->is_future ? release->is_future
                             : release->highest_version >= target->first_version;
}

bool release_generates(const Release *release, const Target *target)
{
    return release_knows(release, target) && !target->is_undocumented &&
           (!target->dropped || release->number < target->dropped->number);
}
