// Decides which versions and targets meet the `needs` lines of the tables, and puts the answer into
// words.
#include "match/availability.h"

static bool option_is_met(const IsaOption *option, PtxVersion version, const Target *target)
{
    if (version < option->version)
        return false;
    ISA_EACH (Architecture, architecture, architectures, option->architectures)
        if (target_has(target, *architecture))
            return true;
    return option->architectures.count == 0;
}

bool need_is_met(const IsaNeed *need, PtxVersion version, const Target *target)
{
    if (target->takes_any_architecture)
        return true;
    ISA_EACH (IsaOption, option, options, need->options)
        if (option_is_met(option, version, target))
            return !need->is_removal;
    return need->is_removal;
}

static bool all_are_met(const Needs *needs, PtxVersion version, const Target *target)
{
    VECTOR_EACH (const IsaNeed *, need, needs)
        if (!need_is_met(*need, version, target))
            return false;
    return true;
}

PtxVersion needs_lowest_version(const Needs *needs, const Catalog *catalog, const Target *target,
                                PtxVersion at_least)
{
    VECTOR_EACH (const PtxVersion, version, &catalog->versions)
        if (*version >= MAX(at_least, target->first_version) &&
            all_are_met(needs, *version, target))
            return *version;
    return 0;
}

// The first f target whose features `target` has, if it meets the needs. NULL otherwise.
static const Target *family_head(const Needs *needs, const Catalog *catalog, const Target *target)
{
    VECTOR_EACH (const Target *const, head, &catalog->targets)
        if ((*head)->architecture.suffix == 'f' && target_has(target, (*head)->architecture) &&
            (*head)->other_number != target->architecture.number &&
            needs_lowest_version(needs, catalog, *head, 0))
            return *head;
    return NULL;
}

// Names those of the first `count` targets that meet the needs, whole families as one.
static Strings name_targets(Arena *arena, const Needs *needs, const Catalog *catalog,
                            uint32_t count)
{
    Strings names = {0};
    Strings families = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Target *target = catalog->targets.items[i];
        if (!needs_lowest_version(needs, catalog, target, 0))
            continue;
        const Target *head = family_head(needs, catalog, target);
        strings_add_once(arena, head ? &families : &names, (head ? head : target)->name);
    }
    if (families.count)
        VECTOR_PUSH(arena, &names,
                    string_format(arena, "the %s family", string_join(arena, &families, "or")));
    return names;
}

const char *needs_describe_targets(Arena *arena, const Needs *needs, const Catalog *catalog)
{
    // A run of targets up to the newest is named by its first.
    uint32_t run_start = catalog->targets.count;
    while (run_start &&
           needs_lowest_version(needs, catalog, catalog->targets.items[run_start - 1], 0))
        run_start--;
    if (!run_start)
        return NULL;
    while (run_start < catalog->targets.count &&
           catalog->targets.items[run_start]->architecture.suffix)
        run_start++;
    Strings names = name_targets(arena, needs, catalog, run_start);
    if (run_start < catalog->targets.count) {
        VECTOR_PUSH(arena, &names, catalog->targets.items[run_start]->name);
        VECTOR_PUSH(arena, &names, "later");
    }
    return names.count ? string_join(arena, &names, "or") : NULL;
}

const char *version_describe(Arena *arena, const Catalog *catalog, PtxVersion version)
{
    const Release *release = catalog_first_release(catalog, version);
    if (!release)
        return string_format(arena, "%u.%u", VERSION_ARGS(version));
    return string_format(arena, "%u.%u (CUDA %s)", VERSION_ARGS(version), release->name);
}

const char *needs_describe(Arena *arena, const Needs *needs, const Catalog *catalog)
{
    PtxVersion lowest = 0;
    VECTOR_EACH (const Target *const, target, &catalog->targets) {
        PtxVersion version = needs_lowest_version(needs, catalog, *target, 0);
        if (version && (!lowest || version < lowest))
            lowest = version;
    }
    if (!lowest)
        return "no target has it";
    const char *targets = needs_describe_targets(arena, needs, catalog);
    Text text = {.arena = arena};
    text_append_string(&text, targets ? targets : "any target");
    if (targets || lowest > catalog->targets.items[0]->first_version)
        text_format(&text, ", .version %s", version_describe(arena, catalog, lowest));
    VECTOR_EACH (const PtxVersion, version, &catalog->versions) {
        Strings later = {0};
        VECTOR_EACH (const Target *const, target, &catalog->targets)
            if (*version > MAX(lowest, (*target)->first_version) && !(*target)->is_undocumented &&
                needs_lowest_version(needs, catalog, *target, 0) == *version)
                VECTOR_PUSH(arena, &later, (*target)->name);
        if (later.count)
            text_format(&text, "; %s for %s", version_describe(arena, catalog, *version),
                        string_join(arena, &later, "and"));
    }
    return text_string(&text);
}
