// A wrong launch would give false findings, while none only leaves the machine to infer it.
#include "driver/source_launch.h"

#include <inttypes.h>

#include "base/demangle.h"
#include "base/file.h"
#include "base/path.h"
#include "project/language.h"

LaunchSites source_launch_sites(Arena *arena, const Provenance *from, const Strings *files,
                                const Release *release, const Target *gpu)
{
    Strings paths = {0};
    if (from->is_fresh)
        VECTOR_PUSH(arena, &paths, path_real(arena, from->path));
    VECTOR_EACH (const char *const, file, files)
        strings_add_once(arena, &paths, provenance_resolve(arena, from, *file));
    LaunchSites sites = {0};
    VECTOR_EACH (const char *const, path, &paths) {
        Slice text;
        if (language_of_name(*path) && !provenance_is_outdated(from, *path) &&
            !file_read_text(arena, *path, &text) && strstr(text.bytes, "<<<"))
            launches_find(arena, source_from_text(arena, path_shown(arena, *path), text),
                          from->toolchain ? from->toolchain : &(Toolchain){0}, release, gpu,
                          &sites);
    }
    return sites;
}

typedef struct {
    Slice name;
    bool is_whole; // the list of arguments may have been cut
    VECTOR(CValue) arguments;
} Instance;

// The demangler writes 64, 64u, true or (Mode)1.
static CValue read_argument(Arena *arena, Slice text)
{
    text = slice_trim(text);
    if (slice_starts_with(text, "("))
        slice_split(&text, ')');
    if (slice_is(text, "true") || slice_is(text, "false"))
        return (CValue){.is_known = true, .value = slice_is(text, "true")};
    char *end;
    const char *digits = slice_copy(arena, text);
    int64_t value = strtoll(digits, &end, 10);
    return (CValue){.is_known = end > digits && !end[strspn(end, "ul")], .value = value};
}

static Instance read_instance(Arena *arena, const char *kernel)
{
    static const char UNNAMED[] = "(anonymous namespace)";
    const char *start = demangle_all(arena, kernel);
    const char *at = start;
    for (; *at && *at != '<' && (*at != '(' || string_starts_with(at, UNNAMED)); at++)
        if (*at == ' ' || *at == ':')
            start = at + 1;
    Instance instance = {{start, (size_t)(at - start)}, *at != '<'};
    start = at + 1;
    for (int depth = 0; *at && !instance.is_whole; at++) {
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
        instance.is_whole = !depth;
        if (!depth || (depth == 1 && *at == ',')) {
            VECTOR_PUSH(arena, &instance.arguments,
                        read_argument(arena, (Slice){start, (size_t)(at - start)}));
            start = at + 1;
        }
    }
    return instance;
}

typedef enum { MATCH_NO, MATCH_PERHAPS, MATCH_YES } Match;

static Match match_site(const LaunchSite *site, const Instance *instance)
{
    if (!slice_is(instance->name, site->kernel) || site->is_overloaded)
        return MATCH_NO;
    bool is_certain = instance->is_whole && site->arguments.count == instance->arguments.count;
    for (uint32_t i = 0; i < MIN(site->arguments.count, instance->arguments.count); i++) {
        CValue written = site->arguments.items[i], compiled = instance->arguments.items[i];
        if (written.is_known && compiled.is_known && written.value != compiled.value)
            return MATCH_NO;
        is_certain &= written.is_known && compiled.is_known;
    }
    return is_certain ? MATCH_YES : MATCH_PERHAPS;
}

static Launch launch_at(Arena *arena, const LaunchSite *site, const Instance *instance)
{
    const char *origin = string_format(arena, "the <<<>>> at %s", site->place);
    const char *block =
        string_format(arena, "%u,%u,%u", site->block[0], site->block[1], site->block[2]);
    uint32_t number = site->block_argument;
    if (number && number <= instance->arguments.count &&
        instance->arguments.items[number - 1].is_known)
        block = string_format(arena, "%" PRId64, instance->arguments.items[number - 1].value);
    // What no GPU could launch is refused here, as an option would be.
    Launch launch = {0};
    launch_set(arena, &launch, "block", block, origin);
    if (launch.block_origin && site->shared.is_known)
        launch_set(arena, &launch, "shared", string_format(arena, "%" PRId64, site->shared.value),
                   origin);
    return launch;
}

static void keep_what_agrees(Launch *common, const Launch *other)
{
    if (!other->block_origin || memcmp(&common->block, &other->block, sizeof(Shape)) != 0)
        *common = (Launch){0};
    if (!other->shared_origin || common->shared != other->shared)
        *common = (Launch){.block = common->block, .block_origin = common->block_origin};
}

Launch source_launch_of(Arena *arena, const LaunchSites *sites, const char *kernel)
{
    Launch common = {0};
    if (!sites->count)
        return common;
    Instance instance = read_instance(arena, kernel);
    unsigned candidates = 0;
    VECTOR_EACH (const LaunchSite, site, sites) {
        Match match = match_site(site, &instance);
        Launch launch = match ? launch_at(arena, site, &instance) : (Launch){0};
        if (match == MATCH_YES && launch.block_origin)
            return launch;
        if (match && candidates++)
            keep_what_agrees(&common, &launch);
        else if (match)
            common = launch;
    }
    return common;
}
