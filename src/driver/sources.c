#include "driver/sources.h"

#include "asm/snippet.h"
#include "base/file.h"
#include "base/path.h"
#include "cudalint/cudalint.h"

struct HeaderCache {
    Arena *parent, *arena;
    CudaCache headers; // has no reader until the first need
    const Release *release;
    RuleSet rules;
};

HeaderCache *header_cache_create(Arena *arena)
{
    HeaderCache *cache = ARENA_NEW(arena, HeaderCache);
    cache->parent = arena;
    return cache;
}

static void forget(HeaderCache *cache)
{
    arena_destroy(cache->arena);
    *cache = (HeaderCache){.parent = cache->parent};
}

bool header_cache_refresh(HeaderCache *cache)
{
    bool is_stale = cache->headers.reader && cuda_reader_is_stale(cache->headers.reader);
    if (is_stale)
        forget(cache);
    return is_stale;
}

// It also holds verdicts, which are good for one release and one set of rules.
static CudaCache *open_cache(const Options *options, Arena *scratch)
{
    HeaderCache *cache = options->cache ? options->cache : header_cache_create(scratch);
    if (cache->release != options->release ||
        memcmp(&cache->rules, &options->rules, sizeof cache->rules) != 0)
        forget(cache);
    if (!cache->headers.reader) {
        cache->arena = arena_create_child(cache->parent);
        cache->headers = cuda_cache_create(cache->arena);
        cache->release = options->release;
        cache->rules = options->rules;
    }
    return &cache->headers;
}

static CudaRequest request_for(const Options *options, const CheckOptions *check,
                               const Build *build, Source *source)
{
    AsmRequest request = asm_request(source, check, &options->rules, build->targets);
    request.checks_headers = options->checks_headers;
    request.reaches_all = options->reaches_all;
    request.fix_budget = options->fix_budget;
    request.explains_gaps = options->is_verbose;
    return (CudaRequest){request, &build->toolchain, .reports_at_calls = options->is_for_editor};
}

// If the includer has gone, the header is still checked with its flags.
static Source *read_includer(Arena *arena, const Build *build)
{
    Text saved = {.arena = arena};
    if (!build->includer || file_read_regular(build->includer, &saved))
        return NULL;
    return source_from_saved(path_real_shown(arena, build->includer), saved);
}

void sources_check(const Options *options, Language language, const CheckOptions *check,
                   Diagnostics *diagnostics, AsmOutcome *outcome)
{
    Arena *arena = diagnostics->arena;
    Builds builds = options->builds;
    if (!builds.count)
        VECTOR_PUSH(arena, &builds, options_build(options, arena, NULL));
    CudaCache *cache = open_cache(options, arena);
    VECTOR_EACH (const Build, build, &builds) {
        CudaRequest request = request_for(options, check, build, diagnostics->source);
        request.includer = read_includer(arena, build);
        request.is_pasted = language == LANGUAGE_STATEMENTS;
        if (language == LANGUAGE_INSTRUCTIONS)
            asm_check_snippet(&request.base, diagnostics);
        else
            cuda_check(cache, &request, &CUDALINT_RULES, diagnostics, outcome);
    }
}

Strings sources_list_headers(const Options *options, const Build *build, Source *source)
{
    CheckOptions check = {.catalog = options->catalog, .release = options->release};
    CudaRequest request = request_for(options, &check, build, source);
    return cuda_list_headers(open_cache(options, source->arena), &request);
}

static Build *first_build(const Options *options, Arena *arena)
{
    Build build =
        options->builds.count ? options->builds.items[0] : options_build(options, arena, NULL);
    return arena_copy(arena, &build, sizeof build);
}

Needs sources_find_needs(const Options *options, Targets targets, Source *source)
{
    CheckOptions check = {.catalog = options->catalog, .release = options->release};
    Build *build = first_build(options, source->arena);
    build->targets = targets;
    CudaRequest request = request_for(options, &check, build, source);
    request.includer = read_includer(source->arena, build);
    return cuda_find_needs(open_cache(options, source->arena), request);
}

const char *sources_expand_call(const Options *options, Source *source, uint32_t offset)
{
    CheckOptions check = {.catalog = options->catalog, .release = options->release};
    const Build *build = first_build(options, source->arena);
    CudaRequest request = request_for(options, &check, build, source);
    request.includer = read_includer(source->arena, build);
    return cuda_expand_call(open_cache(options, source->arena), request, offset);
}
