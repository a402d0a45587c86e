#include "cudalint/launches.h"

#include "cudalint/wave/survey.h"

typedef struct {
    Arena *arena;
    LaunchSites *sites;
} Listing;

static void read_template_arguments(Arena *arena, const Survey *survey, uint32_t kernel,
                                    TokenRange block, LaunchSite *site)
{
    const CUnit *unit = survey->unit;
    if (survey->tokens[kernel + 1].word != '<')
        return;
    uint32_t end = skip_angles(unit, kernel + 1, survey->function->body.end) - 1;
    const char *written_block = unit_spell(unit, unit->arena, block);
    for (TokenRange each = {kernel + 2}; each.start < end; each.start = each.end + 1) {
        each.end = find_comma(unit, each.start, end);
        CValue value = survey_evaluate(survey, each);
        VECTOR_PUSH(arena, &site->arguments,
                    (CValue){.is_known = value.is_known, .value = value.value});
        if (string_equals(unit_spell(unit, unit->arena, each), written_block))
            site->block_argument = site->arguments.count;
    }
}

static LaunchSite read_site(Arena *arena, const Survey *survey, uint32_t kernel, Arguments launch)
{
    const CToken *name = &survey->tokens[kernel];
    const CFunction *function = map_find(&survey->unit->functions_by_name, name->name->id);
    Location place = unit_locate(survey->unit, name);
    LaunchSite site = {
        string_copy(arena, name->name->text),
        string_format(arena, "%s:%u", place.source->path,
                      source_line(place.source, place.span.start)),
        function && function->is_overloaded,
    };
    read_template_arguments(arena, survey, kernel, launch.items[1], &site);
    survey_block(survey, launch.items[1], site.block);
    CValue shared = launch.count > 2 ? survey_settled_value(survey, launch.items[2])
                                     : (CValue){.is_known = true};
    site.shared = (CValue){.is_known = shared.is_known, .value = shared.value};
    return site;
}

static void list_launches(void *context, CUnit *unit)
{
    const Listing *listing = context;
    Survey survey = {.unit = unit, .tokens = unit->tokens};
    unit_scan(unit, false);
    VECTOR_EACH (CFunction *const, each, &unit->functions) {
        TokenRange body = (*each)->body;
        for (uint32_t at = body.start; has_head(*each) && at < body.end; at++) {
            Arguments launch = survey_chevrons(&survey, at, body.end);
            if (launch.count < 2)
                continue;
            if (survey.function != *each)
                survey_enter(&survey, *each);
            VECTOR_PUSH(listing->arena, listing->sites,
                        read_site(listing->arena, &survey, at, launch));
        }
    }
}

void launches_find(Arena *arena, Source *source, const Toolchain *toolchain, const Release *release,
                   const Target *gpu, LaunchSites *sites)
{
    Arena *scratch = arena_create_child(arena);
    ReadRequest request = {.source = source,
                           .toolchain = toolchain,
                           .release = release,
                           .targets = &gpu,
                           .target_count = 1,
                           .reads_small_headers = true, // for their constants
                           .visit = list_launches,
                           .context = &(Listing){arena, sites}};
    cuda_read(cuda_reader_create(scratch), &request, scratch);
    arena_destroy(scratch);
}
